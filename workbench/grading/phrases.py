"""Q2 where the gold is phrases and patterns that must, or must not, be there."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from workbench.grading.checks import RIGHT, failed, unverified
from workbench.grading.copying import blurred, may_be_cut, tidy_lines, without_debris
from workbench.grading.json_values import readings, written
from workbench.grading.patterns import CannotJudge, Patterns
from workbench.model.evidence import Evidence, Fidelity
from workbench.model.reasons import Why
from workbench.model.status import Check
from workbench.model.suite import Gold
from workbench.model.value import Value

_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"  # Chinese and Japanese, where a space means nothing
_IDLE_SPACE = re.compile(f" (?:(?=[{_UNSPACED}])|(?<=[{_UNSPACED}] ))")
_EMPHASIS = re.compile(r"\*\*|`|\*(?<![\w*]\*)(?=\w)|\*(?<=\w\*)(?![\w*])|_(?<!\w_)_?(?=[^\W_])|_(?<=[^\W_]_)_?(?!\w)")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_LOOK_ALIKES = {"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-"}


class Demand(Value, frozen=True):
    text: str
    wanted: bool
    is_pattern: bool
    number: int
    """Its position among the case's required ones, or among its forbidden ones."""


def demands(gold: Gold) -> Iterator[Demand]:
    for wanted, phrases, patterns in (
        (True, gold.must_find, gold.must_match),
        (False, gold.must_not_find, gold.must_not_match),
    ):
        for index, text in enumerate(phrases + patterns):
            yield Demand(text, wanted, index >= len(phrases), index + 1)


def folded(text: str) -> str:
    """Without differences of letter case, character width, spacing, or the style of quotation marks and hyphens."""
    if text.isascii():
        return " ".join(text.lower().split())
    text = " ".join(unicodedata.normalize("NFKC", without_debris(text)).casefold().split())
    for mark, plain in _LOOK_ALIKES.items():
        text = text.replace(mark, plain)
    return _IDLE_SPACE.sub("", text)


class Wording:
    """One response, to be searched for a case's phrases and patterns."""

    def __init__(self, response: str, evidence: Evidence) -> None:
        self._response = response
        self._evidence = evidence
        self._patterns = Patterns()

    def check(self, demand: Demand) -> Check:
        try:
            return self._required(demand) if demand.wanted else self._forbidden(demand)
        except CannotJudge as error:
            return unverified(error.why)

    def _required(self, demand: Demand) -> Check:
        if self._holds(demand):
            return RIGHT
        if self._screen_could_hide(demand):
            return unverified(Why.SCREEN_ALTERS)
        return failed(Why.TEXT_MISSING, str(demand.number))

    def _forbidden(self, demand: Demand) -> Check:
        if not self._holds(demand):
            return unverified(Why.SCREEN_ALTERS) if self._screen_could_hide(demand) else RIGHT
        if self._evidence.fidelity is Fidelity.RENDERED and demand.is_pattern:
            return unverified(Why.SCREEN_ALTERS)
        if self._evidence.fidelity is Fidelity.NARRATED and not self._last_paragraph._holds(demand):
            return unverified(Why.MAY_BE_NARRATION)
        return failed(Why.TEXT_FORBIDDEN, str(demand.number))

    def _holds(self, demand: Demand) -> bool:
        if not demand.is_pattern:
            phrase = folded(demand.text)
            return any(phrase in form for form in self._folded_forms)
        forms = {self._tidied, self._response} if demand.wanted else {self._tidied}
        return any(self._patterns.found(demand.text, form) for form in forms)

    def _screen_could_hide(self, demand: Demand) -> bool:
        if self._evidence.fidelity is not Fidelity.RENDERED:
            return False
        return may_be_cut(self._evidence) or demand.is_pattern or blurred(folded(demand.text)) in self._blurred

    @cached_property
    def _folded_forms(self) -> set[str]:
        forms = {self._response, _EMPHASIS.sub("", self._response)}
        if "\\u" in self._response:
            forms.update(map(written, readings(self._response)))
        # Markdown and JSON both put a backslash before marks, and JSON spells out its line breaks.
        forms.update([_ESCAPED.sub(r"\1", form).replace("\\n", " ") for form in forms if "\\" in form])
        return set(map(folded, forms))

    @cached_property
    def _tidied(self) -> str:
        return tidy_lines(without_debris(self._response))

    @cached_property
    def _blurred(self) -> str:
        return blurred(folded(self._response))

    @cached_property
    def _last_paragraph(self) -> "Wording":
        return Wording(self._tidied.rpartition("\n\n")[2], self._evidence)
