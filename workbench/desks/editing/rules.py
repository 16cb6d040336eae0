"""The skill's sentences, and which of them are ticked as rules."""

import threading
from itertools import count

from workbench.desks.editing.book import Book
from workbench.i18n import _
from workbench.model.suite import Rule
from workbench.model.value import Value
from workbench.skills.prose import bare
from workbench.skills.sentences import sentences


class Candidate(Value, frozen=True):
    text: str
    place: str


class RuleList:
    """Ticks change at once, and `save` writes the latest of them, however many saves are waiting."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._lock = threading.Lock()
        found: dict[str, Candidate] = {}
        for one in sentences(book.skill) if book.skill else ():
            found.setdefault(bare(one.text), Candidate(one.text, f"{one.file}:{one.line}"))
        places = {text: index for index, text in enumerate(found)}
        self.candidates = list(found.values())
        self._rules: dict[int, Rule] = {}
        for rule in book.frame.rules:
            index = places.pop(bare(rule.text), len(self.candidates))
            if index == len(self.candidates):
                self.candidates.append(Candidate(rule.text, _("not a whole sentence of the skill")))
            self._rules[index] = rule
        self.ticked = set(self._rules)

    def cases_of(self, index: int) -> int:
        rule = self._rules.get(index)
        return sum(rule.id in each.case.rules for each in self._book.cases if each.case) if rule else 0

    def toggle(self, index: int) -> None:
        if index not in self._rules:
            taken = {rule.id for rule in self._rules.values()}
            name = next(name for number in count(1) if (name := f"rule-{number}") not in taken)
            self._rules = self._rules | {index: Rule(name, self.candidates[index].text)}
        self.ticked = self.ticked ^ {index}

    def save(self) -> None:
        with self._lock:
            ticked = self.ticked
            rules = tuple(rule for index, rule in self._rules.items() if index in ticked)
            if rules != self._book.frame.rules:
                self._book.set_rules(rules)
