"""A list that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip


class Rows(ScrollView, can_focus=True):
    """A click chooses a row, or with `browse` only moves to it, and a second click chooses."""

    DEFAULT_CSS = """
    Rows { overflow-x: hidden; }
    Rows > .rows--cursor { background: $foreground 12%; }
    Rows:focus > .rows--cursor { background: $primary 40%; text-style: bold; }
    """
    COMPONENT_CLASSES = {"rows--cursor"}
    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "turn(-1)"),
        Binding("pagedown", "turn(1)"),
        Binding("home", "jump(0)"),
        Binding("end", "jump(-1)"),
        Binding("enter", "choose"),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows"
        index: int

    @dataclass
    class Chosen(Message):
        rows: "Rows"
        index: int

    def __init__(self, *, id: str | None = None, classes: str | None = None, browse: bool = False) -> None:
        super().__init__(id=id, classes=classes)
        self.cursor, self.count, self._browse = 0, 0, browse
        self._draw: Callable[[int, int], Text] = lambda index, width: Text()

    def fill(self, count: int, draw: Callable[[int, int], Text]) -> None:
        """`draw` gives the row at an index, for a width."""
        self.count, self._draw = count, draw
        self.virtual_size = Size(0, count)
        self.move_to(self.cursor)

    def move_to(self, index: int) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, immediate=True)
        self.refresh()
        if self.count:
            self.post_message(self.Moved(self, self.cursor))

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if index >= self.count:
            return Strip.blank(width, self.rich_style)
        current = index == self.cursor
        style = self.get_component_rich_style("rows--cursor") if current else self.rich_style
        text = Text.assemble("▸ " if current else "  ", self._draw(index, width - 2))
        return Strip(text.render(self.app.console)).apply_style(style).crop_extend(0, width, style)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_turn(self, pages: int) -> None:
        self.move_to(self.cursor + pages * self.scrollable_content_region.height)

    def action_jump(self, index: int) -> None:
        self.move_to(index % (self.count or 1))

    def action_choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen(self, self.cursor))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.y + self.scroll_offset.y) < self.count:
            again = index == self.cursor
            self.move_to(index)
            if again or not self._browse:
                self.action_choose()
