"""A terminal cannot scroll a table sideways, so one with a column for each of many runs is shown in parts."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from textwrap import fill

from rich.cells import cell_len
from rich.console import RenderableType

from workbench.reports.document.blocks import Badge, Block, Table, text_of
from workbench.ui.kit.blocks import MOST_ROWS, renderables
from workbench.ui.kit.reader import Reader

_GAP = 2
_WIDEST_LABEL = 20
_NARROWEST_TITLE = 11


def show(reader: Reader, blocks: Sequence[Block]) -> None:
    def content() -> Iterator[RenderableType]:
        width = reader.scrollable_content_region.width
        return renderables(
            part for block in blocks for part in (_parts(block, width) if isinstance(block, Table) else [block])
        )

    reader.show(content)


def _parts(table: Table, width: int) -> list[Table]:
    """Each part repeats the columns of labels that come before the first status."""
    rows, columns = table.rows[:MOST_ROWS], range(len(table.head))
    labels = list(takewhile(lambda at: not any(isinstance(row[at], Badge) for row in rows), columns))
    rest = columns[len(labels) :]
    if len(rest) < 2 or not all(any(isinstance(row[at], Badge) for row in rows) for at in rest):
        return [table]
    cells = [max(cell_len(text_of(row[at])) for row in rows) for at in columns]
    head = table.head
    if sum(_GAP + max(cell_len(title), used) for title, used in zip(head, cells, strict=True)) > width:
        head = [fill(title, max(used, _NARROWEST_TITLE)) for title, used in zip(head, cells, strict=True)]
    widths = [_GAP + max([cells[at], *map(cell_len, head[at].split("\n"))]) for at in columns]
    room = width - sum(min(widths[at], _WIDEST_LABEL) for at in labels)
    parts: list[list[int]] = []
    for at in rest:
        if not parts or sum(widths[each] for each in (*parts[-1], at)) > room:
            parts.append([])
        parts[-1].append(at)
    return [
        Table([head[at] for at in kept], [[row[at] for at in kept] for row in table.rows])
        for kept in ([*labels, *part] for part in parts)
    ]
