"""How sure a difference between two conditions is. Each difference is one case's; intervals are at 95%."""

from collections.abc import Sequence
from math import fsum, isqrt, sqrt
from random import Random

from workbench.stats.student import t_95

_MOST_RESAMPLES = 10_000
_FEWEST_RESAMPLES = 2_000
_DRAWS = 800_000
"""What a bootstrap can draw in about a tenth of a second."""
_STOCK = 5_000
_NOISE = 1e-12
"""Rates this close are equal: 2/3 - 1/3 is 1 - 2/3."""


def padded_t(differences: Sequence[float]) -> tuple[float, float] | None:
    """A t interval with two half-weight cases at -1 and +1, so that a few equal cases prove little."""
    count = len(differences)
    if not count:
        return None
    mean = fsum(differences) / (count + 1)
    variance = (_squares(differences, mean) + _squares((-1, 1), mean) / 2) / count
    half = t_95(count) * sqrt(variance / (count + 1))
    return max(mean - half, -1.0), min(mean + half, 1.0)


def paired_t(differences: Sequence[float]) -> tuple[float, float] | None:
    """None where all are equal: an interval of no width would claim certainty."""
    if not differences or max(differences) - min(differences) < _NOISE:
        return None
    count = len(differences)
    mean = fsum(differences) / count
    half = t_95(count - 1) * sqrt(_squares(differences, mean) / (count - 1) / count)
    return mean - half, mean + half


def bootstrap(differences: Sequence[float], seed: int) -> tuple[float, float] | None:
    """The percentile interval of the mean, resampling cases. The order of the cases doesn't matter."""
    count = len(differences)
    if not count:
        return None
    chance, values = Random(seed), sorted(differences)
    resamples = min(_MOST_RESAMPLES, _DRAWS // count)
    if resamples >= _FEWEST_RESAMPLES:
        sums = sorted(_sums(chance, values, count, resamples))
    else:
        sums = sorted(_sums_of_blocks(chance, values, _FEWEST_RESAMPLES))
    outside = len(sums) // 40
    low, high = (min(max(total / count, values[0]), values[-1]) for total in (sums[outside], sums[-1 - outside]))
    return low, high


def sign_test(wins: int, losses: int) -> float | None:
    """The exact two-sided p value. Ties don't count, so with only ties there is none."""
    count, fewer = wins + losses, min(wins, losses)
    if not count:
        return None
    ways = tail = 1
    for taken in range(fewer):
        ways = ways * (count - taken) // (taken + 1)
        tail += ways
    return min(2 * tail / (1 << count), 1.0)


def _squares(values: Sequence[float], centre: float) -> float:
    return fsum((value - centre) ** 2 for value in values)


def _sums(chance: Random, values: list[float], size: int, times: int) -> list[float]:
    return [sum(chance.choices(values, k=size)) for _time in range(times)]


def _sums_of_blocks(chance: Random, values: list[float], times: int) -> list[float]:
    """Resamples put together from a stock of smaller ones, so that the cost grows with the root of the cases."""
    size = isqrt(len(values) * times // _STOCK)
    blocks, rest = divmod(len(values), size)
    stock = _sums(chance, values, size, _STOCK)
    # The stock's mean is off by chance, and every block of a resample would repeat that error.
    drift = blocks * (fsum(stock) / _STOCK - size * fsum(values) / len(values))
    parts = zip(_sums(chance, stock, blocks, times), _sums(chance, values, rest, times), strict=True)
    return [most + remainder - drift for most, remainder in parts]
