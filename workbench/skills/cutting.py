"""Take a stretch out of a Markdown file so that it reads as if it had never been there."""

import re

from workbench.skills.prose import MARKER

_ONLY_OPENING = re.compile(rf"([ \t>]*)({MARKER}*)")
_NUMBERED = re.compile(r"([ \t>]*)(\d{1,9})([.)][ \t].*)", re.S)
_HEADING = re.compile(r"(#{1,6})[ \t]")


def cut(text: str, start: int, end: int) -> str:
    line_start = text.rfind("\n", 0, start) + 1
    line_end = text.find("\n", end) + 1 or len(text)
    before, after = text[line_start:start], text[end:line_end]
    above, below = text[:line_start], text[line_end:]
    opening = _ONLY_OPENING.fullmatch(before)
    if after.strip():
        return above + before + after.lstrip(" \t") + below
    if not opening:
        return above + before.rstrip(" \t") + after.lstrip(" \t") + below
    upper, lower = above.splitlines(keepends=True), below.splitlines(keepends=True)
    if opening[2]:
        if lower and _carries_on(lower[0]):
            return above + before + below.lstrip(" \t>")
        lower = _without_item(lower, opening[1], opening[2])
    return _closed_up(upper, lower)


def _is_blank(line: str) -> bool:
    return not line.strip(" \t>\r\n")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def _carries_on(line: str) -> bool:
    """Is this more of the list item's own paragraph?"""
    return not _is_blank(line) and not re.match(rf"[ \t>]*(?:{MARKER}|```|~~~|#+ |\||<)", line)


def _without_item(lines: list[str], gutter: str, marker: str) -> list[str]:
    """The lines after a list item that is gone: what it held moves out, and the numbers close up."""
    lines, depth = list(lines), len(gutter)
    number = int(digits[0]) if (digits := re.match(r"\d+", marker)) else None
    inside = True
    for at, line in enumerate(lines):
        if _is_blank(line):
            continue
        if _indent(line) > depth:
            if inside:
                lines[at] = line[:depth] + line[min(_indent(line), depth + len(marker)) :]
            continue
        inside = False
        item = _NUMBERED.match(line)
        if number is None or not item or len(item[1]) != depth or int(item[2]) != number + 1:
            break
        lines[at] = f"{item[1]}{number}{item[3]}"
        number += 1
    return lines


def _closed_up(upper: list[str], lower: list[str]) -> str:
    """Join two halves with no double gap, and no heading left over nothing."""
    following = next((line for line in lower if not _is_blank(line)), None)
    while True:
        last = next((at for at in reversed(range(len(upper))) if not _is_blank(upper[at])), None)
        heading = _HEADING.match(upper[last]) if last is not None else None
        later = _HEADING.match(following or "# ")
        if not (heading and later and 1 < len(heading[1]) >= len(later[1])):
            break
        upper = upper[:last]
    if following is None:
        return "".join(upper[: 0 if last is None else last + 1])
    if (not upper or _is_blank(upper[-1])) and _is_blank(lower[0]):
        lower = lower[1:]
    return "".join(upper + lower)
