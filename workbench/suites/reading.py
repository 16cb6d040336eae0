"""Opening a suite in any dialect."""

import gc
from importlib import import_module
from pathlib import Path

from workbench.files.data import read_data
from workbench.i18n import _
from workbench.model.suite import Suite
from workbench.suites.dialects.recognition import dialect_of
from workbench.suites.native import Draft, build_suite
from workbench.suites.shapes import Fault, problem_at

SHEET_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
SUITE_SUFFIXES = (".yaml", ".yml", ".json", ".jsonl", *SHEET_SUFFIXES)


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES


def read_suite(path: Path) -> Suite:
    # Reading makes many objects and no cycles, so the collector would only spend time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        suite = build_suite(_draft(path), path)
    except Fault as fault:
        raise problem_at(path, fault) from None
    finally:
        if collecting:
            gc.enable()
    if not suite.cases:
        raise problem_at(path, _("it has no cases. Add one."))
    return suite


def _draft(path: Path) -> Draft:
    if is_sheet(path):
        from workbench.suites.dialects import spreadsheet  # late, like every dialect

        return spreadsheet.convert(path)
    data = read_data(path)
    if (dialect := dialect_of(data)) is None:
        return Draft(data)
    draft: Draft = import_module(f"workbench.suites.dialects.{dialect}").convert(data, path)
    return draft
