"""A skill's sentences, for its author to tick as rules."""

import re
from collections import Counter
from math import fsum, log, sqrt

from workbench.files.text import decode
from workbench.model.skill import Skill
from workbench.model.value import Value
from workbench.skills.prose import bare, is_prose, spans, unwrapped, with_line_feeds
from workbench.skills.source import entry_of
from workbench.skills.vocabulary import words

_LIKELY = 0.15
_LIKELY_IN_ONE_FILE = 0.45
"""Different rules of one file share many words, so more is asked of a twin there."""
_NUMBER = re.compile(r"\d+")
_PATH = re.compile(r"[\w.-]{1,80}/[\w./-]+", re.ASCII)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)$")


class Sentence(Value, frozen=True):
    file: str
    line: int
    text: str


def sentences(skill: Skill) -> list[Sentence]:
    """Those of SKILL.md first. Each can be given as a condition's `without`."""
    entry = entry_of(skill.files)
    found = []
    for file in sorted(filter(is_prose, skill.files), key=lambda file: file != entry):
        text = with_line_feeds(decode(skill.files[file]))
        found += [Sentence(file, span.line, unwrapped(text[span.start : span.end])) for span in spans(text)]
    return found


def likely_twin(skill: Skill, sentence: str) -> Sentence | None:
    """Of the sentences left when this one is taken out, the one that shares most of its rarer words, if enough."""
    rule, everything = bare(sentence), sentences(skill)
    removed = {one for one in everything if bare(one.text) == rule} or {
        one for one in everything if rule in bare(one.text)
    }
    terms = {other: _terms(other.text) for other in everything if other not in removed}
    uses = Counter(term for own in terms.values() for term in own)
    on_line: dict[tuple[str, int], set[str]] = {}
    for other, own in terms.items():
        on_line.setdefault((other.file, other.line), set()).update(own)
    wanted, numbers = _terms(sentence), set(_NUMBER.findall(sentence))
    files = {one.file for one in removed}

    def weight(some: set[str]) -> float:
        return fsum(log(1 + (len(terms) + 1) / max(uses[term], 1)) for term in some)

    def likeness(other: Sentence) -> float:
        """A cosine, in which the words of neighbours on the same line count half."""
        own, near = terms[other] & wanted, on_line[other.file, other.line] & wanted
        theirs = set(_NUMBER.findall(other.text))
        if not own or len(near) < 2 or (numbers - theirs and theirs - numbers):
            return 0
        cosine = (weight(own) + weight(near)) / 2 / sqrt(weight(terms[other]) * weight(wanted))
        return cosine if cosine >= (_LIKELY_IN_ONE_FILE if other.file in files else _LIKELY) else 0

    twin = max(terms, key=likeness, default=None)
    return twin if twin and likeness(twin) else None


def _terms(text: str) -> set[str]:
    terms = set()
    for word in words(_PATH.sub(" ", text)):
        if word.isascii():
            terms.add(_ENDING.sub("", word))
        else:
            terms.update(word[at : at + 2] for at in range(len(word) - 1))
    return terms
