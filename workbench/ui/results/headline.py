"""A run's unaveraged line, and a plain sentence below it."""

import re

from rich.cells import cell_len
from rich.text import Text

from workbench.model.status import Status
from workbench.ui.kit.text import COLOURS, Words, plain

_AFTER_A_SEPARATOR = re.compile(r"(?<= / )|(?<=／ )")


class Headline(Words):
    """Breaks between rows, so that each stays beside its status."""

    _line = _sentence = ""

    def show_line(self, line: str, sentence: str) -> None:
        self._line, self._sentence = line, sentence
        self.on_resize()

    def on_resize(self) -> None:
        lines = [""]
        for part in _AFTER_A_SEPARATOR.split(self._line):
            if lines[-1] and cell_len(lines[-1] + part.rstrip()) > self.size.width:
                lines.append("")
            lines[-1] += part
        rows = plain("\n".join(map(str.rstrip, lines)))
        for status in Status:
            rows.highlight_words([status.word], f"bold {COLOURS[status]}")
        self.show(Text("\n").join(text for text in (rows, plain(self._sentence, "" if rows else "bold")) if text))
