"""Second tries. The first attempt counts, unless it was an infrastructure error, tainted, or a stated slip."""

from msgspec.structs import replace

from workbench.i18n import _
from workbench.model.facts import Attempt, counted
from workbench.model.problem import Problem
from workbench.model.run import Origin, Run
from workbench.model.status import Verdict
from workbench.store import attempts, walks
from workbench.store.database import writing


def spoiled(attempt: Attempt) -> bool:
    """Can it be retried without a stated slip? A forbidden action fails even in a tainted trial, and stands."""
    return attempt.verdict is Verdict.INFRA_ERROR or (
        attempt.grade.taint is not None and attempt.verdict is not Verdict.FAIL
    )


def standing(run: Run, number: int) -> Attempt | None:
    """The attempt that counts."""
    return next(reversed(counted(attempts.of_trial(run, number))), None)


def _replaceable(run: Run, number: int, slip: str | None) -> Attempt:
    chain = counted(attempts.of_trial(run, number))
    if not chain or run.setup.origin is Origin.IMPORTED:
        raise Problem(_("Trial {number} has no attempt to replace.").format(number=number))
    if not spoiled(chain[-1]) and not (slip and slip.strip()):
        message = _("Trial {number} is already recorded, and the first attempt counts. To correct a slip, state it.")
        raise Problem(message.format(number=number))
    if len(chain) > run.settings.retry_limit:
        message = _("Trial {number} has used the {limit} retries that this run allows. Exclude it, with a reason.")
        raise Problem(message.format(number=number, limit=run.settings.retry_limit))
    return chain[-1]


def check_retry(run: Run, attempt: Attempt, reopened_for: str | None) -> Attempt:
    """The attempt as a retry of the one that counts, or Problem."""
    slip = attempt.slip or reopened_for
    return replace(attempt, replaces=_replaceable(run, attempt.trial, slip).id, slip=slip)


def reopen(run: Run, number: int, slip: str | None = None) -> None:
    """Make the trial the next one again. Its attempt counts until another is recorded."""
    with writing():
        _replaceable(run, number, slip)
        walks.reopen(run, number, slip)


def keep(run: Run, number: int) -> None:
    """Leave a reopened trial with the attempt that it has."""
    if standing(run, number):
        walks.finish(run, [number])
