"""The ways into sharing from the rest of the app."""

from collections.abc import Callable

from workbench.model.run import Run
from workbench.ui.kit.page import Page


def export(page: Page, runs: list[Run]) -> None:
    from workbench.ui.sharing.export import ExportPage

    page.open(ExportPage(runs))


def run_entries(page: Page, run: Run) -> list[tuple[str, Callable[[], object]]]:
    return []
