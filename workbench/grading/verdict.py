"""A trial's verdict, from its checks."""

from workbench.model.grade import Grade
from workbench.model.status import CheckName, Status, Verdict

_OUTCOMES = frozenset({CheckName.CONTRACT, CheckName.ANSWER, CheckName.RUBRIC, CheckName.PERMISSIONS})
_TASKS = frozenset({CheckName.ANSWER, CheckName.RUBRIC})
_PASSING = {Status.PASS}


def verdict(grade: Grade) -> Verdict:
    if grade.timed_out or grade.check(CheckName.PERMISSIONS).status is Status.FAIL:
        return Verdict.FAIL
    if grade.taint is not None:
        return Verdict.UNVERIFIED
    process_decides = _TASKS.isdisjoint(grade.checks)
    statuses = {check.status for name, check in grade.checks.items() if process_decides or name in _OUTCOMES}
    statuses.discard(Status.NA)
    if statuses == _PASSING and not grade.asks_nothing:
        return Verdict.PASS
    return Verdict.FAIL if Status.FAIL in statuses else Verdict.UNVERIFIED
