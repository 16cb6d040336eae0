"""What is remembered beside a suite: its skill's folder, and a form that is not saved yet."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

from workbench.desks.editing.entries import Entry
from workbench.files.places import data_folder
from workbench.files.text import write_whole
from workbench.model.value import Value

_RECENT = 5


class Form(Value, frozen=True):
    """A case, or the suite's settings, on its way into the file."""

    entry: Entry
    first: Entry
    """What the form held when it was opened."""
    index: int | None = None
    """The case that it changes. None: it adds one."""
    settings: bool = False


class Memo(Value, frozen=True):
    suite: str
    skill: str | None = None
    unfinished: Form | None = None


def remember(memo: Memo) -> None:
    write_whole(_place(memo.suite), msgspec.json.encode(memo))


def recall(suite: Path) -> Memo:
    return _read(_place(str(suite))) or Memo(str(suite))


def recent(skill: Path | None = None) -> list[Path]:
    """The suites that were last edited, for any skill or for this one."""
    places = sorted((data_folder() / "editing").glob("*.json"), key=lambda place: -place.stat().st_mtime)
    memos = (memo for memo in map(_read, places) if memo and Path(memo.suite).is_file())
    return [Path(memo.suite) for memo in memos if skill is None or memo.skill == str(skill.resolve())][:_RECENT]


def _place(suite: str) -> Path:
    return data_folder() / "editing" / f"{hashlib.sha256(suite.encode(errors='replace')).hexdigest()[:16]}.json"


def _read(place: Path) -> Memo | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(place.read_bytes(), type=Memo)
    return None
