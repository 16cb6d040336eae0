"""Where each sentence of a Markdown or text file begins and ends."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from workbench.model.limits import MARKDOWN_CHARACTERS
from workbench.model.value import Value
from workbench.skills.frontmatter import body_start

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

CJK = "\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef"
MARKER = r"(?:(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?|[•・●][ \t]*)"
"""What opens a list item."""

_DECORATION = re.compile(rf"^{MARKER}|[\s*`]")
_GUTTER = re.compile(r"[ \t>]*")
_OPENING = re.compile(rf"[ \t>]*{MARKER}*")
_TAG_LINE = re.compile(r"(?:</?[\w-]+(?: [^<>]*)?>|<!--.*-->|\[![A-Z]+\])$")
_WRAP = re.compile(r"(?<![ \t\r])[ \t\r]*+\n[ \t>]*+")
_CJK_WRAP = re.compile(rf"(?<=[{CJK}])[ \t\r]*+\n[ \t>]*+(?=[{CJK}])")
_STOPS = re.compile(
    # Stops inside code, bold, links, quotes and brackets end nothing, unless they come last.
    r"(?P<whole>`[^`]{1,400}`|\*\*[^*]{1,400}\*\*|\[[^\[\]]{0,400}\]\([^()]{0,400}\)|\([^()]{1,400}\)"
    r'|"[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|（[^（）]{1,400}）)'
    r"|\b(?i:e\.g|i\.e|vs|cf|mrs?|dr|approx|fig)\."
    r"|(?P<latin>[.!?]++[*_'’]*+)|(?P<cjk>[。！？]++)"
)
_ENDS_IN_STOP = re.compile(r'[.!?。！？](?:\*\*|[)"”])$')
_NEW_START = re.compile(r"\s++[>\s]*+(?![a-z])")
_CONTINUES = re.compile(r"(?:[,、，]|\b(?:a|an|and|as|at|by|for|from|in|is|of|on|or|the|to|with))$")
_SHORT_LINE = 50


class Span(Value, frozen=True):
    start: int
    end: int
    line: int


def is_prose(file: str) -> bool:
    lower = file.lower()
    legal = lower.rpartition("/")[2].startswith(("license", "licence", "notice", "requirements"))
    return lower.endswith((".md", ".markdown", ".mdx", ".txt")) and not legal


def with_line_feeds(text: str) -> str:
    """Lines that end in a lone CR end in LF instead. CRLF stays, so that a damaged copy keeps its line ends."""
    return re.sub(r"\r(?!\n)", "\n", text)


def unwrapped(text: str) -> str:
    return _WRAP.sub(" ", _CJK_WRAP.sub("", text)).strip()


def bare(sentence: str) -> str:
    """What stays the same however a sentence is wrapped, marked up or retyped."""
    return _DECORATION.sub("", unwrapped(sentence)).rstrip(".。")


def spans(text: str) -> Iterator[Span]:
    """Sentences of paragraphs and list items, and rows of tables. No headings, code or frontmatter."""
    lines = text[:MARKDOWN_CHARACTERS].split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    skipped = text.count("\n", 0, body_start(text))
    in_table_body = False
    for token in _blocks().parse("\n".join(lines[skipped:]).replace("\r", " ")):
        if token.type in ("tbody_open", "tbody_close"):
            in_table_body = token.type == "tbody_open"
        if not token.map:
            continue
        first, last = (skipped + number for number in token.map)
        if token.type == "tr_open" and in_table_body:
            yield Span(
                starts[first] + _width(_GUTTER, lines[first]), starts[first] + len(lines[first].rstrip()), first + 1
            )
        elif token.type == "paragraph_open":
            for top, bottom in _passages(lines, first, last):
                start = starts[top] + _width(_OPENING, lines[top])
                yield from _split(text, start, starts[bottom] + len(lines[bottom].rstrip()), top + 1)


@cache
def _blocks() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # late: the trial screen starts without it

    # Prose between tags such as <rules>, or merely indented, is prose all the same.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "code"])


def _width(pattern: re.Pattern[str], text: str, start: int = 0) -> int:
    found = pattern.match(text, start)
    return len(found[0]) if found else 0


def _passages(lines: list[str], first: int, last: int) -> Iterator[tuple[int, int]]:
    """A paragraph's runs of lines, parted where a line break is meant rather than a wrap."""
    bare = {number: lines[number].lstrip(" \t>").rstrip() for number in range(first, last)}
    tops = [first, *(n for n in range(first + 1, last) if _breaks(bare[n - 1], bare[n])), last]
    return ((top, after - 1) for top, after in pairwise(tops) if not _TAG_LINE.match(bare[top]))


def _breaks(above: str, below: str) -> bool:
    if _TAG_LINE.match(above) or _TAG_LINE.match(below) or below.startswith(("•", "・", "●")):
        return True
    opens = below.startswith("**") or (below[:1].isupper() and len(above) < _SHORT_LINE)
    return opens and not _CONTINUES.search(above[-8:]) and above.count("`") % 2 == 0 and above.count("**") % 2 == 0


def _split(text: str, start: int, end: int, line: int) -> Iterator[Span]:
    stops = [stop.end() for stop in _STOPS.finditer(text, start, end) if _ends_sentence(stop, end)]
    for previous, stop in pairwise((start, *stops, end)):
        if any(letter.isalpha() for letter in text[previous:stop]):
            yield Span(start, stop, line)
            following = stop + _width(_WRAP, text, stop)
            while following < end and text[following].isspace():
                following += 1
            line += text.count("\n", start, following)
            start = following


def _ends_sentence(stop: re.Match[str], end: int) -> bool:
    if stop["cjk"]:
        return True
    closed = stop["latin"] or (stop["whole"] and _ENDS_IN_STOP.search(stop["whole"][-3:]))
    return bool(closed and _NEW_START.match(stop.string, stop.end(), end))
