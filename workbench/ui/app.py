"""The app: a stack of pages, with home at the bottom."""

from collections.abc import Callable
from typing import Any

from textual.binding import Binding

from workbench.desks.people import preference
from workbench.model.problem import Problem
from workbench.ui import colours
from workbench.ui.kit.page import Page, home_page
from workbench.ui.terminal import DiscreetApp


class Workbench(DiscreetApp):
    TITLE = "Skill Workbench"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+q", "quit", priority=True)]

    def __init__(self, first: Callable[[], Page] | None = None) -> None:
        super().__init__()
        self._first = first
        self.animation_level = "none"
        colours.apply(self, preference("colours"))

    def on_mount(self) -> None:
        self.push_screen((self._first or home_page)())

    async def run_action(self, *args: Any, **options: Any) -> bool:
        """Every key and button comes through here, so no action needs to catch a Problem."""
        try:
            return await super().run_action(*args, **options)
        except Problem as problem:
            next(screen for screen in reversed(self.screen_stack) if isinstance(screen, Page)).complain(problem)
            return True
