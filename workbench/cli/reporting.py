"""`report`."""

from pathlib import Path

import click

from workbench import i18n
from workbench.cli.common import FILE, say
from workbench.desks import runs, sharing
from workbench.i18n import _
from workbench.reports import formats


@click.command("report")
@click.argument("names", metavar="RUN...", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(list(formats.FORMATS)), default="md")
@click.option("-o", "output", type=FILE, help="Save to this file.")
@click.option("--with-gold", is_flag=True, help="Include the gold and the responses.")
@click.option("--lang", type=click.Choice(list(i18n.LANGUAGES), case_sensitive=False))
def report_command(names: tuple[str, ...], form: str, output: Path | None, with_gold: bool, lang: str | None) -> None:
    """Write the report of one run, or of several side by side."""
    found = [runs.find(name) for name in dict.fromkeys(names)]
    with i18n.speaking(lang):
        data = formats.write(form, sharing.report(found, with_gold=with_gold))
    if output:
        sharing.save(output, data)
        say(_("Saved {path}").format(path=output))
    else:
        click.echo(data, nl=False)
