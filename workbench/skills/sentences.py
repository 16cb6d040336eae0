"""A skill's sentences, for its author to tick as rules."""

import re
from collections import Counter
from math import log, sqrt

from workbench.files.text import decode
from workbench.model.skill import Skill
from workbench.model.value import Value
from workbench.skills.prose import bare, is_prose, spans, unwrapped
from workbench.skills.source import entry_of
from workbench.skills.vocabulary import words

_LIKELY = 0.2
"""The least cosine between two sentences' weighted terms at which one is offered as the other's twin."""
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
        text = decode(skill.files[file])
        found += [Sentence(file, span.line, unwrapped(text[span.start : span.end])) for span in spans(text)]
    return found


def likely_twin(skill: Skill, sentence: str) -> Sentence | None:
    """Where the same rule is probably stated again: the other sentence that shares most of its rarer words."""
    rule = bare(sentence)
    others = [(other, _terms(other.text)) for other in sentences(skill) if rule not in bare(other.text)]
    wanted = _terms(sentence)
    uses = Counter(term for _other, terms in others for term in terms)

    def weight(terms: set[str]) -> float:
        return sum(log(1 + (len(others) + 1) / max(uses[term], 1)) for term in sorted(terms))

    scored = [
        (weight(terms & wanted) / sqrt(weight(terms) * weight(wanted)), other)
        for other, terms in others
        if len(terms & wanted) >= 2
    ]
    likeness, twin = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return twin if likeness >= _LIKELY else None


def _terms(text: str) -> set[str]:
    terms = set()
    for word in words(text):
        if word.isascii():
            terms.add(_ENDING.sub("", word))
        else:
            terms.update(word[at : at + 2] for at in range(len(word) - 1))
    return terms
