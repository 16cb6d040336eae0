"""A box that holds pasted text whole, and shows only its beginning."""

import re
import time
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget

from workbench.desks.drafts import Box
from workbench.i18n import _
from workbench.ui.kit.text import plain

PREVIEW_BYTES = 4000
BURST_SECONDS = 0.02
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;:]*m")
_TYPED = {"enter": "\n", "tab": "\t", "ctrl+j": "\n"}


class PasteBox(Widget, can_focus=True):
    """Holds UTF-8 bytes. It takes typed keys too, because some terminals deliver a paste as keys."""

    @dataclass
    class Typed(Message):
        box: "PasteBox"

    def __init__(self, box: Box, hint: str, *, classes: str | None = None) -> None:
        super().__init__(id=box.value, classes=classes)
        self.box, self.hint = box, hint
        self.content = b""
        self._last_key = 0.0

    def hold(self, content: bytes) -> None:
        self.content = content
        size = len(content)
        self.border_subtitle = _("{size:,} KB").format(size=size // 1024) if size > PREVIEW_BYTES else ""
        self.refresh()

    def render(self) -> Text:
        if not self.content:
            return plain(self.hint, "dim italic")
        text = _COLOUR_CODE.sub("", self.content[:PREVIEW_BYTES].decode(errors="replace")).strip("\n")
        return plain(text if self.size.height > 1 else " ".join(text.split()))

    def on_key(self, event: events.Key) -> None:
        in_burst = time.monotonic() - self._last_key < BURST_SECONDS
        if event.key == "backspace":
            self.hold(self.content.decode(errors="replace")[:-1].encode())
        elif event.is_printable or (event.key in _TYPED and self.content and (in_burst or event.key != "tab")):
            self.hold(self.content + _TYPED.get(event.key, event.character or "").encode(errors="replace"))
        else:
            return
        self._last_key = time.monotonic()
        event.prevent_default().stop()
        self.post_message(self.Typed(self))
