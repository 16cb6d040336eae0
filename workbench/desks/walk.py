"""The walk through a run, one trial at a time. Nothing here holds gold, a case's id or a condition."""

import os
import re
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from workbench.clients.profile import Client
from workbench.clients.registry import client
from workbench.desks import folders
from workbench.desks.folders import Handover
from workbench.desks.staging import Staging
from workbench.files.places import export_folder, typed_path
from workbench.files.text import decode, read_bytes, write_whole
from workbench.i18n import _
from workbench.model import limits
from workbench.model.problem import Problem
from workbench.model.run import Origin, Run
from workbench.model.value import Value
from workbench.store import frozen, walks

_BREAKDOWN = re.compile(
    rb"(usage|rate|session|weekly) limit|API Error|too many requests|network error|connection (error|failed|lost)"
    rb"|stream disconnected|overloaded|please (log|sign) ?in|something went wrong",
    re.IGNORECASE,
)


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
        paste_step=_paste_step(staging.client, prompt),
    )


def _paste_step(profile: Client, prompt: str) -> str | None:
    folding = profile.folding
    call = re.match(rf"{re.escape(profile.call)}[\w:-]+(?=\s)", prompt)
    return _(folding.step).format(call=call[0]) if folding and call and folding.folds(prompt) else None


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
    return steps + pasting


def still_stands(run: Run, turn: Turn) -> bool:
    """False once another window has recorded the trial, or emptied its folder by opening another run."""
    return walks.of_run(run).laid == turn.number


def keep_draft(run: Run, number: int, box: Box, content: bytes) -> None:
    walks.keep_draft(run, number, box.value, content)


def skip(run: Run, number: int) -> None:
    walks.send_to_back(run, number)


def needs_briefing(run: Run) -> bool:
    return not walks.of_run(run).briefed


def briefed(run: Run) -> None:
    walks.update(run, briefed=True)


def draft_from_file(run: Run, number: int, box: Box, path: Path) -> bytes:
    data = read_bytes(path, limits.LOG_BYTES)
    content = data if box is Box.LOG else decode(data).encode()
    keep_draft(run, number, box, content)
    return content


def dropped_log(text: str) -> Path | None:
    """The file, where a paste is a client's log file that was dropped on the window."""
    if len(text) > 4096 or ".jsonl" not in text:
        return None
    path = Path(typed_path(text))
    return path if path.is_absolute() and path.suffix == ".jsonl" and os.path.isfile(path) else None


def box_for(text: str, box: Box, held: bytes, prompt: str) -> Box:
    """A second paste replaces what the answer box holds, unless it is plainly the log that goes with an answer."""
    if box is Box.LOG or not held or max(len(text), len(held)) > limits.MB:
        return box
    from workbench.clients.reading import observe
    from workbench.grading.prompts import is_pasted_back

    with suppress(Problem):
        answer = held.decode()
        has_answer = observe(answer, None, "other").source == "paste" and not is_pasted_back(prompt, answer)
        return Box.LOG if has_answer and observe(None, text, "other").has_log else box
    return box


def looks_like_a_breakdown(response: bytes) -> bool:
    """Is this perhaps the client's own complaint, which says nothing about the skill?"""
    return len(response) < 400 and not response.lstrip().startswith((b"{", b"[")) and bool(_BREAKDOWN.search(response))


def prompt_file(turn: Turn) -> Path:
    """Save the prompt for a terminal that cannot reach the clipboard."""
    path = export_folder() / "prompt.txt"
    write_whole(path, turn.prompt.encode())
    return path
