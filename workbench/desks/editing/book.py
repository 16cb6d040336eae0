"""A suite open in the editor. Every change is in the file by the time that it returns."""

import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from workbench.desks.editing import boxes, memory
from workbench.desks.editing.cautions import Cautions
from workbench.desks.editing.coverage import Coverage, coverage_of
from workbench.desks.editing.entries import Entry, applied, entry_of
from workbench.desks.editing.memory import Form, Memo
from workbench.i18n import _
from workbench.model.problem import Problem
from workbench.model.skill import Skill
from workbench.model.suite import Case, Kind, Rule, Suite
from workbench.model.value import Value
from workbench.suites.document import SuiteDocument
from workbench.suites.native import Draft, build_suite, case_place
from workbench.suites.reading import read_suite
from workbench.suites.shapes import problem_at, repeated_id

_QUOTED_KEY = re.compile(r'"([a-z_]+)"')


class Listed(Value, frozen=True):
    """A case of the file. One with a fault has no `case`, and the fault is its warning."""

    id: str
    fields: Mapping[str, Any]
    case: Case | None
    warnings: tuple[str, ...]


class Book:
    def __init__(self, document: SuiteDocument, skill: Skill | None, skill_path: Path | None) -> None:
        self.path, self.skill, self.skill_path = document.path, skill, skill_path
        self._document = document
        self._lock = threading.RLock()
        self._stamp = self._stamp_now()
        self.cases: list[Listed] = []
        self._read_all()
        self._look_for_refusal()

    @property
    def coverage(self) -> Coverage:
        return coverage_of(replace(self.frame, cases=tuple(each.case for each in self.cases if each.case)))

    @property
    def settings(self) -> Entry:
        return entry_of(self._fields, boxes.SUITE)

    def entry(self, index: int) -> Entry:
        return entry_of(self.cases[index].fields, boxes.CASE)

    def keep(self, unfinished: Form | None) -> None:
        """Hold a form that cannot go into the file yet, so that it comes back when the suite is opened again."""
        memory.remember(Memo(str(self.path), str(self.skill_path) if self.skill_path else None, unfinished))

    def tried(self, form: Form) -> Listed:
        """The case that a form would make. Raises Problem if it cannot be saved."""
        index = self._place_of(form)
        fields = applied(form.entry, {} if index is None else self.cases[index].fields, boxes.CASE)
        if "input" not in fields and "prompt" not in fields:
            if fields.get("kind") not in (Kind.BOUNDARY, Kind.INVALID) or fields.keys() <= set(boxes.ALWAYS):
                raise Problem(_("Type an input. It may be empty only in a boundary or invalid case with an answer."))
            fields["input"] = ""
        taken = {each.id for number, each in enumerate(self.cases) if number != index}
        if index is None or form.entry.texts.get("id") != form.first.texts.get("id"):
            names = (f"case-{number}" for number in count(len(self.cases) + 1 if index is None else index + 1))
            fields = fields if "case_id" in fields else {"id": next(n for n in names if n not in taken)} | fields
        listed = self._listed(fields, len(self.cases) if index is None else index)
        if listed.case is None or listed.id in taken:
            raise Problem(_sentence(str(repeated_id(listed.id))) if listed.case else listed.warnings[0])
        return listed

    def save(self, form: Form) -> None:
        with self._lock:
            self._save_settings(form.entry) if form.settings else self._save_case(form)
            self.keep(None)

    def remove(self, index: int) -> None:
        entry = self.entry(index)
        with self._change():
            if (place := self._place_of(Form(entry, entry, index))) is not None:
                self._document.remove_case(place)
        self._read_all()
        if self.refusal:
            self._look_for_refusal()

    def set_rules(self, rules: Sequence[Rule]) -> None:
        with self._change():
            self._document.set_rules(rules)
        self._read_all()

    def _save_case(self, form: Form) -> None:
        self._catch_up()
        index, listed = self._place_of(form), self.tried(form)
        with self._change():
            if index is None:
                self._document.add_case(listed.fields)
            else:
                self._document.replace_case(index, listed.fields)
        at = len(self.cases) if index is None else index
        self.cases = [*self.cases[:at], listed, *self.cases[at + 1 :]]

    def _save_settings(self, entry: Entry) -> None:
        with self._change():
            fields = applied(entry, self._fields, boxes.SUITE)
            changed = (key for key in boxes.SUITE if fields.get(key) is not self._fields.get(key))
            self._document.set_fields({key: fields.get(key) for key in changed})
        self._read_all()

    def _place_of(self, form: Form) -> int | None:
        """Another program may have moved the case. If it changed it, both versions are kept."""
        if form.index is None:
            return None
        places = (form.index, *range(len(self.cases)))
        return next((index for index in places if index < len(self.cases) and self.entry(index) == form.first), None)

    @contextmanager
    def _change(self) -> Iterator[None]:
        with self._lock:
            self._catch_up()
            yield
            self._stamp = None  # if the save fails, the change is dropped by reading the file again
            self._document.save()
            self._stamp = self._stamp_now()

    def _catch_up(self) -> None:
        if (stamp := self._stamp_now()) and stamp != self._stamp:
            self._document, self._stamp = SuiteDocument.open(self.path), stamp
            self._read_all()
            self._look_for_refusal()

    def _look_for_refusal(self) -> None:
        """What a run would refuse the file for, though no form shows it: an unknown or misspelt key."""
        self.refusal = ""
        try:
            if self.cases and all(each.case for each in self.cases):
                read_suite(self.path)
        except Problem as problem:
            self.refusal = str(problem)

    def _stamp_now(self) -> tuple[int, int] | None:
        return ((stat := self.path.stat()).st_mtime_ns, stat.st_size) if self.path.exists() else None

    def _read_all(self) -> None:
        self._fields, typed = self._document.fields, self._document.cases
        self.frame: Suite = build_suite(Draft(self._fields | {"cases": []}), self.path)
        self._cautions = Cautions(self.frame, self.skill)
        try:
            built = zip(typed, self._document.suite().cases, strict=True)
            self.cases = [Listed(case.id, fields, case, tuple(self._cautions.of(case))) for fields, case in built]
        except Problem:
            self.cases = [self._listed(fields, index) for index, fields in enumerate(typed)]

    def _listed(self, fields: Mapping[str, Any], index: int) -> Listed:
        given = fields.get("id") or fields.get("case_id")
        name = str(given or f"case-{index + 1}")
        try:
            alone = Draft(self._fields | {"cases": [dict(fields) if given else {**fields, "id": name}]})
            case = build_suite(alone, self.path).cases[0]
        except Problem as problem:
            fault = str(problem).removeprefix(str(problem_at(case_place(self.path, 1, name), "")))
            return Listed(name, fields, None, (_sentence(fault),))
        return Listed(case.id, fields, case, tuple(self._cautions.of(case)))


def _sentence(fault: str) -> str:
    """A fault of the file, with the form's labels for its keys."""
    fault = _QUOTED_KEY.sub(lambda key: f'"{_(boxes.CASE[key[1]].label)}"' if key[1] in boxes.CASE else key[0], fault)
    return fault[:1].upper() + fault[1:]
