"""A model as one more reviewer: the user's own command gets each blind item, and replies with scores."""

import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from threading import Event

from workbench.desks.review.assignments import Assignment
from workbench.i18n import _
from workbench.model.limits import MB
from workbench.model.problem import Problem
from workbench.model.review import Role, Scoring
from workbench.model.run import Run
from workbench.model.value import Value
from workbench.reports.review_request import read_reply, request_bytes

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
    words, stop = split_command(command), stop or Event()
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


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise Problem(_("A quote in the command is not closed. Correct it.")) from None
    if not words or not (program := shutil.which(os.path.expanduser(words[0]))):
        raise Problem(_('There is no program "{name}". Check the command.').format(name="".join(words[:1])))
    return [program, *words[1:]]


def _call(words: Sequence[str], request: bytes, seconds: float, stop: Event) -> tuple[str, str]:
    """The reply, and why it cannot be used, if so. Files stand in for pipes, which a command could leave full."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(request)
        given.seek(0)
        try:
            process = subprocess.Popen(words, stdin=given, stdout=out, stderr=errors, start_new_session=True)
        except OSError as error:
            message = _("{path} cannot be started ({cause}). Check the command.")
            raise Problem(message.format(path=words[0], cause=error.strerror)) from None

        def too_long() -> bool:
            return max(os.fstat(file.fileno()).st_size for file in (out, errors)) > _REPLY_BYTES

        deadline = time.monotonic() + seconds
        try:
            while process.poll() is None and time.monotonic() < deadline and not too_long() and not stop.wait(0.02):
                pass
        finally:
            status = process.poll()
            if status is None:
                _end(process)
        if too_long():
            return "", _("The reply was longer than {limit} MB.").format(limit=_REPLY_BYTES // MB)
        if status is None:
            return "", _("The command took more than {seconds:g} seconds.").format(seconds=seconds)
        out.seek(0)
        errors.seek(0)
        if status:
            said = " ".join(errors.read().decode(errors="replace").split())[-200:]
            return "", _("The command ended with status {status}. {said}").format(status=status, said=said)
        return out.read().decode(errors="replace"), ""


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it started, where the platform has process groups."""
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
    process.wait()
