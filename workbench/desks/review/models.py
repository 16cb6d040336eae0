"""A model as one more reviewer: the user's own command gets each blind item, and replies with scores."""

import os
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from threading import Event

from workbench.desks.review.assignments import Assignment
from workbench.i18n import _
from workbench.model.limits import MB
from workbench.model.review import Role, Scoring
from workbench.model.run import Run
from workbench.model.value import Value
from workbench.reports.review_request import read_reply, request_bytes
from workbench.sessions.commands import Command, typed
from workbench.sessions.processes import Cut, run_unseen

SECONDS = 120
_REPLY_BYTES = MB
_FAILURES_IN_A_ROW = 3


class Tally(Value, frozen=True):
    items: int
    scored: int
    failed: int
    cause: str = ""
    """Why the latest failure gave no score."""

    @property
    def text(self) -> str:
        text = _("Model-labelled: {scored} of {items} answers.").format(scored=self.scored, items=self.items)
        failed = _("Replies that gave no score: {count}.").format(count=self.failed)
        return f"{text} {failed} {self.cause}" if self.failed else text


def ask_model(
    run: Run,
    command: str,
    name: str = "",
    seconds: float = SECONDS,
    stop: Event | None = None,
    tell: Callable[[Tally], object] = lambda tally: None,
) -> Tally:
    """Score what this model has not scored yet. Each reply is stored as it comes."""
    words, stop = typed(command), stop or Event()
    # Two models often share a program, and the rest of a command may hold a key.
    unnamed = f"{Path(words[0]).stem[:50]}-{sha256(repr(words[1:]).encode()).hexdigest()[:4]}"
    work = Assignment(run, name.strip() or unnamed, Role.MODEL)
    due = [item for item, asked in work.questions.items() if not work.scorings.get(item, Scoring()).settles(asked)]
    tally, in_a_row = Tally(len(work.questions), len(work.questions) - len(due), 0), 0
    work.enrol()
    for each in due:
        tell(tally)
        item = work.item(each)
        reply, cause = _call(words, request_bytes(item), seconds, stop)
        if stop.is_set():
            break
        scoring = None if cause else read_reply(reply, item.questions)
        work.keep(each, scoring or Scoring())
        if scoring:
            tally, in_a_row = Tally(tally.items, tally.scored + 1, tally.failed, tally.cause), 0
            continue
        cause = cause or _("The reply was not one JSON object with a score for every question.")
        tally, in_a_row = Tally(tally.items, tally.scored, tally.failed + 1, cause), in_a_row + 1
        # A command that is wrong would otherwise use up the time limit, or credits, on every answer.
        if in_a_row >= _FAILURES_IN_A_ROW and not tally.scored:
            break
    return tally


def _call(words: Command, request: bytes, seconds: float, stop: Event) -> tuple[str, str]:
    """The reply, and why it cannot be used, if so."""
    ended = run_unseen(words, request.decode(), os.getcwd(), dict(os.environ), seconds, stop, lambda: None)
    if ended.cut is Cut.TIME:
        return "", _("The command took more than {seconds:g} seconds.").format(seconds=seconds)
    if ended.cut is Cut.SIZE or len(ended.output) > _REPLY_BYTES:
        return "", _("The reply was longer than {limit} MB.").format(limit=_REPLY_BYTES // MB)
    if ended.status:
        said = " ".join(ended.errors.split())[-200:]
        return "", _("The command ended with status {status}. {said}").format(status=ended.status, said=said)
    return ended.output.decode(errors="replace"), ""
