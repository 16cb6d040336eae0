"""Export: one key saves the report, and the choices and a preview are beside it."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding

from workbench.desks import sharing
from workbench.i18n import _
from workbench.model.run import Run
from workbench.reports.document.outline import document
from workbench.ui.kit.blocks import renderables
from workbench.ui.kit.button import Button
from workbench.ui.kit.page import Page
from workbench.ui.kit.reader import Reader


class ExportPage(Page):
    BINDINGS = [Binding("ctrl+s", "save")]
    AUTO_FOCUS = "#save"

    def __init__(self, runs: list[Run]) -> None:
        super().__init__()
        self._runs = runs

    def heading(self) -> str:
        return _("Export")

    def help(self) -> str:
        return ""

    def body(self) -> ComposeResult:
        yield Reader(classes="boxed")

    def buttons(self) -> Iterable[Button]:
        yield self.button("save", _("Save"), primary=True)
        yield self.button("back", _("Back"))

    def on_mount(self) -> None:
        self.work(
            lambda: document(sharing.report(self._runs)), lambda b: self.query_one(Reader).show(partial(renderables, b))
        )

    def action_save(self) -> None:
        from workbench.reports import formats

        def save() -> Path:
            path = sharing.default_path(self._runs, "md")
            sharing.save(path, formats.write("md", sharing.report(self._runs)))
            return path

        self.work(save, lambda path: self.tell(_("Saved {path}").format(path=path)))
