"""How far reviewers agree. A unit is the scores that one answer got, with None, or nothing, for a missing one."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Literal

Units = Iterable[Iterable[int | None]]


def raw_agreement(units: Units) -> float | None:
    """The share of pairs of scores, each pair on one answer, that are equal."""
    tallies = _pairable(units)
    pairs = sum(tally.total() * (tally.total() - 1) for tally in tallies)
    return sum(count * (count - 1) for tally in tallies for count in tally.values()) / pairs if pairs else None


def alpha(units: Units, level: Literal["nominal", "ordinal", "interval"] = "ordinal") -> float | None:
    """Krippendorff's. None where no answer has two scores, or all scores are the same."""
    tallies = _pairable(units)
    everyone = Counter(score for tally in tallies for score in tally.elements())
    if len(everyone) < 2:
        return None
    scores = sorted(everyone)
    ranks = accumulate(everyone[score] for score in scores)
    middle_rank = {score: rank - everyone[score] / 2 for score, rank in zip(scores, ranks, strict=True)}

    def distance(one: int, other: int) -> float:
        if level == "nominal":
            return one != other
        return (middle_rank[one] - middle_rank[other] if level == "ordinal" else one - other) ** 2

    observed = sum(_all_pairs(tally, tally, distance) / (tally.total() - 1) for tally in tallies)
    return 1 - observed * (everyone.total() - 1) / _all_pairs(everyone, everyone, distance)


def kappa(
    a: Sequence[int], b: Sequence[int], scale: Sequence[int], weights: Literal["plain", "quadratic"] = "quadratic"
) -> float | None:
    """Cohen's, for two reviewers' scores of the same answers. None where chance alone gives full agreement.

    Distances are steps on the declared `scale`, whether or not anyone used the steps between.
    """
    step = {score: at for at, score in enumerate(scale)}

    def distance(one: int, other: int) -> float:
        return (step[one] - step[other]) ** 2 if weights == "quadratic" else one != other

    observed = sum(distance(one, other) for one, other in zip(a, b, strict=True))
    by_chance = _all_pairs(Counter(a), Counter(b), distance)
    return 1 - observed * len(a) / by_chance if by_chance else None


def _pairable(units: Units) -> list[Counter[int]]:
    tallies = (Counter(score for score in unit if score is not None) for unit in units)
    return [tally for tally in tallies if tally.total() > 1]


def _all_pairs(ones: Counter[int], others: Counter[int], distance: Callable[[int, int], float]) -> float:
    return sum(ones[one] * others[other] * distance(one, other) for one in ones for other in others)
