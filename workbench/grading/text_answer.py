"""Q2 where the gold is an exact text."""

import re
import unicodedata
from collections.abc import Iterator

from workbench.grading.checks import RIGHT, failed, unverified
from workbench.grading.copying import blurred, may_be_cut, tidy_lines, trimmed, without_debris
from workbench.grading.json_values import readings
from workbench.model.evidence import Evidence, Fidelity
from workbench.model.reasons import Why
from workbench.model.status import Check

_FENCED = re.compile(r"(`{3,9}+|~{3,9}+)[^\n`~]*+\n(.*)\n\1", re.DOTALL)
_WRAPPERS = (("**", "**"), ("`", "`"), ('"', '"'), ("'", "'"), ("“", "”"), ("‘", "’"), ("「", "」"), ("『", "』"))


def check_text(gold: str, response: str, evidence: Evidence) -> Check:
    want, got = _plain(gold), _plain(response)
    forms = list(_unwrapped(got))
    if want in forms:
        return RIGHT
    if without_debris(want) in map(without_debris, forms):
        return unverified(Why.INVISIBLE_DIFFERENCE)
    if evidence.fidelity is Fidelity.NARRATED and _could_be_the_last_message(want, got):
        return unverified(Why.MAY_BE_NARRATION)
    if evidence.fidelity is Fidelity.RENDERED and (may_be_cut(evidence) or _could_render_as(want, got)):
        return unverified(Why.SCREEN_ALTERS)
    return failed(Why.WRONG_ANSWER)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", tidy_lines(text))


def _unwrapped(text: str) -> Iterator[str]:
    """The text as it is, and without a fence and quotation marks around it."""
    yield text
    if text.endswith(("```", "~~~")) and (fenced := _FENCED.fullmatch(text)):
        yield (text := trimmed(fenced[2]))
    if text.startswith('"'):
        yield from (_plain(value) for value in readings(text) if isinstance(value, str))
    for opening, closing in _WRAPPERS:
        if len(text) > len(opening) and text.startswith(opening) and text.endswith(closing):
            yield (text := trimmed(text[len(opening) : -len(closing)]))


def _could_be_the_last_message(want: str, got: str) -> bool:
    lines, count = got.split("\n"), want.count("\n") + 1
    return any(want in _unwrapped("\n".join(lines[-length:])) for length in (count, count + 2))


def _could_render_as(want: str, got: str) -> bool:
    """A screen may show a link's words without its address, or the other way round."""
    return blurred(want) == blurred(got) or "](" in want
