import csv
import io
import zipfile
from datetime import date, time

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from workbench.files.sheets import Sheet, csv_bytes, xlsx_bytes
from workbench.files.tables import read_table
from workbench.model.problem import Problem

HEAD = ["id", "text"]
ROWS = [["007", "請求書が届きません, 至急; 確認|依頼"], ["8", '表を"要約"して\nください']]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def read(data):
        path.write_bytes(data)
        return read_table(path, HEAD.__contains__)

    return read


def saved(rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(fill):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEAD)
        fill(book, sheet)
    return data.getvalue()


def cells(table):
    return [list(row.cells) for row in table.rows]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_any_separator_and_encoding_give_the_same_cells(read, separator, encoding):
    table = read(saved([["My cases"], [], [" ID", "Text ", ""], ROWS[0], ["", ""], ROWS[1], []], separator, encoding))
    assert cells(table) == ROWS
    assert [row.number for row in table.rows] == [4, 6]


def test_a_lone_column_keeps_its_commas(read):
    assert cells(read(b"text\nOne, two; three\n")) == [["One, two; three"]]


def test_a_repeated_header_and_short_rows_are_ordinary(read):
    assert cells(read(b'id,text\r1\rid,text\r="007", "a, b"\r')) == [["1", ""], ["007", "a, b"]]


def test_a_file_without_a_known_heading_has_no_table(read):
    assert read(b"a,b\n1,2\n") is None


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b'id,text\n1,a\n2,"open\n3,b\n', "row 3: a quote is not closed"),
        (b"id,text\n1,a, b\n", "row 2 has more cells"),
        (b"PK\x03\x04 cut off", "cannot be opened as a workbook"),
        (workbook(lambda book, sheet: sheet.write("XFD1048576", "x")), "stray cells"),
    ],
    ids=["quote", "comma", "broken", "far"],
)
def test_a_table_that_would_be_misread_is_refused(read, data, said):
    with pytest.raises(Problem, match=said):
        read(data)


@pytest.mark.parametrize(
    ("value", "shown_as", "typed"),
    [
        (7, "General", "7"),
        (7, "000", "007"),
        (1.1, "0.00", "1.10"),
        (1.126, "0.00", "1.126"),
        (0.15, "0%", "15%"),
        (0.1 + 0.2, "General", "0.3"),
        (0.00001, "General", "0.00001"),
        (True, "General", "true"),
        (date(2026, 1, 2), "yyyy-mm-dd", "2026-01-02"),
        (date(2026, 1, 2), "yyyy/m/d", "2026/1/2"),
        (date(2026, 1, 2), 14, "2026-01-02"),
        (time(12, 30), "h:mm", "12:30"),
    ],
)
def test_a_workbook_cell_is_what_was_typed(read, value, shown_as, typed):
    data = workbook(lambda book, sheet: sheet.write(1, 1, value, book.add_format({"num_format": shown_as})))
    assert cells(read(data)) == [["", typed]]


def test_a_merged_cell_speaks_for_each_of_its_rows(read):
    def fill(book, sheet):
        sheet.write_column(1, 0, ["a", "b"])
        sheet.merge_range(1, 1, 2, 1, "both")

    assert cells(read(workbook(fill))) == [["a", "both"], ["b", "both"]]


def test_the_sheet_with_the_header_is_read_and_its_like_are_named(read):
    table = read(xlsx_bytes([Sheet("Help", [["Read me"]]), Sheet("One", [HEAD, *ROWS]), Sheet("Two", [HEAD])]))
    assert (table.sheet, table.unread_sheets, cells(table)) == ("One", ("Two",), ROWS)


def test_written_text_is_never_a_formula_or_a_link(read):
    rows = [["1", text] for text in ("=1+1", "@x", "-1", "{=A1}", "https://example.com", "<r><t>x</r>")]
    book = xlsx_bytes([Sheet("a/b", [HEAD, *rows])])
    page = zipfile.ZipFile(io.BytesIO(book)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in page
    assert b"hyperlink" not in page
    assert cells(read(book)) == rows
    assert csv_bytes([["=1+1", -1, " +x", None]]) == b"\xef\xbb\xbf'=1+1,-1,' +x,\r\n"


def test_text_too_long_for_excel_is_refused_and_not_cut():
    with pytest.raises(Problem, match="Row 2"):
        xlsx_bytes([Sheet("a", [HEAD, ["1", "😀" * 20_000]])])


@given(st.lists(st.text("=+-@'\",;\t\n aé語", max_size=6).map(str.strip), min_size=1, max_size=5))
def test_what_is_written_reads_back(read, texts):
    rows = [["x", text] for text in texts]
    assert cells(read(csv_bytes([HEAD, *rows]))) == rows
