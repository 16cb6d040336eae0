"""What holds for every case of a suite."""

from collections.abc import Iterable

from textual.binding import Binding

from workbench.desks.editing.boxes import SUITE
from workbench.i18n import _
from workbench.ui.editor.form import FormPage
from workbench.ui.kit.button import Button


class SettingsPage(FormPage):
    DEFAULT_CSS = "SettingsPage Field { margin-top: 1; }"
    BINDINGS = [Binding("ctrl+s", "save")]
    AUTO_FOCUS = "TextBox"
    boxes = SUITE

    def heading(self) -> str:
        return _("Settings for all cases")

    def help(self) -> str:
        return _(
            "All of these may stay empty. With no prompt, the AI is asked to use the skill on the input, and for JSON "
            "where the right answer is JSON.\n\n"
            "The marker and the failure answer may stand in the skill without a warning."
        )

    def buttons(self) -> Iterable[Button]:
        yield self.button("save", _("Save"), primary=True)
        yield self.button("back", _("Back"))

    def action_save(self) -> None:
        self.save(self.leave)
