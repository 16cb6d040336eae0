"""What the walk-through says of the trial that was just saved."""

from contextlib import suppress

from msgspec.structs import replace

from workbench.desks import retries, runs
from workbench.desks.recording import Submission, record
from workbench.desks.walk import Turn, next_turn
from workbench.i18n import _
from workbench.model.facts import Attempt
from workbench.model.problem import Problem
from workbench.model.reasons import Why
from workbench.model.run import Run
from workbench.model.status import CheckName, Status, Verdict
from workbench.model.value import Value
from workbench.reports import policy
from workbench.reports.record import load_case
from workbench.reports.trials import why_not


class Receipt(Value, frozen=True):
    number: int
    parts: list[tuple[str, Status | None]]
    """Short pieces of text, each with the status that colours it."""
    why: str | None = None
    needs_final: bool = False
    spoiled: bool = False
    """It is tainted, and may be tried again."""


def receipt(run: Run, attempt: Attempt) -> Receipt:
    saved = _("Saved trial {number}.").format(number=attempt.trial)
    if attempt.verdict is Verdict.INFRA_ERROR:
        return Receipt(
            attempt.trial, [(_("Noted the breakdown in trial {number}.").format(number=attempt.trial), None)]
        )
    if not policy.walk_shows_results(run):
        return Receipt(attempt.trial, [(saved, None)])
    grade = attempt.grade
    outcomes = (CheckName.CONTRACT, CheckName.ANSWER, CheckName.RUBRIC, CheckName.PERMISSIONS)
    parts: list[tuple[str, Status | None]] = [
        (f"{name.word} {status.symbol} {status.word}", status)
        for name in CheckName
        if (status := grade.check(name).status) is not Status.NA
        and (name in outcomes or status is not Status.UNVERIFIED)
    ]
    spoiled = retries.spoiled(attempt)
    several = grade.check(CheckName.ANSWER).reason.code is Why.SEVERAL_ANSWERS and not spoiled
    if grade.timed_out or grade.taint:
        # The single checks no longer decide the verdict.
        failed = attempt.verdict is Verdict.FAIL
        status, word = (Status.FAIL, Verdict.FAIL.word) if failed else (Status.UNVERIFIED, _("tainted"))
        parts = [(f"{status.symbol} {word}", status)]
    return Receipt(attempt.trial, [(saved, None), *parts], why_not(grade, attempt.verdict), several, spoiled)


def receipt_with_final(run: Run, number: int) -> Receipt | None:
    """After the evaluator has said which of a trial's answers is final."""
    trial = runs.find_trial(run, number)
    result = next(result for result in load_case(run, trial.case) if result.trial == trial)
    if result.attempt is None:
        return None
    return receipt(run, replace(result.attempt, grade=result.grade, verdict=result.verdict))


def save_and_go_on(run: Run, number: int, submission: Submission) -> tuple[Turn | None, Receipt]:
    """After an infrastructure error the same trial comes back, while it has retries left."""
    attempt = record(run, runs.find_trial(run, number), submission)
    if attempt.verdict is Verdict.INFRA_ERROR:
        with suppress(Problem):
            retries.reopen(run, number)
    return next_turn(run), receipt(run, attempt)
