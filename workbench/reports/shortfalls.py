"""What a script may ask to be told of: a failure, anything short of a pass, or a step back."""

from collections.abc import Sequence
from enum import StrEnum

from workbench.i18n import _
from workbench.model.problem import Problem
from workbench.model.status import Status, Verdict
from workbench.reports.record import Record
from workbench.reports.report import Report
from workbench.reports.scorecard import full_skill_results
from workbench.reports.targets import compare_runs


class FailOn(StrEnum):
    FAIL = "fail"
    UNVERIFIED = "unverified"
    REGRESSION = "regression"


def falls_short(records: Sequence[Record], report: Report, level: FailOn) -> bool:
    """Only the full skill's trials count: the other conditions are meant to do worse."""
    if level is FailOn.REGRESSION:
        if not (shifts := compare_runs(report.runs).shifts):
            raise Problem(_("A regression shows only between runs of one target that share cases. Name two of them."))
        return any(shift.newly_failing or shift.rows_newly_failing or shift.no_longer_verified for shift in shifts)
    verdicts = {result.verdict for record in records for result in full_skill_results(record) or record.results}
    rows = {row.status for run in report.runs for row in run.scorecard.values()}
    failed = Verdict.FAIL in verdicts or Status.FAIL in rows
    return failed or (level is FailOn.UNVERIFIED and verdicts != {Verdict.PASS})
