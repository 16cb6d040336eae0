"""Where one JSON value departs from another."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from workbench.grading.json_values import Json, written
from workbench.grading.pairing import in_any_order
from workbench.model.reasons import Why
from workbench.model.suite import Gold
from workbench.model.value import Value

Steps = tuple[str | int, ...]

_EXACT = Context(prec=5_000, Emax=MAX_EMAX, Emin=MIN_EMIN, traps=[])


class Mismatch(Value, frozen=True):
    """For a missing or an extra field, `steps` ends in its key and the side that lacks it means nothing."""

    why: Why
    steps: Steps
    want: Json
    got: Json


def place(steps: Iterable[str | int]) -> str:
    parts = (
        f"[{step}]" if isinstance(step, int) else f".{step}" if step.isidentifier() else f"[{written(step)}]"
        for step in steps
    )
    return "".join(parts).removeprefix(".") or "$"


class Equality:
    """JSON equality, with the freedoms that a case allows."""

    def __init__(self, gold: Gold) -> None:
        self._tolerance = Decimal(gold.tolerance or 0)
        self._free = {path.removeprefix("$.") for path in gold.any_order}

    def holds(self, want: Json, got: Json, steps: Steps = ()) -> bool:
        return next(self.mismatches(want, got, steps), None) is None

    def mismatches(self, want: Json, got: Json, steps: Steps = ()) -> Iterator[Mismatch]:
        if isinstance(want, dict) and isinstance(got, dict):
            for key, item in want.items():
                if key in got:
                    yield from self.mismatches(item, got[key], (*steps, key))
                else:
                    yield Mismatch(Why.MISSING_FIELD, (*steps, key), item, None)
            yield from (Mismatch(Why.EXTRA_FIELD, (*steps, key), None, got[key]) for key in got if key not in want)
        elif isinstance(want, list) and isinstance(got, list):
            if len(want) != len(got):
                yield Mismatch(Why.WRONG_LENGTH, steps, want, got)
            elif not self._is_free(steps):
                for index, pair in enumerate(zip(want, got, strict=True)):
                    yield from self.mismatches(*pair, (*steps, index))
            elif not self._same_items(want, got, (*steps, 0)):
                yield Mismatch(Why.WRONG_VALUE, steps, want, got)
        elif not self._same_scalar(want, got):
            yield Mismatch(Why.WRONG_VALUE, steps, want, got)

    def _same_scalar(self, want: Json, got: Json) -> bool:
        if self._tolerance and isinstance(want, Decimal) and isinstance(got, Decimal):
            return _EXACT.subtract(want, self._tolerance) <= got <= _EXACT.add(want, self._tolerance)
        return type(want) is type(got) and want == got

    def _is_free(self, steps: Steps) -> bool:
        if not self._free:
            return False
        if steps and isinstance(steps[-1], int):  # a list in a list has no name of its own
            return "*" in self._free
        return "*" in self._free or (".".join(step for step in steps if isinstance(step, str)) or "$") in self._free

    def _same_items(self, want: list[Json], got: list[Json], steps: Steps) -> bool:
        groups: dict[Hashable, tuple[list[Json], list[Json]]] = {}
        for side, items in enumerate((want, got)):
            for item in items:
                groups.setdefault(self._outline(item, steps), ([], []))[side].append(item)
        if any(len(wanted) != len(given) for wanted, given in groups.values()):
            return False
        return not self._tolerance or all(
            in_any_order(
                sorted(wanted, key=_numbers), sorted(given, key=_numbers), lambda a, b: self.holds(a, b, steps)
            )
            for wanted, given in groups.values()
        )

    def _outline(self, value: Json, steps: Steps) -> Hashable:
        """Equal for values that are equal, leaving aside numbers if these have a tolerance."""
        if isinstance(value, dict):
            return "dict", frozenset((key, self._outline(item, (*steps, key))) for key, item in value.items())
        if isinstance(value, list):
            items = (self._outline(item, (*steps, 0)) for item in value)
            return "list", frozenset(Counter(items).items()) if self._is_free(steps) else tuple(items)
        return type(value).__name__, None if self._tolerance and isinstance(value, Decimal) else value


def _numbers(value: Json) -> list[Decimal]:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value)]
    if isinstance(value, list):
        return [number for item in value for number in _numbers(item)]
    return [value] if isinstance(value, Decimal) else []
