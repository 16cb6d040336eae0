"""Reports for other people: masked, without gold unless it is asked for, and saved whole."""

from collections.abc import Sequence
from pathlib import Path

from workbench.desks.people import preference
from workbench.desks.results import note_look
from workbench.files.places import export_folder, file_name, unused
from workbench.files.text import write_whole
from workbench.masking.secrets import SecretMask
from workbench.model.run import Run
from workbench.reports.build import build
from workbench.reports.formats import FORMATS
from workbench.reports.record import load
from workbench.reports.report import Report
from workbench.store import preferences

PRIVATE_WORDS = "private words"


def secret_mask(words: Sequence[str] = ()) -> SecretMask:
    """Masks what always is, the words that the user keeps private, and these."""
    return SecretMask([*(preference(PRIVATE_WORDS) or "").splitlines(), *words])


def report(runs: Sequence[Run], *, with_gold: bool = False, words: Sequence[str] = ()) -> Report:
    records = [load(run) for run in runs]
    return build([note_look(record) for record in records], with_gold=with_gold, secrets=secret_mask(words))


def default_path(runs: Sequence[Run], form: str) -> Path:
    return unused(export_folder() / (file_name("-".join(run.name for run in runs)) + FORMATS[form].suffix))


def save(path: Path, data: bytes) -> None:
    """Write a file that leaves the product. An agent that reads it later taints its trial."""
    write_whole(path, data)
    preferences.note_export(path)
