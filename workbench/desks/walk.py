"""The walk through a run, one trial at a time. Nothing here holds gold, a case's id or a condition."""

from pathlib import Path

from workbench.clients.registry import client
from workbench.desks import folders
from workbench.desks.folders import Handover
from workbench.desks.prompts import paste_step
from workbench.desks.staging import Staging
from workbench.files.places import export_folder
from workbench.files.text import write_whole
from workbench.i18n import _
from workbench.model.run import Origin, Run
from workbench.model.value import Value
from workbench.store import frozen, walks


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
    paste_step: str | None
    """What more it takes to paste this prompt, where the client would not act on the call that it opens with."""


def next_turn(run: Run, *, afresh: bool = False) -> Turn | None:
    """Lay the working folder for the next trial, or return None when all are recorded."""
    number = walks.first_waiting(run)
    if number is None or (trial := frozen.trial(run, number)) is None:
        return None
    staging, case = Staging(run), frozen.case(run, trial.case)
    handover = folders.lay(staging, trial, case, afresh=afresh)
    prompt = staging.prompt(trial, case).text
    return Turn(
        number=number,
        total=run.trials,
        done=run.trials - walks.of_run(run).waiting,
        prompt=prompt,
        folder=folders.working_folder(run),
        handover=handover,
        # At every trial alike: asking only when the skills change would tell the evaluator the condition.
        restart=len(run.conditions) > 1 and run.laid_by_product,
        drafts=walks.drafts(run, number),
        paste_step=paste_step(staging.client, prompt),
    )


def next_turn_anew(run: Run) -> Turn | None:
    """Reset the folder, but remember what an agent did in it for this trial: asking again is no second chance."""
    if trial := frozen.trial(run, walks.first_waiting(run) or 0):
        folders.remember_changes(Staging(run), trial, frozen.case(run, trial.case))
    return next_turn(run, afresh=True)


def fresh_step(run: Run, turn: Turn) -> str:
    """How to get a fresh session for this trial."""
    if run.setup.origin is Origin.DEMO:
        return _("In a real run, you start a fresh session in your AI client.")
    profile = client(run.target.client)
    step = _("Quit the client and start it again in the same folder.") if turn.restart else _(profile.fresh)
    return _("In {client}: {step}").format(client=profile.title, step=step) if profile.command else step


def handover_steps(turn: Turn) -> list[str]:
    """What the evaluator must put in place for this trial, or mind, where the product cannot."""
    pasting = [turn.paste_step] if turn.paste_step else []
    if (handover := turn.handover) is None:
        return pasting
    steps, path = [], Path(handover.folder, handover.archives[0] if len(handover.archives) == 1 else "*.zip")
    if handover.changed and not handover.archives:
        steps.append(_("First remove the skill from the client."))
    elif handover.changed:
        text = _("First remove the skill from the client, and install this in its place: {path}")
        steps.append(text.format(path=path))
    elif handover.varies:
        still = (
            _("This must still be installed: {path}") if handover.archives else _("The skill must still be removed.")
        )
        steps.append(still.format(path=path))
    if handover.fixtures:
        text = _("Give the client these files from {folder}: {files}")
        steps.append(text.format(folder=handover.folder, files=", ".join(handover.fixtures)))
    return steps + pasting


def still_stands(run: Run, turn: Turn) -> bool:
    """False once another window has recorded the trial, or emptied its folder by opening another run."""
    return walks.of_run(run).laid == turn.number


def skip(run: Run, number: int) -> None:
    walks.send_to_back(run, number)


def needs_briefing(run: Run) -> bool:
    return not walks.of_run(run).briefed


def briefed(run: Run) -> None:
    walks.update(run, briefed=True)


def prompt_file(turn: Turn) -> Path:
    """Save the prompt for a terminal that cannot reach the clipboard."""
    path = export_folder() / "prompt.txt"
    write_whole(path, turn.prompt.encode())
    return path
