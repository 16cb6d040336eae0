"""A run's More menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.desks import runs
from workbench.i18n import _
from workbench.model.run import Origin
from workbench.ui.kit.files import Picker
from workbench.ui.results.page import ResultsPage


def entries(page: ResultsPage) -> list[tuple[str, Callable[[], object]]]:
    from workbench.ui.sharing.entry import run_entries

    run, found = page.run, list[tuple[str, Callable[[], object]]]()
    if runs.waiting(run):
        found.append((_("Run the rest unattended…"), partial(_unattended, page)))
        found.append(
            (_("Record a batch of answers…"), lambda: page.ask(Picker(_("Choose a file")), partial(_batch, page)))
        )
    if run.setup.origin is not Origin.IMPORTED:
        suite = Path(run.setup.suite_path) if run.setup.suite_path else None
        picker = partial(Picker, _("The corrected cases"), suite)
        found.append((_("Regrade with corrected cases…"), lambda: page.ask(picker(), partial(_regrade, page))))
        found.append((_("Regrade with today's grader"), partial(_regrade, page, None)))
    return [*found, *run_entries(page, run)]


def _unattended(page: ResultsPage) -> None:
    from workbench.ui.unattended import run_unattended

    run_unattended(page, page.run)


def _batch(page: ResultsPage, path: Path) -> None:
    from workbench.desks.batches import record_batch

    page.work(partial(record_batch, page.run, path), lambda _numbers: page.returned())


def _regrade(page: ResultsPage, suite: Path | None) -> None:
    from workbench.desks.regrading import regrade

    name = runs.unused_name(f"{page.run.name[:80]}-regraded")
    page.work(partial(regrade, page.run, suite, name), lambda run: page.become(ResultsPage(run)))
