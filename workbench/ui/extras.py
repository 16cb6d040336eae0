"""Home's More menu: all that a first run does not need."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.desks import people, runs
from workbench.i18n import _
from workbench.ui.kit.files import Picker
from workbench.ui.kit.page import Page
from workbench.ui.routes import results_page

if TYPE_CHECKING:
    from workbench.ui.home import HomePage


def entries(home: "HomePage") -> list[tuple[str, Callable[[], object]]]:
    def with_file(
        title: str, then: Callable[[Page, Path], None], folders: bool = False
    ) -> tuple[str, Callable[[], None]]:
        return f"{title}…", lambda: home.ask(Picker(title, folders=folders), partial(then, home))

    light = home.app.theme == "textual-light"
    archive = _("Hide archived runs") if home.showing_archive else _("Show archived runs")
    return [
        with_file(_("Check a skill's format"), _check_skill, folders=True),
        (_("Write or edit cases"), partial(_edit_cases, home)),
        with_file(_("See what a client's log shows"), _show_log),
        (_("Try the review demo"), partial(_review_demo, home)),
        with_file(_("Review a packet that was sent to you"), _open_packet),
        (_("Put runs side by side"), partial(_side_by_side, home)),
        with_file(_("Add a run that a colleague handed over"), _merge),
        with_file(_("Import a table of trial records"), _import_records),
        *[(archive, partial(_turn_archive, home))] * home.has_archive,
        (_("Dark colours") if light else _("Light colours"), partial(_set_colours, home, "dark" if light else "light")),
    ]


def _check_skill(page: Page, path: Path) -> None:
    from workbench.ui.inspecting import FormatPage

    page.open(FormatPage(path))


def _show_log(page: Page, path: Path) -> None:
    from workbench.ui.inspecting import LogPage

    page.open(LogPage(path))


def _edit_cases(page: Page) -> None:
    from workbench.ui.editor.entry import edit_cases

    edit_cases(page)


def _review_demo(page: Page) -> None:
    from workbench.desks import demo
    from workbench.ui.review.entry import open_review

    page.work(partial(demo.start, demo.REVIEW), partial(open_review, page))


def _open_packet(page: Page, path: Path) -> None:
    from workbench.ui.review.entry import open_packet

    open_packet(page, path)


def _side_by_side(page: Page) -> None:
    from workbench.ui.sharing.entry import side_by_side

    side_by_side(page)


def _merge(page: Page, path: Path) -> None:
    from workbench.ui.sharing.entry import merge

    merge(page, path)


def _import_records(page: Page, path: Path) -> None:
    from workbench.desks.importing import import_records

    page.work(lambda: import_records(path, runs.unused_name(path.stem)), lambda run: page.open(results_page(run)))


def _turn_archive(home: "HomePage") -> None:
    home.showing_archive = not home.showing_archive
    home.returned()


def _set_colours(page: Page, colours: str) -> None:
    people.prefer("colours", colours)
    page.app.theme = f"textual-{colours}"
