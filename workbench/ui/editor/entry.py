"""The ways into the editor and the preview."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.desks import inputs
from workbench.desks.editing import memory, opening
from workbench.desks.editing.book import Book
from workbench.i18n import _
from workbench.ui.editor.overview import SuitePage
from workbench.ui.editor.preview import PreviewPage
from workbench.ui.kit.dialogs import Confirm, Notice
from workbench.ui.kit.files import Picker
from workbench.ui.kit.forms import PathInput
from workbench.ui.kit.page import Page


def edit_cases(
    page: Page, skill: Path | None = None, suite: Path | None = None, then: Callable[[Path], object] | None = None
) -> None:
    """`then` takes the suite's path when the editor is left."""
    way = _WayIn(page, skill, then)
    way.edit(suite) if suite else way.offer()


def see_cases(page: Page, suite: Path) -> None:
    page.open(PreviewPage(suite, next((field.path for field in page.query("#skill").results(PathInput)), None)))


class _WayIn:
    def __init__(self, page: Page, skill: Path | None, then: Callable[[Path], object] | None) -> None:
        self._page, self._skill, self._then = page, skill, then

    def offer(self) -> None:
        page = self._page
        recent = [
            (_("Go on with {name}").format(name=p.name), partial(self.edit, p)) for p in memory.recent(self._skill)
        ]
        entries: list[tuple[str, Callable[[], object]]] = [
            *recent,
            (_("Write new cases here, step by step"), self._begin),
            (_("Edit a file of cases…"), lambda: page.ask(Picker(_("Choose a file")), self.edit)),
            (
                _("See how a file of cases is read…"),
                lambda: page.ask(Picker(_("Choose a file")), partial(see_cases, page)),
            ),
            (_("Save a spreadsheet to fill in"), partial(self._save, "cases.xlsx", self._then)),
            (_("Save another file to start from…"), self._offer_files),
        ]
        page.menu(_("Write or edit cases"), entries)

    def _offer_files(self) -> None:
        labels = {"cases.csv": _("A CSV sheet to fill in"), "suite.schema.json": _("The JSON Schema, for text editors")}
        labels |= {f"{name}.yaml": _("A scorecard or rubric: {name}").format(name=name) for name in inputs.scorecards()}
        self._page.menu(_("Save"), [(label, partial(self._save, name, None)) for name, label in labels.items()])

    def _save(self, name: str, then: Callable[[Path], object] | None) -> None:
        def saved(path: Path) -> None:
            if then:
                then(path)
            self._page.app.push_screen(Notice(_("Save"), _("Saved {path}").format(path=path)))

        self._page.work(partial(inputs.save_template, name), saved)

    def _begin(self) -> None:
        def create(skill: Path) -> None:
            self._page.work(partial(opening.create, skill), self._show)

        if self._skill:
            create(self._skill)
        else:
            self._page.ask(Picker(_("Choose the skill's folder"), folders=True), create)

    def edit(self, suite: Path) -> None:
        def opened(book: Book | None) -> None:
            if book:
                self._show(book)
                return
            text = _("{name} is a spreadsheet or another tool's file. You can edit a copy, and it stays as it is.")
            copy = partial(self._page.work, partial(opening.open_copy, suite, self._skill), opened)
            self._page.ask(Confirm(suite.name, text.format(name=suite.name), _("Edit a copy")), lambda yes: copy())

        self._page.work(partial(opening.open_book, suite, self._skill), opened)

    def _show(self, book: Book) -> None:
        self._page.open(SuitePage(book, self._hand_over if self._then else None))

    def _hand_over(self, book: Book) -> None:
        if self._then and book.cases:
            self._then(book.path)
            for field in self._page.query("#skill").results(PathInput) if book.skill_path else ():
                field.put(book.skill_path or "")
