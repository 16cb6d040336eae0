"""Opening a suite in any dialect."""

from pathlib import Path

from workbench.files.data import read_data
from workbench.i18n import _
from workbench.model.suite import Suite
from workbench.suites.native import Draft, build_suite
from workbench.suites.shapes import problem_at


def read_suite(path: Path) -> Suite:
    suite = build_suite(Draft(read_data(path)), path)
    if not suite.cases:
        raise problem_at(path, _("it has no cases. Add one."))
    return suite
