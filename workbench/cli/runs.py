"""`runs`."""

import click

from workbench.cli.common import json_option, say, say_json
from workbench.desks import runs


@click.command("runs")
@click.option("--archived", is_flag=True, help="List the archived runs.")
@json_option
def runs_command(archived: bool, as_json: bool) -> None:
    """List the runs with their progress, the newest first."""
    listed = [run for run in runs.listed() if run.archived == archived]
    if as_json:
        say_json(listed)
        return
    for run in listed:
        say(f"{run.name}\t{run.target.client}\t{run.trials - run.waiting}/{run.trials}\t{run.time[:10]}")
