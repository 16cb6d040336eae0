"""A trial as other people's records have it."""

from workbench.model.status import Verdict
from workbench.model.value import Value


class TrialRecord(Value, frozen=True):
    """One row of the A/B protocol's CSV. None is missing or unknown."""

    case: str
    repeat: int
    condition: str
    verdict: Verdict
    attempt: int = 1
    client_version: str | None = None
    model: str | None = None
    available: bool | None = None
    loaded: bool | None = None
    followed: bool | None = None
    seconds: float | None = None
    credits: float | None = None
    repair_minutes: float | None = None
