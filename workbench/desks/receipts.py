"""What the walk-through says of the trial that was just saved."""

from workbench.i18n import _
from workbench.model.facts import Attempt
from workbench.model.run import Run
from workbench.model.status import CheckName, Status, Verdict
from workbench.model.value import Value
from workbench.reports import policy
from workbench.reports.trials import why_not


class Receipt(Value, frozen=True):
    number: int
    parts: list[tuple[str, Status | None]]
    """Short pieces of text, each with the status that colours it."""
    why: str | None = None


def receipt(run: Run, attempt: Attempt) -> Receipt:
    saved = _("Saved trial {number}.").format(number=attempt.trial)
    if attempt.verdict is Verdict.INFRA_ERROR or not policy.walk_shows_results(run):
        return Receipt(attempt.trial, [(saved, None)])
    grade = attempt.grade
    outcomes = (CheckName.CONTRACT, CheckName.ANSWER, CheckName.RUBRIC, CheckName.PERMISSIONS)
    parts: list[tuple[str, Status | None]] = [
        (f"{name.word} {status.symbol} {status.word}", status)
        for name in CheckName
        if (status := grade.check(name).status) is not Status.NA
        and (name in outcomes or status is not Status.UNVERIFIED)
    ]
    if grade.taint:
        parts.insert(0, (f"! {_('tainted')}", Status.BLOCKED))
    return Receipt(attempt.trial, [(saved, None), *parts], why_not(grade, attempt.verdict))
