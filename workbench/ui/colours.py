"""The themes. Statuses are drawn in the terminal's named colours, which are set here to read well on each."""

import os

from rich.terminal_theme import TerminalTheme
from textual.app import App

_DARK = ("121212", "e0e0e0", "ff7b86", "8fdc6e", "f5c05a", "7ab8ff", "d9a0ff", "6fd8e6")
_LIGHT = ("e0e0e0", "1f1f1f", "b3121f", "17661b", "7a4a00", "0b4fa3", "7a1fa2", "005f6b")
"""Background, foreground, red, green, yellow, blue, magenta and cyan."""


def _theme(codes: tuple[str, ...]) -> TerminalTheme:
    back, fore, *hues = ((int(code[:2], 16), int(code[2:4], 16), int(code[4:], 16)) for code in codes)
    # Without colour Textual greys each hue by its brightness, which would leave FAIL the faintest word.
    named = [back, *([fore] * len(hues) if "NO_COLOR" in os.environ else hues), fore]
    return TerminalTheme(back, fore, named, named)


def apply(app: App[None], colours: str | None) -> None:
    app.ansi_theme_dark, app.ansi_theme_light = _theme(_DARK), _theme(_LIGHT)
    app.theme = "textual-light" if colours == "light" else "textual-dark"
