"""A suite file open for editing. Only what is changed is written anew; the rest stays as its author typed it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from workbench.files.editable import Editable, json_text
from workbench.files.text import decode, read_bytes, write_whole
from workbench.files.yaml_text import block
from workbench.i18n import _
from workbench.model.limits import SUITE_BYTES
from workbench.model.suite import Rule, Suite
from workbench.suites.dialects.recognition import dialect_of
from workbench.suites.fields import CaseFields, SuiteFields
from workbench.suites.native import Draft, build_suite
from workbench.suites.reading import is_sheet
from workbench.suites.shapes import problem_at

Fields = Mapping[str, Any]
"""Keys of the suite file with plain values. A number that keeps its spelling is a `files.data.Bare`."""

_CASE_KEYS = CaseFields.__annotations__.keys()
_SUITE_KEYS = SuiteFields.__annotations__.keys()


class SuiteDocument:
    """A change that raises Problem leaves the document as it was. Nothing reaches the file before `save`."""

    def __init__(self, path: Path, text: str, on_disk: bytes | None) -> None:
        self.path = path
        self._on_disk = on_disk
        self._newline = "\r\n" if "\r\n" in text else "\n"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._file = Editable(text.removesuffix("\n") + "\n", path)
        self._saved = None if on_disk is None else self._file.text

    @classmethod
    def open(cls, path: Path) -> Self:
        """A file with a fault in a case opens too, so that it can be mended."""
        data = read_bytes(path, SUITE_BYTES)
        document = None if is_sheet(path) or path.suffix.lower() == ".jsonl" else cls(path, decode(data), data)
        if document is None or dialect_of(document._file.data) or not document._is_laid_out():
            message = _("only our own suite files can be edited. Convert it with: workbench cases FILE -o suite.yaml")
            raise problem_at(path, message)
        return document

    @classmethod
    def create(cls, path: Path, name: str, skill: str | None = None) -> Self:
        if path.exists():
            raise problem_at(path, _("a file of that name exists. Open it, or choose another name."))
        data: dict[str, Any] = {"name": name} | ({"skill": skill} if skill else {}) | {"cases": []}
        return cls(path, json_text(data) if path.suffix.lower() == ".json" else block(data), None)

    @property
    def changed(self) -> bool:
        return self._file.text != self._saved

    @property
    def cases(self) -> list[dict[str, Any]]:
        """Each case's known keys as typed, to be read and not changed."""
        return [_known(case, _CASE_KEYS) for case in self._cases()]

    @property
    def fields(self) -> dict[str, Any]:
        """The suite's known keys as typed, without its cases."""
        return _known(self._file.data, _SUITE_KEYS - {"cases"}) if isinstance(self._file.data, dict) else {}

    def suite(self) -> Suite:
        """What the known keys mean. Raises Problem for the first fault."""
        return build_suite(Draft(self.fields | {"cases": self.cases}), self.path)

    def add_case(self, fields: Fields) -> None:
        with self._change(len(self._cases())):
            self._file.put(self._to_case(len(self._cases())), dict(fields))

    def replace_case(self, index: int, fields: Fields) -> None:
        """Known keys that `fields` leaves out are removed. Unknown keys stay."""
        with self._change(index):
            self._file.update_keys(self._to_case(index), self.cases[index], fields)

    def remove_case(self, index: int) -> None:
        with self._change():
            self._file.drop(self._to_case(index))

    def set_fields(self, fields: Fields) -> None:
        """Set keys of the suite itself. None removes a key."""
        with self._change():
            for key, value in fields.items():
                self._set(key, value)

    def set_rules(self, rules: Sequence[Rule]) -> None:
        """Cases stop naming the rules that are gone."""
        with self._change():
            self._set("rules", [{"id": rule.id, "text": rule.text} for rule in rules] or None)
            ids = [rule.id for rule in rules]
            for index, case in enumerate(self.cases):
                named = case.get("rules") or []
                kept = [name for name in ([named] if isinstance(named, str) else named) if name in ids]
                if named and not kept:
                    self._file.drop((*self._to_case(index), "rules"))
                elif isinstance(named, list):
                    self._file.update((*self._to_case(index), "rules"), named, kept)

    def save(self) -> None:
        if self.path.exists() and read_bytes(self.path, SUITE_BYTES) != self._on_disk:
            raise problem_at(
                self.path, _("another program changed it meanwhile. Open it again, and redo your changes.")
            )
        data = self._file.text.replace("\n", self._newline).encode()
        write_whole(self.path.resolve(), data)
        self._on_disk, self._saved = data, self._file.text

    def _is_laid_out(self) -> bool:
        cases = self._file.data.get("cases") if isinstance(self._file.data, dict) else self._file.data
        return isinstance(cases, list) and all(isinstance(case, dict) for case in cases)

    def _to_case(self, index: int) -> tuple[str | int, ...]:
        return ("cases", index) if isinstance(self._file.data, dict) else (index,)

    def _cases(self) -> Any:
        return self._file.data["cases"] if isinstance(self._file.data, dict) else self._file.data

    def _check(self, index: int | None) -> None:
        """Faults in other cases do not stand in the way: blanks hold their places, and only a clashing id is kept."""
        if index is None:
            build_suite(Draft(self.fields | {"cases": []}), self.path)
            return
        cases = self.cases
        ids = [case.get("id") or case.get("case_id") for case in cases]
        cases = [
            case if n == index else {"id": ids[n] if ids[n] == ids[index] else f"\0{n}", "input": ""}
            for n, case in enumerate(cases)
        ]
        build_suite(Draft(self.fields | {"cases": cases}), self.path)

    def _set(self, key: str, value: Any) -> None:
        if value is None:
            if key in self.fields:
                self._file.drop((key,))
        elif key in self.fields:
            self._file.update((key,), self.fields[key], value)
        else:
            if isinstance(self._file.data, list):
                self._file.under_key("cases")
            self._file.put((key,), value)

    @contextmanager
    def _change(self, index: int | None = None) -> Iterator[None]:
        """`index` is the case to check afterwards. Without it, the keys of the suite itself are."""
        with self._file.change():
            yield
            self._check(index)


def _known(fields: dict[str, Any], keys: Any) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key in keys}
