"""What the readers of Markdown exports share."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise


def sections(utf8: bytes, heading: str) -> Iterator[tuple[list[str], str]]:
    """Each heading that matches, whole and then by its groups, with the text under it."""
    for found, following in pairwise(chain(re.finditer(heading.encode(), utf8, re.M), [None])):
        if found:
            body = utf8[found.end() : following.start() if following else None]
            yield [part.decode() for part in (found[0], *found.groups(b""))], body.decode().strip("\n")


def looks_cut(answer: str) -> bool:
    """For an export with no closing mark: whether its last answer stops inside a code block or a JSON value."""
    if len(re.findall("^```", answer, re.M)) % 2:
        return True
    return re.match(r'\[?\s*\{\s*(?:"|$)', answer) is not None and answer.count("{") > answer.count("}")
