"""Renaming, archiving and deleting a run."""

from pathlib import Path

from workbench.desks.runs import check_new_name
from workbench.i18n import _
from workbench.model.run import Run
from workbench.skills import workspace
from workbench.store import housekeeping, walks
from workbench.store.database import writing


def rename(run: Run, name: str) -> None:
    if (name := name.strip()) != run.name:
        with writing():
            housekeeping.rename(run, check_new_name(name))


def is_archived(run: Run) -> bool:
    return housekeeping.is_archived(run)


def archive(run: Run, *, archived: bool) -> str:
    """Return what to tell the user."""
    housekeeping.set_archived(run, archived)
    text = _('"{name}" is archived. Nothing in it is lost.') if archived else _('"{name}" is back in the list.')
    return text.format(name=run.name)


def deletion_warning(run: Run) -> str:
    return _(
        'Delete "{name}" with all its responses, logs, scores and its working folder? This cannot be undone.'
    ).format(name=run.name)


def delete(run: Run) -> None:
    """The folder goes first: if it cannot, the run is still there to try again with."""
    if folder := walks.of_run(run).folder:
        workspace.discard(Path(folder))
    housekeeping.delete(run)
