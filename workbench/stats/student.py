"""The one quantile of Student's t that 95% intervals need."""

from functools import cache
from math import atan, cos, pi, sin, sqrt

from workbench.stats.rates import Z_95

_EXACT_BELOW = 200
"""Degrees of freedom. From here on the series below is right to eleven decimals."""


@cache
def t_95(freedom: int) -> float:
    """The value that |t| stays under with probability 0.95."""
    if freedom >= _EXACT_BELOW:
        return _from_normal(freedom)
    low, high = Z_95, 13.0
    while high - low > 1e-13:
        middle = (low + high) / 2
        low, high = (middle, high) if _within(middle, freedom) < 0.95 else (low, middle)
    return low


def _within(t: float, freedom: int) -> float:
    """P(|T| < t), which is a finite sum for whole degrees of freedom."""
    angle, odd = atan(t / sqrt(freedom)), freedom % 2
    total, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return 2 / pi * (angle + sin(angle) * total) if odd else sin(angle) * total


def _from_normal(freedom: int) -> float:
    """The Cornish-Fisher expansion."""
    z = Z_95
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / float(freedom**power) for power, term in enumerate(terms))
