"""Turning a run's answers into blind items, and measuring what the mask itself gives away."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from workbench.clients.registry import client
from workbench.desks.people import stamp
from workbench.desks.sharing import secret_mask
from workbench.files.text import decode
from workbench.i18n import _
from workbench.masking.author_shapes import Author
from workbench.masking.authors import AuthorMask
from workbench.model.limits import KEPT_FILE_BYTES
from workbench.model.problem import Problem
from workbench.model.review import Document, Item, MaskRule, Question, Treatment, folded
from workbench.model.run import Run
from workbench.model.value import Value
from workbench.reports import policy
from workbench.reports.record import Record, Result, load
from workbench.store import attempts, facts, frozen, walks

_UNEVEN = 0.5
"""A gap this wide between two conditions' shares of answers is a tell, like being absent from one."""


class Term(Value, frozen=True):
    """Something that the mask finds. It never says in which condition: the organiser may review too."""

    text: str
    treatment: Treatment
    answers: int
    tells: bool
    secret: bool = False
    """A kind of secret, which is always hidden."""


class Blinder:
    def __init__(self, record: Record) -> None:
        self._run, self._prompts = record.run, frozen.prompts(record.run)
        self._mask = AuthorMask(self._author(record), facts.of_run(record.run, MaskRule))
        self.rules = self._mask.treatments

    def item(self, name: str, shown: Sequence[Result], questions: Sequence[Question]) -> Item:
        # Secrets are numbered afresh in each item, so that a number links no two of them.
        secrets, task, subjects = secret_mask(), self._task(shown[0]), self._subjects(shown[0])

        def hidden(text: str) -> str:
            return secrets(self._mask.hidden(text, subjects))

        def masked(documents: list[Document], mask: Callable[[str], str]) -> tuple[Document, ...]:
            return tuple(Document(mask(each.text), each.name and hidden(each.name)) for each in documents)

        answer, reference = partial(self._mask.answer, subjects=subjects), shown[0].case.gold.reference
        return Item(
            name,
            masked(task, hidden),
            tuple(masked(self._answer(result), lambda text: secrets(answer(text))) for result in shown),
            tuple(
                Question(q.id, hidden(q.text), {level: hidden(text) for level, text in q.levels.items()}, q.yes_no)
                for q in questions
            ),
            reference and hidden(reference),
        )

    def found(self, result: Result) -> Iterator[tuple[str, bool]]:
        """The terms in an answer, each with whether it is a kind of secret."""
        text = "\n".join(f"{each.name or ''}\n{each.text}" for each in self._answer(result))
        subjects, secrets = self._subjects(result), secret_mask()
        shown = self._mask.answer(text, subjects)
        secrets(shown)
        yield from ((term, False) for term in self._mask.terms(text, subjects))
        yield from ((f"[{kind}]", True) for kind in secrets.counts)

    def _subjects(self, result: Result) -> set[str]:
        return self._mask.subjects([*(each.text for each in self._task(result)), result.case.gold.reference or ""])

    def _task(self, result: Result) -> list[Document]:
        """The case's own prompt, which no condition has touched, without the client's call of the skill."""
        prompt, run = self._prompts[result.trial.case], self._run
        call = f"{client(run.target.client).call}{run.setup.skill} " if prompt.explicit else ""
        return [Document(prompt.text.removeprefix(call)), *(_file(*file) for file in result.case.fixtures.items())]

    def _answer(self, result: Result) -> list[Document]:
        material = attempts.material(self._run, result.attempt.id if result.attempt else "")
        return [Document(material.evidence.response or ""), *(_file(*file) for file in sorted(material.files.items()))]

    def _author(self, record: Record) -> Author:
        run, seen = record.run, [result.grade.seen for result in record.results]
        skills = frozen.skills(run)
        models = {run.target.model, *(model for each in seen for model in each.models)}
        # A plain word, such as "old", or a bare number would be hidden where it is only prose.
        codes = {run.target.version, *(each.client_version or "" for each in seen), *(c.id for c in run.conditions)}
        entry = "\n".join(decode(skill.files.get("SKILL.md", b"")) for skill in skills)
        return Author(
            client=run.target.client,
            labels=(
                *models,
                *(model.rpartition("/")[2] for model in models),
                *(code for code in codes if len(code) > 5 and not code.isalpha()),
                *filter(None, (record.suite.marker, record.suite.canary)),
            ),
            skills=(run.setup.skill or "", *{name for each in seen for name in each.chosen or each.skills or ()}),
            skill_files=tuple(path for skill in skills for path in skill.files),
            folders=tuple(filter(None, (run.settings.own_folder, walks.of_run(run).folder))),
            prose="\n".join([re.sub(r"(?m)^(?:name:|#).*", "", entry), *(p.text for p in self._prompts.values())]),
        )


def _file(path: str, content: bytes | None) -> Document:
    if content is None:
        return Document(_("(This file was deleted.)"), path)
    if b"\0" in content and not content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Document(_("(This file is not text, so it cannot be shown.)"), path)
    cut = "\n\n" + _("(Only the start of this file was kept.)") if len(content) == KEPT_FILE_BYTES else ""
    return Document(decode(content) + cut, path)


def survey(run: Run) -> list[Term]:
    """What the mask finds in the answers, and the organiser's own words. Tells come first."""
    record = load(run)
    blinder, results = Blinder(record), policy.may_review(record)
    totals = Counter(result.trial.condition for result in results)
    hits: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter, {(t, False): Counter() for t in blinder.rules})
    for result in results:
        for found in blinder.found(result):
            hits[found][result.trial.condition] += 1
    terms = []
    for (text, secret), counts in hits.items():
        treatment, shares = blinder.rules.get(text, Treatment.HIDE), [counts[c] / totals[c] for c in totals]
        uneven = bool(counts) and (min(shares) == 0 or max(shares) - min(shares) >= _UNEVEN)
        terms.append(Term(text, treatment, counts.total(), uneven and treatment is not Treatment.DROP, secret))
    return sorted(terms, key=lambda term: (not term.tells, -term.answers, term.text))


def tell_warning(terms: Sequence[Term]) -> str | None:
    count = sum(term.tells for term in terms)
    text = _("Masks that are found only or mostly in one condition, and so may give it away: {count}.")
    return text.format(count=count) if count else None


def treat(run: Run, treatments: Sequence[tuple[str, Treatment]], listed: Sequence[Term] = ()) -> None:
    """A term that is not among those `listed` is a word of the organiser's own."""
    known = {term.text for term in listed if term.answers}
    if not all(0 < len(folded(term)) <= 500 for term, _how in treatments):
        raise Problem(_("Type the word or phrase to mask, in up to 500 characters."))
    facts.add(run, [MaskRule(*stamp(), folded(term), how, folded(term) not in known) for term, how in treatments])
