"""What the readers of Markdown exports share."""

import re
from collections.abc import Iterator


def sections(text: str, heading: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each heading that matches, with the text under it."""
    last = None
    for found in re.finditer(heading, text, re.M):
        if last:
            yield last, text[last.end() : found.start()].strip("\n")
        last = found
    if last:
        yield last, text[last.end() :].strip("\n")


def looks_cut(answer: str) -> bool:
    """For an export with no closing mark: whether its last answer stops inside a code block or a JSON value."""
    if len(re.findall("^```", answer, re.M)) % 2:
        return True
    return re.match(r'\[?\s*\{\s*(?:"|$)', answer) is not None and answer.count("{") > answer.count("}")
