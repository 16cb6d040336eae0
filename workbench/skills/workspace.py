"""The working folder: made once, reset before each trial, and the only place where anything is deleted."""

import os
import random
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from workbench.i18n import _
from workbench.model.limits import KEPT_FILE_BYTES, SKILL_BYTES
from workbench.model.problem import Problem
from workbench.skills.source import is_inside, is_link, is_litter

_PARENT = "skill-trials"
_LETTERS = "23456789bcdfghjkmnpqrstvwxz"
"""No vowels, so no words, and nothing that is misread when typed from the screen."""
_CLIENT_LITTER = frozenset(
    {
        ".claude/settings.local.json",
        ".opencode/.gitignore",
        ".opencode/bun.lock",
        ".opencode/node_modules",
        ".opencode/package-lock.json",
        ".opencode/package.json",
    }
)


def new_folder() -> Path:
    """A short path that says nothing of the run."""
    # Clients log the real path. On Windows, though, resolving turns a drive letter into a share that `cd` refuses.
    parent = (Path.home() if os.name == "nt" else Path.home().resolve()) / _PARENT
    with _explained(parent):
        parent.mkdir(parents=True, exist_ok=True)
        while True:
            folder = parent / "".join(random.SystemRandom().choices(_LETTERS, k=4))
            if not os.path.lexists(folder) and not _mark(folder).exists():
                folder.mkdir()
                _mark(folder).touch(exist_ok=False)
                return folder


def is_ours(folder: Path) -> bool:
    """Did `new_folder` make it? It may have been deleted since."""
    if folder.parent.name != _PARENT or not folder.name.isalnum() or not os.path.isfile(_mark(folder)):
        return False
    return not os.path.lexists(folder) or _is_folder(folder.lstat())


def lay(folder: Path, files: Mapping[str, bytes], executables: Collection[str] = ()) -> None:
    """Reset the contents to exactly these files. The folder itself stays: a client may be sitting in it."""
    if not is_ours(folder):
        message = _("{folder} was not made by Skill Workbench, so it is left alone. Start a new run.")
        raise Problem(message.format(folder=folder))
    folders = _folders_of(files)
    runnable = set(executables)
    with _explained(folder):
        folder.mkdir(exist_ok=True)
        _open_up(str(folder), folder.lstat())
        kept, stale = set(), []
        for name, path, status in _walk(folder, unlock=True):
            if _is_folder(status):
                wanted = name in folders
            else:
                wanted = name in files and _is_intact(path, status, files[name], name in runnable)
            if wanted:
                kept.add(name)
            else:
                stale.append((path, status))
        for path, status in reversed(stale):
            _remove(path, status)
        for name in sorted(folders - kept):
            os.mkdir(os.path.join(folder, name))
        for name in files.keys() - kept:
            _create(os.path.join(folder, name), files[name], name in runnable)


def changes(folder: Path, files: Mapping[str, bytes]) -> dict[str, bytes | None]:
    """What was created or changed since `files` were laid, with the start of its content, or deleted (None)."""
    changed: dict[str, bytes | None] = dict.fromkeys(files)
    room = SKILL_BYTES
    with _explained(folder):
        for name, path, status in _walk(folder, skip_litter_but={*files, *_folders_of(files)}):
            if name in files and _holds(path, status, files[name]):
                del changed[name]
            elif not _is_folder(status):
                content = _content(path, status, min(room, KEPT_FILE_BYTES))
                changed[os.fsencode(name).decode(errors="replace")] = content
                room = max(room - len(content), 0)
    return dict(sorted(changed.items()))


def empty(folder: Path) -> None:
    """Leave nothing for a later agent to find. A folder that is not ours is left alone."""
    if is_ours(folder) and folder.exists():
        lay(folder, {})


def discard(folder: Path) -> None:
    """Remove the folder and its mark. A folder that is not ours is left alone."""
    if is_ours(folder):
        lay(folder, {})
        with _explained(folder):
            folder.rmdir()
            _mark(folder).unlink()


def _mark(folder: Path) -> Path:
    """Beside the folder, where no reset removes it and no listing by the agent shows it."""
    return folder.with_name(f".{folder.name}.workbench")


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = _("{path} cannot be changed ({cause}). Close the programs that use it, and try again.")
        raise Problem(message.format(path=error.filename or folder, cause=error.strerror)) from None


def _folders_of(files: Mapping[str, bytes]) -> set[str]:
    folders = {name[:at] for name in files for at, letter in enumerate(name) if letter == "/"}
    for name in files:
        if not is_inside(name) or name in folders:
            message = _("{file} cannot be a file in the working folder. Give it another name.")
            raise Problem(message.format(file=name))
    return folders


def _walk(
    folder: Path, *, unlock: bool = False, skip_litter_but: Collection[str] | None = None
) -> Iterator[tuple[str, str, os.stat_result]]:
    """Everything in it, each folder before its contents, never through a link."""
    waiting = [("", str(folder))] if folder.is_dir() else []
    while waiting:
        prefix, parent = waiting.pop()
        if not os.access(parent, os.R_OK | os.X_OK):
            continue
        for entry in list(os.scandir(parent)):
            name, status = prefix + entry.name, entry.stat(follow_symlinks=False)
            if skip_litter_but is not None and name not in skip_litter_but and _is_litter(name, entry.name):
                continue
            yield name, entry.path, status
            if _is_folder(status):
                if unlock:
                    _open_up(entry.path, status)
                waiting.append((name + "/", entry.path))


def _is_litter(name: str, last: str) -> bool:
    # A repository or an environment that appears is the agent's doing.
    return name in _CLIENT_LITTER or (is_litter(last) and last not in (".git", ".hg", ".svn", ".venv"))


def _is_folder(status: os.stat_result) -> bool:
    return stat.S_ISDIR(status.st_mode) and not is_link(status)


def _open_up(folder: str, status: os.stat_result) -> None:
    if status.st_mode & stat.S_IRWXU != stat.S_IRWXU:
        os.chmod(folder, status.st_mode | stat.S_IRWXU)


def _holds(path: str, status: os.stat_result, data: bytes) -> bool:
    return stat.S_ISREG(status.st_mode) and status.st_size == len(data) and _content(path, status, len(data)) == data


def _is_intact(path: str, status: os.stat_result, data: bytes, runnable: bool) -> bool:
    mode_fits = os.name == "nt" or bool(status.st_mode & stat.S_IXUSR) == runnable
    return mode_fits and bool(status.st_mode & stat.S_IWUSR) and status.st_nlink <= 1 and _holds(path, status, data)


def _content(path: str, status: os.stat_result, limit: int) -> bytes:
    """A link is told by where it points. Pipes and locked files have no content to tell."""
    if is_link(status):
        return b"-> " + os.fsencode(os.readlink(path))
    if not stat.S_ISREG(status.st_mode) or not os.access(path, os.R_OK):
        return b""
    with open(path, "rb") as file:
        return file.read(min(limit, status.st_size))


def _remove(path: str, status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        os.rmdir(path)
        return
    if os.name == "nt" and not is_link(status):
        os.chmod(path, stat.S_IWRITE)  # Windows refuses to delete a read-only file
    os.unlink(path)


def _create(path: str, data: bytes, runnable: bool) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o777 if runnable else 0o666)) as file:
        file.write(data)
