"""`check` and `cases`."""

from pathlib import Path

import click

from workbench.cli.common import FILE, json_option, say, say_json
from workbench.clients.registry import CLIENT_IDS
from workbench.desks import inputs
from workbench.i18n import _
from workbench.model.skill import Severity
from workbench.model.status import Status


@click.command("check")
@click.argument("skill", type=FILE)
@click.option("--client", type=click.Choice(CLIENT_IDS), help="Check for this client too.")
@json_option
def check_command(skill: Path, client: str | None, as_json: bool) -> None:
    """Check the format of a skill: a folder, its SKILL.md or a ZIP."""
    status, findings = inputs.check(skill, client)
    if as_json:
        problems = [{"severity": f.severity, "message": f.message, "file": f.file, "line": f.line} for f in findings]
        say_json({"status": status, "problems": problems})
    else:
        for finding in findings:
            kind = _("error") if finding.severity is Severity.ERROR else _("warning")
            say(f"{finding.file}{f':{finding.line}' if finding.line else ''}: {kind}: {finding.message}")
        say(f"{_('format')} {status.word}")
    raise click.exceptions.Exit(int(status is Status.FAIL))


@click.command("cases")
@click.argument("suite", type=FILE)
@click.option("-o", "output", type=FILE, help="Convert the suite to this YAML file, gold included.")
@json_option
def cases_command(suite: Path, output: Path | None, as_json: bool) -> None:
    """Show how a suite was understood, without its gold."""
    understood = inputs.understand(suite)
    if output:
        inputs.convert(suite, output)
    if as_json:
        cases = [{"id": name, "prompt": prompt} for name, prompt in understood.prompts.items()]
        say_json({"cases": cases, "warnings": understood.warnings})
        return
    if output:
        say(_("Saved {path}").format(path=output))
    else:
        say("\n".join(f"{name}: {' '.join(prompt.split())[:200]}" for name, prompt in understood.prompts.items()))
    for warning in understood.warnings:
        say(f"{_('warning')}: {warning}", err=True)
