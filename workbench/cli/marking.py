"""`mark`."""

import click

from workbench.cli.common import say
from workbench.desks import runs, scorecards
from workbench.i18n import _
from workbench.model.status import Status


@click.command("mark")
@click.argument("run")
@click.argument("row")
@click.argument("status", type=click.Choice([*map(str, Status)], case_sensitive=False), metavar="STATUS")
@click.option("--note", default="", help="Needed where the mark contradicts the evidence.")
def mark_command(run: str, row: str, status: str, note: str) -> None:
    """Mark a scorecard row PASS, FAIL, BLOCKED, unverified or N/A."""
    scorecards.mark(runs.find(run), row, Status(status), note)
    say(_("Saved."))
