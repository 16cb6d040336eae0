"""One working folder's sessions, wherever its client keeps them. Nothing here is ever written."""

import os
import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from workbench.clients.program import Folder, LogDatabase, LogFiles, Program
from workbench.clients.record import Malformed, Record, parse
from workbench.files.text import read_bytes
from workbench.model import limits
from workbench.model.problem import Problem
from workbench.sessions.tree import Stamp, Tree

CLOCK_SLACK = 2.0
"""Some file systems round a file's time down by this many seconds."""
_NEWEST_TO_TRY = 200


class FileShelf:
    """Of another folder's session, only the first row is read, which says whose it is."""

    def __init__(self, logs: LogFiles) -> None:
        self._logs = logs
        self._tree = Tree(logs.root, logs.levels)
        self._recent: dict[str, Stamp] = {}
        self._ours: dict[str, bool] = {}

    def sessions(self, since: float) -> dict[str, object]:
        """Those written since a time, each with a value that changes whenever it does. `since` never goes back."""
        stamps = self._recent | self._tree.changes()
        self._recent = {path: stamp for path, stamp in stamps.items() if stamp.time >= since - CLOCK_SLACK}
        return {path: stamp for path, stamp in self._recent.items() if self._is_ours(path)}

    def read(self, session: str) -> bytes:
        """With its sub-agents' logs after it. One that cannot be had is left out, and so leaves the facts open."""
        if not os.path.isfile(session):
            return b""
        log = read_bytes(Path(session), limits.LOG_BYTES)
        if not log.endswith(b"\n"):
            return log
        logs, room = {Path(session): log}, limits.LOG_BYTES - len(log)
        waiting = deque(self._logs.sub_agents(Path(session), log))
        while waiting:
            if (path := waiting.popleft()) not in logs:
                with suppress(Problem):
                    log = read_bytes(path, room)
                    logs[path], room = log[: log.rfind(b"\n") + 1], room - len(log)
                    waiting += self._logs.sub_agents(path, log)
        return b"".join(logs.values())

    def place(self) -> Path:
        """The folder of the newest session, or else where the logs are."""
        stamps = Tree(self._logs.root, self._logs.levels).changes()
        newest = sorted(stamps, key=stamps.__getitem__, reverse=True)[:_NEWEST_TO_TRY]
        return next((Path(path).parent for path in newest if self._is_ours(path)), self._logs.root)

    def _is_ours(self, path: str) -> bool:
        if self._logs.belongs is None:
            return True
        if path not in self._ours:
            # A first row that is still being written is tried again.
            with suppress(OSError, Malformed), open(path, "rb") as file:
                self._ours[path] = self._logs.belongs(Record(parse(file.readline(limits.MB))))
        return self._ours.get(path, False)


class DatabaseShelf:
    def __init__(self, logs: LogDatabase) -> None:
        self._logs = logs
        self._journal = Path(f"{logs.path}-wal")
        self._asked: object = None
        self._sessions: dict[str, object] = {}

    def sessions(self, since: float) -> dict[str, object]:
        asked = (since, _stamp(self._logs.path), _stamp(self._journal))
        if asked != self._asked:
            with suppress(sqlite3.Error), self._opened() as db:
                self._sessions, self._asked = self._logs.sessions(db, since - CLOCK_SLACK), asked
        return self._sessions

    def read(self, session: str) -> bytes:
        with suppress(sqlite3.Error), self._opened() as db:
            return self._logs.export(db, session)
        return b""

    def place(self) -> None:
        """A database is no file to choose."""

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        # Even a reader makes a journal beside a database that has none, unless it is told that nobody writes.
        mode = "mode=ro" if self._journal.exists() else "mode=ro&immutable=1"
        with closing(sqlite3.connect(f"{self._logs.path.absolute().as_uri()}?{mode}", uri=True, timeout=1)) as db:
            db.execute("BEGIN")
            yield db


Shelf = FileShelf | DatabaseShelf


def shelf_of(program: Program, folder: Folder) -> Shelf:
    logs = program.logs(folder)
    return FileShelf(logs) if isinstance(logs, LogFiles) else DatabaseShelf(logs)


def _stamp(path: Path) -> Stamp | None:
    with suppress(OSError):
        status = path.stat()
        return Stamp(status.st_mtime, status.st_size)
    return None
