"""Wrong gold: correcting it, and grading the stored responses anew."""

from functools import partial
from pathlib import Path

from workbench.desks import finding, runs
from workbench.i18n import _
from workbench.model.run import Run
from workbench.ui.kit.dialogs import Confirm
from workbench.ui.kit.page import Page
from workbench.ui.routes import results_page


def regrade(page: Page, run: Run, suite: Path | None) -> None:
    from workbench.desks import regrading

    name = runs.unused_name(f"{run.name[:80]}-regraded")
    page.work(partial(regrading.regrade, run, suite, name), lambda new: page.open(results_page(new)))


def correct_gold(page: Page, run: Run) -> None:
    from workbench.ui.editor.entry import edit_cases

    suite = Path(run.setup.suite_path or "")
    saved = finding.last_saved(suite)

    def offer(edited: Path) -> None:
        if finding.last_saved(edited) != saved:
            text = _("Grade the stored answers against the corrected cases? This makes a new run, and keeps this one.")
            page.ask(Confirm(_("Regrade"), text, _("Regrade")), lambda _yes: regrade(page, run, edited))

    skill = Path(run.setup.skill_path) if run.setup.skill_path else None
    edit_cases(page, skill, suite, lambda edited: page.set_timer(0.1, partial(offer, edited)))
