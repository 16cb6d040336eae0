"""The sessions in which something was asked in a working folder, as they stand now."""

import math
from datetime import datetime

from workbench.clients.program import Folder, Program
from workbench.clients.reading import read_log
from workbench.model.evidence import Evidence
from workbench.model.value import Value
from workbench.sessions.shelves import shelf_of


class Session(Value, frozen=True):
    log: bytes
    evidence: Evidence
    asked: float
    """When its last prompt was sent."""


class Lookout:
    def __init__(self, program: Program, folder: str) -> None:
        self._folder = Folder(folder)
        self._shelf = shelf_of(program, self._folder)
        self._seen: dict[str, object] = {}
        self._read: dict[str, tuple[object, Session | None]] = {}
        self.settled = True
        """At the last look, no session was being written."""

    def sessions(self, since: float, *, ended: bool = False) -> list[Session]:
        """Those whose last prompt was sent since a time, the earliest first.

        A log is read once it has not changed between two calls, since a turn can look finished between two of
        its rows. `ended` says that the client has, so that there is nothing to wait for.
        """
        stamps, before = self._shelf.sessions(since), self._seen
        still = {name: stamp for name, stamp in stamps.items() if ended or before.get(name) == stamp}
        self._seen, self.settled = stamps, len(still) == len(stamps)
        self._read = {name: self._read[name] for name in still if self._read.get(name, [None])[0] == still[name]}
        for name in still.keys() - self._read.keys():
            self._read[name] = still[name], None  # one that is too large is refused once
            if log := self._shelf.read(name):
                self._read[name] = still[name], self._session(log)
            else:
                del self._read[name]
        start = math.floor(since * 1000) / 1000
        found = (session for _stamp, session in self._read.values() if session and session.asked >= start)
        return sorted(found, key=lambda session: session.asked)

    def _session(self, log: bytes) -> Session | None:
        evidence = read_log(log)
        if evidence is None or not evidence.prompts or evidence.started is None:
            return None
        # Claude Code gives /a/b and /a-b one folder of logs.
        if evidence.folder is not None and not self._folder.is_at(evidence.folder):
            return None
        return Session(log, evidence, datetime.fromisoformat(evidence.started).timestamp())
