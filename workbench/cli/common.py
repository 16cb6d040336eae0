"""What the commands share."""

from pathlib import Path

import click
import msgspec

from workbench.model.plain import visible

FILE = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def say(text: str, *, err: bool = False) -> None:
    click.echo(visible(text), err=err)


def say_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))
