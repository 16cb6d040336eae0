"""Matching a list of wanted things against those that are there."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

W = TypeVar("W")
G = TypeVar("G")


def in_order(wanted: Iterable[W], got: Iterable[G], fits: Callable[[W, G], bool]) -> bool:
    """Is each wanted thing there, in this order, with anything in between?"""
    rest = iter(got)
    return all(any(fits(want, item) for item in rest) for want in wanted)


def in_any_order(wanted: Sequence[W], got: Sequence[G], fits: Callable[[W, G], bool]) -> bool:
    """Can each wanted thing have one of its own? One may fit several, so first come, first served would not do."""
    holder: dict[int, int] = {}
    held: dict[int, int] = {}

    def place(newcomer: int) -> bool:
        reached_by: dict[int, int] = {}
        queue = [newcomer]
        for want in queue:
            for step in range(len(got)):
                index = (want + step) % len(got)  # lists that are already lined up then take one try each
                if index in reached_by or not fits(wanted[want], got[index]):
                    continue
                reached_by[index] = want
                if index not in holder:
                    shift(index, reached_by)
                    return True
                queue.append(holder[index])
        return False

    def shift(free: int | None, reached_by: dict[int, int]) -> None:
        while free is not None:
            want = reached_by[free]
            given_up = held.get(want)
            holder[free], held[want] = want, free
            free = given_up

    return all(place(want) for want in range(len(wanted)))
