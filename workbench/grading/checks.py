"""Making checks. Equal ones are shared, since a batch holds thousands."""

from collections.abc import Iterable
from functools import lru_cache

from workbench.model.evidence import Evidence
from workbench.model.reasons import Reason, Why
from workbench.model.status import Check, Status

_LONGEST_ARGUMENT = 200
_WORST_FIRST = (Status.FAIL, Status.BLOCKED, Status.UNVERIFIED, Status.PASS, Status.NA)


def reason(why: Why, *args: str) -> Reason:
    return Reason(why, tuple(arg if len(arg) <= _LONGEST_ARGUMENT else "…" + arg[-_LONGEST_ARGUMENT:] for arg in args))


@lru_cache(maxsize=256)
def judged(status: Status, why: Why, *args: str) -> Check:
    return Check(status, reason(why, *args))


def passed(why: Why, *args: str) -> Check:
    return judged(Status.PASS, why, *args)


def failed(why: Why, *args: str) -> Check:
    return judged(Status.FAIL, why, *args)


def unverified(why: Why, *args: str) -> Check:
    return judged(Status.UNVERIFIED, why, *args)


def unseen(evidence: Evidence) -> Check:
    return unverified(Why.LOG_CANNOT_SHOW if evidence.has_log else Why.NO_LOG)


def worst(checks: Iterable[Check]) -> Check:
    return min(checks, key=lambda check: _WORST_FIRST.index(check.status))


RIGHT = passed(Why.RIGHT)
ABSENT = judged(Status.NA, Why.ABSENT_ON_PURPOSE)
