"""Which trials a run has, and in what order."""

from collections.abc import Iterator, Sequence
from random import Random

from workbench.model.plan import Condition
from workbench.model.run import Trial
from workbench.model.suite import Case


def count(cases: Sequence[Case], conditions: Sequence[Condition], repeats: int) -> int:
    ids = {case.id for case in cases}
    return repeats * sum(len(ids if c.cases is None else ids.intersection(c.cases)) for c in conditions)


def allocate(
    cases: Sequence[Case], conditions: Sequence[Condition], repeats: int, seed: int, *, in_blocks: bool
) -> list[Trial]:
    """Every case once before any is repeated. `in_blocks` spares an evaluator who installs each condition by hand."""
    only = {c.id: set(c.cases) for c in conditions if c.cases is not None}
    order = (_blocks if in_blocks else _shuffled)(list(cases), [c.id for c in conditions], repeats, Random(seed))
    wanted = (row for row in order if row[1] not in only or row[0] in only[row[1]])
    return [Trial(number, *row) for number, row in enumerate(wanted, 1)]


def _shuffled(cases: list[Case], conditions: list[str], repeats: int, dice: Random) -> Iterator[tuple[str, str, int]]:
    for repeat in range(1, repeats + 1):
        dice.shuffle(cases)
        for case in cases:
            dice.shuffle(conditions)
            for condition in conditions:
                yield case.id, condition, repeat


def _blocks(cases: list[Case], conditions: list[str], repeats: int, dice: Random) -> Iterator[tuple[str, str, int]]:
    """Conditions run A B, then B A, so that none always goes first. A lone repeat is halved to allow that."""
    dice.shuffle(conditions)
    for repeat in range(1, repeats + 1):
        dice.shuffle(cases)
        half = (len(cases) + 1) // 2
        for part in (cases[:half], cases[half:]) if repeats == 1 and len(conditions) > 1 else (cases,):
            for condition in conditions:
                for case in sorted(part, key=lambda case: case.without_files):
                    yield case.id, condition, repeat
            conditions.reverse()
