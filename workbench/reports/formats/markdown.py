"""Markdown that reads well as plain text and on GitHub. Users' text cannot become markup, a link or a table break."""

import re
from functools import cache
from unicodedata import east_asian_width

from workbench.model.plain import visible
from workbench.reports.document.blocks import Bar, Block, Bullets, Cell, Heading, Paragraph, Table, drawn
from workbench.reports.document.outline import document
from workbench.reports.report import Report

WIDEST_PADDING = 44
_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|#(?=\s*$)|@(?=\w)", re.I)
_BLOCK_START = re.compile(r"^([#+=-])|^(\d+)([.)])")

preview = document


def write(report: Report) -> bytes:
    return ("\n\n".join(map(_block, document(report))) + "\n").encode()


def _inline(text: str) -> str:
    if not text.isprintable():
        text = visible(" ".join(text.split()))
    return _MARKUP.sub(r"\\\g<0>", text).strip()


def _line(text: str) -> str:
    return _BLOCK_START.sub(r"\2\\\1\3", _inline(text))


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_inline(block.text)}"
        case Paragraph():
            return f"**{_inline(block.text)}**" if block.strong else _line(block.text)
        case Bullets():
            return "\n".join(f"- {_line(item)}" for item in block.items)
        case Table():
            return _table(block)
    return "\n".join(f"    {visible(line)}" for line in block.text.splitlines() or [""])


def _cell(cell: Cell) -> tuple[str, int]:
    """The cell's Markdown and its width in columns."""
    if isinstance(cell, Bar):
        text = f"{drawn(cell)} {cell.text}"
    else:
        text = _inline(cell if isinstance(cell, str) else cell.text)
    return text, len(text) if text.isascii() else len(text) + sum(east_asian_width(c) in "WF" for c in text)


def _table(table: Table) -> str:
    cell = cache(_cell)
    rows = [[cell(item) for item in row] for row in (table.head, *table.rows)]
    widths = [max(3, *(w for _text, w in set(column) if w <= WIDEST_PADDING), 3) for column in zip(*rows, strict=True)]
    lines = [
        "| " + " | ".join([text + " " * (room - used) for (text, used), room in zip(row, widths, strict=True)]) + " |"
        for row in rows
    ]
    lines.insert(1, "| " + " | ".join("-" * room for room in widths) + " |")
    return "\n".join(lines)
