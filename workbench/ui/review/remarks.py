"""What a reviewer says of an item beside its scores, and the box that a comment is typed in."""

from textual.containers import VerticalGroup
from textual.widgets import Input

from workbench.i18n import _
from workbench.model.review import Scoring
from workbench.ui.kit.forms import text_input
from workbench.ui.kit.text import Words


class Remarks(VerticalGroup):
    DEFAULT_CSS = """
    Remarks > Words { color: $text-warning; }
    Remarks > #typing { display: none; background: $primary 30%; }
    """

    def __init__(self) -> None:
        self._words, self._box = Words(), text_input("typing", hint=_("type a comment, then Enter"))
        super().__init__(self._words, self._box)

    @property
    def typing(self) -> bool:
        return self._box.display

    def show(self, number: int, scoring: Scoring) -> None:
        said = [
            _("Cannot judge") * scoring.cannot_judge,
            _("I can tell who wrote this") * scoring.recognised,
            _("Comment on item {number}").format(number=number) if self.typing else " ".join(scoring.comment.split()),
        ]
        self._words.show(" · ".join(filter(None, said)))
        self._words.display = any(said)

    def start_typing(self, comment: str) -> None:
        with self.prevent(Input.Changed):
            self._box.value = comment
        self._box.display, self._box.select_on_focus = True, False
        self._box.action_end()
        self.screen.set_focus(self._box)

    def stop_typing(self) -> None:
        self._box.display = False
