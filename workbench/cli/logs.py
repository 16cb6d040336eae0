"""`log`."""

from pathlib import Path

import click

from workbench.cli.common import FILE, json_option, say, say_json
from workbench.desks import logs
from workbench.model.evidence import Evidence


@click.command("log")
@click.argument("file", type=FILE)
@json_option
def log_command(file: Path, as_json: bool) -> None:
    """Show what a client's log, export or copied screen establishes."""
    evidence = logs.read(file)
    if as_json:
        say_json(_facts(evidence))
        return
    lines = [
        logs.origin(evidence),
        *(f"> {prompt}" for prompt in evidence.prompts or ()),
        *(f"{status.symbol} {text}" for status, text in logs.timeline(evidence)),
        evidence.response,
        logs.gaps(evidence),
    ]
    say("\n".join(filter(None, lines)))


def _facts(evidence: Evidence) -> dict[str, object]:
    reads, tools = evidence.reads, evidence.tools
    return {
        "source": evidence.source,
        "client": evidence.client,
        "client_version": evidence.client_version,
        "model": evidence.models[0] if evidence.models else None,
        "prompts": evidence.prompts,
        "response": evidence.response,
        "skills_loaded": evidence.skills_loaded,
        "reads": None if reads is None else [{"path": read.path, "ok": read.ok} for read in reads],
        "tools": None if tools is None else [{"name": call.name, "status": call.status} for call in tools],
        "writes": None if tools is None else [path for call in tools for path in call.writes],
        "input_tokens": evidence.input_tokens,
        "output_tokens": evidence.output_tokens,
        "seconds": evidence.seconds,
        "complete": sorted(evidence.whole),
    }
