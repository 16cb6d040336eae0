"""The walk through a run, one trial at a time. Nothing here holds gold, a case's id or a condition."""

from enum import StrEnum
from pathlib import Path

from workbench.desks import folders
from workbench.desks.folders import Handover
from workbench.desks.staging import Staging
from workbench.i18n import _
from workbench.model.run import Run
from workbench.model.value import Value
from workbench.store import frozen, walks


class Box(StrEnum):
    RESPONSE = "response"
    LOG = "log"


class Turn(Value, frozen=True):
    """A trial as the evaluator sees it."""

    number: int
    total: int
    done: int
    prompt: str
    folder: str
    handover: Handover | None
    restart: bool
    """The skills on disk may differ from those that a running client has seen."""
    drafts: dict[str, bytes]


def next_turn(run: Run, *, afresh: bool = False) -> Turn | None:
    """Lay the working folder for the next trial, or return None when all are recorded."""
    number = walks.first_waiting(run)
    if number is None or (trial := frozen.trial(run, number)) is None:
        return None
    staging, case = Staging(run), frozen.case(run, trial.case)
    handover = folders.lay(staging, trial, case, afresh=afresh)
    return Turn(
        number=number,
        total=run.trials,
        done=run.trials - walks.of_run(run).waiting,
        prompt=staging.prompt(trial, case).text,
        folder=folders.working_folder(run),
        handover=handover,
        # At every trial alike: asking only when the skills change would tell the evaluator the condition.
        restart=len(run.conditions) > 1 and run.laid_by_product,
        drafts=walks.drafts(run, number),
    )


def handover_steps(turn: Turn) -> list[str]:
    """What the evaluator must put in place for this trial, where the product cannot."""
    if (handover := turn.handover) is None:
        return []
    steps = []
    if handover.changed and not handover.archives:
        steps.append(_("First remove the skill from the client."))
    elif handover.changed:
        text = _("First remove the skill from the client, and install this in its place: {path}")
        one = len(handover.archives) == 1
        steps.append(text.format(path=Path(handover.folder, handover.archives[0] if one else "*.zip")))
    if handover.fixtures:
        text = _("Give the client these files from {folder}: {files}")
        steps.append(text.format(folder=handover.folder, files=", ".join(handover.fixtures)))
    return steps


def still_stands(run: Run, turn: Turn) -> bool:
    """False once another window has recorded the trial, or emptied its folder by opening another run."""
    return walks.of_run(run).laid == turn.number


def is_waiting(run: Run, turn: Turn) -> bool:
    return bool(walks.waiting(run, turn.number))


def keep_draft(run: Run, number: int, box: Box, content: bytes) -> None:
    walks.keep_draft(run, number, box.value, content)


def skip(run: Run, number: int) -> None:
    walks.send_to_back(run, number)


def needs_briefing(run: Run) -> bool:
    return not walks.of_run(run).briefed


def briefed(run: Run) -> None:
    walks.update(run, briefed=True)
