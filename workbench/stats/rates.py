"""How sure a pass rate is."""

from math import sqrt

Z_95 = 1.959963984540054


def wilson(passed: float, total: int) -> tuple[float, float] | None:
    """Wilson's 95% score interval, or None where there is nothing to count."""
    if total == 0:
        return None
    square = Z_95 * Z_95
    centre = (passed + square / 2) / (total + square)
    half = Z_95 * sqrt(passed * (total - passed) / total + square / 4) / (total + square)
    return (0.0 if passed == 0 else centre - half, 1.0 if passed == total else centre + half)
