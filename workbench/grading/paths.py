"""Paths from any machine, POSIX or Windows, made comparable. The disk is never asked."""

import posixpath
import re
import unicodedata

_WINDOWS = re.compile(r"[A-Za-z]:(?:[\\/]|$)|\\\\")
_ROOTED = re.compile(r"/|[a-z]:/|~(?:/|$)", re.IGNORECASE)
_DRIVE_IN_A_SHELL = re.compile(r"^(?:/mnt|/cygdrive)?/([A-Za-z]):?(?=/|$)")
_MAC = re.compile(r"/(?:Users|Volumes|private|var/folders)/")
_MAC_ALIAS = re.compile(r"^(?:/System/Volumes/Data|/private(?=/(?:tmp|var|etc)(?:/|$)))")
_HOME = re.compile(r"(?:[a-z]:)?/(?:home|users)/[^/]+|/root(?=/|$)", re.IGNORECASE)
_HOME_VARIABLE = re.compile(r"^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=/|$)", re.IGNORECASE)


class Paths:
    """Spells each path of one session in one way: absolute, with `/`, in lower case where the system ignores case."""

    def __init__(self, start: str | None, known: list[str]) -> None:
        """Relative paths count from `start`. `known` paths tell the system and the home folder, the surest first."""
        self._windows = any(_WINDOWS.match(path) for path in known[:2])
        self._ignores_case = self._windows or any(_MAC.match(path) for path in known[:2])
        spelled = [self._spelled(path) for path in known]
        self._landmark = next((path for path in spelled[:2] if not path.startswith("~")), "")
        self._home = next((match[0] for path in spelled if (match := _HOME.match(path))), None)
        self._start = ""
        self._start = self.full(start) if start else ""

    def name(self, text: str) -> str:
        """A relative path or a single name, spelled as it is inside full paths."""
        text = unicodedata.normalize("NFC", text.replace("\\", "/"))
        return posixpath.normpath(text.casefold() if self._ignores_case else text)

    def full(self, path: str) -> str:
        path = self._spelled(path)
        if path == "~" or path.startswith("~/"):
            path = self._home_for(path) + path[1:]
        elif not _ROOTED.match(path):
            path = posixpath.join(self._start, path)
        return posixpath.normpath(path)

    def _spelled(self, path: str) -> str:
        path = _HOME_VARIABLE.sub("~", path.replace("\\", "/").removeprefix("//?/"))
        path = _DRIVE_IN_A_SHELL.sub(r"\1:", path) if self._windows else _MAC_ALIAS.sub("", path)
        path = unicodedata.normalize("NFC", path)
        return path.casefold() if self._ignores_case else path

    def _home_for(self, path: str) -> str:
        """A home in an unusual place shows when the path goes on as the working folder ends."""
        parts = self._landmark.split("/")
        for count in range(2, len(parts)):
            if inside(path[2:], "/".join(parts[count:])) is not None:
                home = "/".join(parts[:count])
                if self._home in (None, home) or not _HOME.match(self._landmark):
                    return home
        return self._home or "~"


def inside(path: str, folder: str) -> str | None:
    """The rest of the path if it is the folder or lies in it."""
    if path == folder:
        return ""
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None
