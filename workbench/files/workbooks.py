"""The cells of a workbook, as the text that a person typed."""

import io
import re
import zipfile
import zlib
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from workbench.files.workbook_parts import Formats, survey
from workbench.i18n import _
from workbench.model.problem import Problem

_DIGITS = re.compile(r"(0{1,30})(?:\.(0{1,30}))?(%?)")
_DAY = re.compile(r"(?:yyyy|mm?|dd?)(?:[-/.年月](?:yyyy|mm?|dd?)){1,2}日?")
_EXACT = Context(prec=400)


def read_sheets(data: bytes, path: Path) -> dict[str, list[list[str]]]:
    """The rows of every visible sheet, from A1 on."""
    try:
        formats = survey(zipfile.ZipFile(io.BytesIO(data)), path) if data.startswith(b"PK") else {}
        # calamine refuses to look for merged cells in an OpenDocument file.
        merges = b"opendocument" not in data[:100]
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            each.name: _grid(
                book.get_sheet_by_name(each.name, load_merged_cells=merges), formats.get(each.name, {}), merges
            )
            for each in book.sheets_metadata
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
        }
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        SyntaxError,
        LookupError,
        OSError,
        RuntimeError,
        ValueError,
    ):
        message = _("{path} cannot be opened as a workbook. Save it again as .xlsx, without a password.")
        raise Problem(message.format(path=path)) from None


def _grid(sheet: CalamineSheet, formats: Formats, merges: bool) -> list[list[str]]:
    values: Any = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [
        [_typed(cell, formats.get((row, column), "")) if cell != "" else "" for column, cell in enumerate(cells)]
        for row, cells in enumerate(values)
    ]
    # A cell merged over several rows speaks for each of them.
    for (top, column), (bottom, _right) in (sheet.merged_cell_ranges if merges else None) or ():
        for cells in grid[top + 1 : bottom + 1]:
            if column < len(cells) and any(cells):
                cells[column] = grid[top][column]
    return grid


def _typed(cell: object, shown_as: str) -> str:
    match cell:
        case str():
            return cell.replace("\r\n", "\n").strip()
        case bool():
            return str(cell).lower()
        case int() | float():
            return _number(Decimal(f"{cell:.15g}"), shown_as)
        case datetime():
            return cell.isoformat(" ", "seconds" if cell.second else "minutes")
        case date() if _DAY.fullmatch(shown_as):
            parts = {"y": cell.year, "m": cell.month, "d": cell.day}
            return re.sub("y+|m+|d+", lambda part: str(parts[part[0][0]]).zfill(len(part[0])), shown_as)
        case time():
            return cell.isoformat("seconds" if cell.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(cell.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return cell.value
    return str(cell)


def _number(number: Decimal, shown_as: str) -> str:
    """`007`, `1.10` and `15%` as they are shown, unless showing them so would round them."""
    if number.is_finite() and (digits := _DIGITS.fullmatch(shown_as)):
        whole, places, percent = digits.groups("")
        scaled = number.scaleb(2) if percent else number
        if scaled == scaled.quantize(Decimal(1).scaleb(-len(places)), ROUND_HALF_UP, _EXACT):
            width = len(whole) + bool(places) + len(places) + (scaled < 0)
            return f"{scaled:0{width}.{len(places)}f}{percent}"
    return f"{number:f}"
