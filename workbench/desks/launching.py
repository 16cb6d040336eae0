"""Opening the installed client in this terminal, in the trial's folder and with its prompt."""

import os
import shutil

from workbench.clients.registry import client
from workbench.desks.walk import Turn
from workbench.i18n import _
from workbench.model.problem import Problem
from workbench.model.run import Run


def can_launch(run: Run, turn: Turn) -> bool:
    command = client(run.target.client).command
    return command is not None and os.path.isdir(turn.folder) and shutil.which(command) is not None


def launch(run: Run, turn: Turn) -> None:
    """Return when the evaluator quits the client. A prompt that cannot be passed safely is left for them to paste."""
    from workbench.clients.program import program
    from workbench.sessions import commands, processes

    profile, found = client(run.target.client), program(run.target.client)
    command = commands.located((profile.command or "",))
    if found and commands.can_pass(command, turn.prompt):
        # A lone word, such as "update", would be taken for one of the client's subcommands.
        command += commands.with_prompt(found.opening, turn.prompt if " " in turn.prompt else f"{turn.prompt} ")
    status = processes.run_in_terminal(command, turn.folder, commands.environment(found, turn.folder))
    if 0 < status < 128:
        message = _("{client} ended with an error ({status}). Start it in a second terminal window to see why.")
        raise Problem(message.format(client=_(profile.title), status=status))
