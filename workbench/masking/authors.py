"""Hides what gives an answer's author away, and leaves its prose alone."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from workbench.masking import author_shapes as shapes
from workbench.masking.author_shapes import Author
from workbench.masking.author_talk import CLOSE, OPEN, is_self_talk
from workbench.model.review import MaskRule, Treatment, folded
from workbench.model.value import Value

NAME, PATH = "[name]", "[path]"
"""Few placeholders, so that one does not say what it stands for."""
_FIND = re.compile(rf"{OPEN}(\d+){CLOSE}")
_SENTENCE_END = re.compile(r"(?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )|(?<=[。！？])")
_LIST_MARK = re.compile(r"\s*(?:(?:[-*+>]|#+|\d+[.)]) +)?")
_RUNS_ON = re.compile(r"(?!#).*[a-z,] ?")
"""A line that may have been wrapped in the middle of a sentence."""


class Masked(Value, frozen=True):
    text: str
    terms: set[str]
    """Those that still show, as a placeholder or as written."""
    taken_out: int = 0
    """Sentences."""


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
        return self._pattern.sub(lambda found: self._shown(found[0], self._term(found, subjects)), text)

    def answer(self, text: str, subjects: set[str], one_sided: Collection[str] = ()) -> Masked:
        """A `one_sided` term that the organiser has not ruled on takes the agent's talk of itself with it."""
        finds: list[tuple[str, str]] = []

        def numbered(found: re.Match[str]) -> str:
            if (term := self._term(found, subjects)) is None:
                return found[0]
            finds.append((found[0], term))
            return f"{OPEN}{len(finds) - 1}{CLOSE}"

        def terms(part: str) -> set[str]:
            return {finds[int(number)][1] for number in _FIND.findall(part)}

        def goes(sentence: str, is_prose: bool) -> bool:
            held = terms(sentence)
            if any(self.treatments.get(term) is Treatment.DROP for term in held):
                return True
            tells = any(term in one_sided for term in held) and held.isdisjoint(self.treatments)
            # A sentence that is the whole answer is what there is to judge.
            return tells and is_prose and is_self_talk(sentence) and sentence.strip() != alone

        whole = self._pattern.sub(numbered, shapes.undecorated(text).replace(OPEN, "\ufffd"))
        alone = whole.strip()
        kept, taken_out = _without(whole, goes) if finds else (whole, 0)
        return Masked(_FIND.sub(lambda find: self._shown(*finds[int(find[1])]), kept), terms(kept), taken_out)

    def _term(self, found: re.Match[str], subjects: set[str]) -> str | None:
        return None if found["topic"] and _stem(found) in subjects else folded(found[0])

    def _shown(self, written: str, term: str | None) -> str:
        if term is None or self.treatments.get(term) is Treatment.KEEP:
            return written
        return PATH if re.search(r"[/\\]|\.md$", written[1:]) else NAME


def _stem(found: re.Match[str]) -> str:
    """What "Claude" and "Claude Code" share."""
    return re.split("[ -]", folded(found[0]).removeprefix("github "))[0]


def _without(text: str, goes: Callable[[str, bool], bool]) -> tuple[str, int]:
    """What is left, and how many sentences went. `goes` is told whether it has a whole sentence, outside code."""
    lines, kept, count, in_code = text.split("\n"), [], 0, False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if OPEN not in line:
            kept.append(line)
            continue
        start = mark.end() if (mark := _LIST_MARK.match(line)) else 0
        sentences = _SENTENCE_END.split(line[start:])
        broken = {0} if not start and _RUNS_ON.fullmatch(before) else set()
        if after[:1].isalpha() and not line.rstrip().endswith((".", "!", "。")):
            broken.add(len(sentences) - 1)
        left = [each for at, each in enumerate(sentences) if not goes(each, not in_code and at not in broken)]
        count += len(sentences) - len(left)
        if len(left) == len(sentences):
            kept.append(line)
        elif rest := "".join(left).rstrip():
            kept.append(line[:start] + rest)
    # A gap where a paragraph stood would be a tell of its own.
    return (re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip("\n"), count) if count else (text, 0)
