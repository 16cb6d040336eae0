"""Paths as logs and people write them, on any system."""

import posixpath
import re
from urllib.parse import unquote

from workbench.model.evidence import Read

UNKNOWN = "\0"
"""Stands for a folder, or a part of a word, that only the shell knew."""

_DRIVE = re.compile(r"[A-Za-z]:[/\\]")


def on_windows(path: str | None) -> bool:
    return path is not None and (_DRIVE.match(path) is not None or path.startswith(("\\\\", "//")))


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "\\", "file:")) or on_windows(path)


def resolve(path: str, folder: str | None = None) -> str:
    """The path with forward slashes and without dots, absolute if it or the folder is."""
    if path.startswith("file://"):
        path = unquote(re.split("[?#]", path)[0].removeprefix("file:")).removeprefix("//localhost")
        path = re.sub(r"^/+(?=[A-Za-z]:)|^//(?=/)", "", path)
    path = path.replace("\\", "/").removeprefix("//?/")
    if folder and path.startswith("~/") and (home := re.match(r"(?:\w:)?/(?:home|Users)/[^/]+|/root\b", folder)):
        path = home[0] + path[1:]
    elif on_windows(folder):
        path = re.sub(r"^/([A-Za-z])/", r"\1:/", path)  # as Git Bash writes a drive
    if folder and not is_absolute(path):
        path = f"{folder}/{path}"
    drive = path[:2] if _DRIVE.match(path) else ""
    return drive + posixpath.normpath(path[len(drive) :])


def listed_reads(text: str) -> tuple[Read, ...] | None:
    """The reads in a plain list of paths. None if any line is something else."""
    reads = []
    for found in re.finditer(r"\S.*", text):
        line = found[0].rstrip().removeprefix("- ").removeprefix("* ")
        quoted = re.fullmatch(r"""(["'`])(.+)\1,?""", line)
        written = quoted[2] if quoted else line
        if written.startswith("/"):
            written = written.replace("\\ ", " ")  # as a file dropped on a terminal is typed
        path = resolve(written)
        if not _looks_like_a_path(written, path, bool(quoted)):
            return None
        says_which_copy = is_absolute(path) or path.startswith("../") or "skills/" in path
        reads.append(Read(path, True, partial=not says_which_copy or "…" in path or "/.../" in path))
    return tuple(reads) or None


def _looks_like_a_path(written: str, path: str, quoted: bool) -> bool:
    if len(written) > 4096 or re.search(r'[\0-\x1f<>|*?"{}]|..:', path) or re.search(r"\.[A-Za-z]{1,4},? ", path):
        return False
    has_extension = re.search(r"\.[A-Za-z]\w{0,9}$", path) is not None
    if is_absolute(path):
        return has_extension or (path.count("/") > 1 and " " not in posixpath.basename(path))
    return has_extension and (" " not in path.partition("/")[0] or (quoted and "/" in path))
