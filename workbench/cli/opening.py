"""Opening the app."""

import sys

import click

from workbench.desks import runs
from workbench.i18n import _
from workbench.model.problem import Problem
from workbench.model.run import Run


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Problem(_('The app needs a terminal. Start it in one, or see "workbench --help" for the commands.'))


def open_app(run: Run | None = None) -> None:
    need_terminal()
    from workbench.ui.launch import launch

    sys.exit(launch(run))


@click.command("open")
@click.argument("run")
def open_command(run: str) -> None:
    """Open the app at a run's next trial."""
    open_app(runs.find(run))
