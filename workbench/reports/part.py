"""What every part of a Report is made of."""

from collections.abc import Callable

import msgspec

Mask = Callable[[str], str]
Interval = tuple[float, float]


class Part(msgspec.Struct, frozen=True, gc=False):
    """Unlike a stored value, it spells out every null."""
