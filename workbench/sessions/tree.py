"""Noticing the few files that change among thousands that do not."""

import os
import re
import time
from collections import deque
from heapq import nlargest
from itertools import islice
from pathlib import Path
from typing import NamedTuple

NEWEST = 12
"""How many entries of each level are looked at every time."""
IN_TURN = 20
"""How many of its others are."""
_COARSEST_CLOCK = 2.0


class Stamp(NamedTuple):
    time: float
    size: int


class Tree:
    """The files under a root whose paths fit a pattern for each level. It opens none of them.

    A new file changes its folder's time, so only changed folders are listed. Clients write at the newest entries.
    """

    def __init__(self, root: Path, levels: tuple[str, ...]) -> None:
        self._root = str(root)
        self._patterns = [re.compile(level) for level in levels]
        self._stamps: list[dict[str, Stamp]] = [{} for _depth in range(len(levels) + 1)]
        self._newest: list[list[str]] = [[] for _level in self._stamps]
        self._names: dict[str, set[str]] = {}
        self._unsure: set[tuple[int, str]] = set()
        """Folders that were listed so soon after a change that another may have left their time as it is."""
        self._turns: list[deque[str]] = [deque() for _level in self._stamps]

    def changes(self) -> dict[str, Stamp]:
        """The files that are new or changed since the last call."""
        changed: list[dict[str, Stamp]] = [{} for _level in self._stamps]
        due = [(depth, path) for depth, paths in enumerate(self._newest) for path in paths]
        for depth, turns in enumerate(self._turns):
            due += [(depth, path) for path in islice(turns, IN_TURN)]
            turns.rotate(-IN_TURN)
        for depth, path in dict.fromkeys([(0, self._root), *due, *self._unsure]):
            self._visit(depth, path, changed)
        for depth, stamps in enumerate(self._stamps):
            if changed[depth]:
                self._newest[depth] = nlargest(NEWEST, {*self._newest[depth], *changed[depth]}, key=stamps.__getitem__)
        return changed[-1]

    def _visit(self, depth: int, path: str, changed: list[dict[str, Stamp]]) -> None:
        stamps, is_folder = self._stamps[depth], depth < len(self._patterns)
        try:
            status = os.stat(path)
            stamp = Stamp(status.st_mtime, status.st_size)
            if stamps.get(path) == stamp and (depth, path) not in self._unsure:
                return
            names = set(os.listdir(path)) if is_folder else set()
        except OSError:
            self._unsure.discard((depth, path))
            return
        if path not in stamps:
            self._turns[depth].append(path)
        stamps[path] = changed[depth][path] = stamp
        if not is_folder:
            return
        recent = abs(time.time() - stamp.time) < _COARSEST_CLOCK
        (self._unsure.add if recent else self._unsure.discard)((depth, path))
        for name in filter(self._patterns[depth].fullmatch, names.difference(self._names.get(path, ()))):
            self._visit(depth + 1, os.path.join(path, name), changed)
        self._names[path] = names
