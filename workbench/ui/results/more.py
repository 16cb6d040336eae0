"""A run's More menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbench.desks import runs
from workbench.i18n import _
from workbench.model.run import Origin
from workbench.ui.kit.files import Picker
from workbench.ui.results.page import ResultsPage
from workbench.ui.results.regrading import offer_regrade, regrade


def entries(page: ResultsPage) -> list[tuple[str, Callable[[], object]]]:
    from workbench.ui.sharing.entry import run_entries, side_by_side

    run, found = page.run, list[tuple[str, Callable[[], object]]]()
    if runs.waiting(run):
        found.append((_("Run the rest unattended…"), partial(_unattended, page)))
        found.append(
            (
                _("Record a batch of answers…"),
                lambda: page.ask(Picker(_("JSON Lines, each with a case and its response")), partial(_batch, page)),
            )
        )
    suite = Path(run.setup.suite_path) if run.setup.suite_path else None
    if suite and run.setup.origin is Origin.GRADED:
        found.append((_("Test the same in another client"), partial(_again, page, suite)))
    found.append((_("Put runs side by side"), partial(side_by_side, page)))
    if run.setup.origin is not Origin.IMPORTED:
        picker = partial(Picker, _("The corrected cases"), suite)
        found.append((_("Regrade with corrected cases…"), lambda: page.ask(picker(), partial(regrade, page, run))))
        found.append((_("Regrade with today's grader"), partial(offer_regrade, page, run, None)))
    return [*found, *run_entries(page, run)]


def _again(page: ResultsPage, suite: Path) -> None:
    from workbench.ui.new_run.page import NewRunPage

    skill = page.run.setup.skill_path
    page.become(NewRunPage(Path(skill) if skill else None, suite, page.run))


def _unattended(page: ResultsPage) -> None:
    from workbench.ui.unattended import run_unattended

    run_unattended(page, page.run)


def _batch(page: ResultsPage, path: Path) -> None:
    from workbench.desks.batches import record_batch

    page.work(partial(record_batch, page.run, path), lambda _numbers: page.returned())
