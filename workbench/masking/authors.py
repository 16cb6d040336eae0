"""Hides what gives an answer's author away, and leaves its prose alone."""

import re
from collections.abc import Iterable, Sequence

from workbench.masking import author_shapes as shapes
from workbench.masking.author_shapes import Author
from workbench.model.review import MaskRule, Treatment, folded

NAME, PATH = "[name]", "[path]"
"""Few placeholders, so that one does not say what it stands for."""
_CUT = "\ufdd0"
"""A noncharacter: it marks the sentences to take out."""
_SENTENCE_END = re.compile(r"(?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )|(?<=[。！？])")
_LIST_MARK = re.compile(r"\s*(?:(?:[-*+>]|#+|\d+[.)]) +)?")


class AuthorMask:
    def __init__(self, author: Author, rules: Sequence[MaskRule]) -> None:
        self.treatments = {rule.term: rule.treatment for rule in rules}
        """The organiser's latest choice for each term. The rest are hidden."""
        self._pattern = shapes.pattern(author, [rule.term for rule in rules if rule.added and self._masks(rule.term)])

    def _masks(self, term: str) -> bool:
        return self.treatments[term] is not Treatment.KEEP

    def subjects(self, task: Iterable[str]) -> set[str]:
        """The products and files that a task is about. An answer must name them, so they tell nothing."""
        return {_stem(found) for text in task for found in self._pattern.finditer(text) if found["topic"]}

    def terms(self, text: str, subjects: set[str]) -> set[str]:
        return {term for found in self._pattern.finditer(text) if (term := self._term(found, subjects))}

    def hidden(self, text: str, subjects: set[str]) -> str:
        """For text that must keep every sentence: a task, a rubric, a file's name."""
        return self._replaced(text, subjects, drop=False)

    def answer(self, text: str, subjects: set[str]) -> str:
        masked = self._replaced(shapes.undecorated(text).replace(_CUT, "\ufffd"), subjects, drop=True)
        if _CUT not in masked:
            return masked
        kept = "\n".join(line for line in map(_without_cut, masked.split("\n")) if line is not None)
        # A gap where a paragraph stood would be a tell of its own.
        return re.sub(r"\n{3,}", "\n\n", kept).strip("\n")

    def _term(self, found: re.Match[str], subjects: set[str]) -> str | None:
        return None if found["topic"] and _stem(found) in subjects else folded(found[0])

    def _replaced(self, text: str, subjects: set[str], *, drop: bool) -> str:
        def placeholder(found: re.Match[str]) -> str:
            term = self._term(found, subjects)
            treatment = self.treatments.get(term, Treatment.HIDE) if term else Treatment.KEEP
            if treatment is Treatment.KEEP:
                return found[0]
            if treatment is Treatment.DROP and drop:
                return _CUT
            return PATH if re.search(r"[/\\]|\.md$", found[0][1:]) else NAME

        return self._pattern.sub(placeholder, text)


def _stem(found: re.Match[str]) -> str:
    """What "Claude" and "Claude Code" share."""
    return re.split("[ -]", folded(found[0]).removeprefix("github "))[0]


def _without_cut(line: str) -> str | None:
    if _CUT not in line:
        return line
    start = mark.end() if (mark := _LIST_MARK.match(line)) else 0
    kept = "".join(sentence for sentence in _SENTENCE_END.split(line[start:]) if _CUT not in sentence).rstrip()
    return line[:start] + kept if kept else None
