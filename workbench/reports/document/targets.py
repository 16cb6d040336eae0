"""Several runs side by side."""

from workbench.i18n import _
from workbench.reports.document.blocks import Block, Cell, Heading, Table, badge
from workbench.reports.report import Report


def side_by_side(report: Report) -> list[Block]:
    if len(report.runs) < 2:
        return []
    cards = report.scorecards
    titles = {name: row.title for card in cards for name, row in card.rows.items()}
    rows: list[list[Cell]] = [
        [title, *(badge(card.rows[name].status) if name in card.rows else "" for card in cards)]
        for name, title in titles.items()
    ]
    return [Heading(_("Targets side by side"), 1), Table([_("Row"), *(card.target.title for card in cards)], rows)]
