"""The words of a text that tell what it is about."""

import re

_WORD = re.compile(r"[\u3400-\u9fff]{2,}|[\u30a1-\u30fc]{2,}|[^\W_\u3000-\u9fff\uff00-\uffef]{2,}")
_PLAIN = """
    about after all also always an and any are as ask asked asks at be been before both but by can could do does don
    each either else even every for from given has have how if in including into is it its just like may more must
    needs never no nor not of on one only or other otherwise out over per should skill skills so some someone such
    than that the their them then there these they this those through to under up use used user users uses using
    want wants was we were what when whenever where whether which while who will with within without would you your
"""
_PLAIN_WORDS = frozenset(_PLAIN.split())


def words(text: str) -> list[str]:
    """In order and in lower case. Japanese and Chinese give their runs of kanji or katakana."""
    return [word for word in _WORD.findall(text.lower()) if word not in _PLAIN_WORDS]
