"""Recording that someone saw results by condition before the end."""

from msgspec.structs import replace

from workbench.desks.people import stamp
from workbench.model.facts import Look
from workbench.model.run import Run
from workbench.reports import policy
from workbench.reports.record import Record
from workbench.store import facts


def note_look(record: Record) -> Record:
    """Call before showing results by condition."""
    return replace(record, looks=add_look(record.run)) if policy.is_early_look(record) else record


def add_look(run: Run) -> list[Look]:
    """One a day is recorded for each person. Returns all the run's looks."""
    looks, look = facts.of_run(run, Look), Look(*stamp())
    if any((seen.author, seen.time[:10]) == (look.author, look.time[:10]) for seen in looks):
        return looks
    facts.add(run, [look])
    return [*looks, look]
