"""Words around a number or a truth value that keep it from being plainly right or plainly wrong."""

import re
from decimal import Decimal

_MAGNITUDE = r" ?(?:[百千万萬億兆]|(?i:k|bn|hundred|thousand|million|billion)\b)"
_BEFORE = re.compile(
    r"(?:\b(?:not|never|than|at least|at most|over|under|above|below)|n['’]t|[<>≠≤≥]|[!<>]=)[\s*`$€£¥]*\Z",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"{_MAGNITUDE}|.{{0,3}}(?:では(?:な|あり)|じゃ(?:な|あり)|以上|以下|未満)|[\s*`]+or (?:more|less|fewer)\b"
)
_DIGITS = re.compile(rf"(?:\b(?:USD|EUR|GBP|JPY))?[0-9]++(?:[ '’.,千万萬億][0-9]++)*+(?:{_MAGNITUDE})?")
_PLAIN = re.compile(r"(?:[0-9]++|[0-9]{1,3}(?:,[0-9]{3})++)(?:\.[0-9]++)?")


def is_qualified(text: str, start: int, end: int) -> bool:
    """As in "not true", "more than 14" or "14 million"."""
    return bool(_BEFORE.search(text[max(0, start - 16) : start]) or _AFTER.match(text, end))


def may_spell(text: str, number: Decimal) -> bool:
    """Are its digits there in a notation that is not read, such as 1.234,5 or 14万?"""
    digits = "".join(map(str, number.as_tuple().digits)).strip("0")
    written = (found[0] for found in _DIGITS.finditer(text))
    return any(not _PLAIN.fullmatch(each) and re.sub("[^0-9]", "", each).strip("0") == digits for each in written)
