"""The export formats. Each is a module here with `write(report) -> bytes`, and a line in this table."""

from importlib import import_module

from workbench.i18n import N_
from workbench.model.value import Value
from workbench.reports.report import Report


class Format(Value, frozen=True):
    module: str
    suffix: str
    title: str


FORMATS = {
    "md": Format("markdown", ".md", N_("Markdown, for reading or a pull request")),
    "json": Format("data", ".json", N_("JSON, for scripts")),
}


def write(name: str, report: Report) -> bytes:
    data: bytes = import_module(f"{__name__}.{FORMATS[name].module}").write(report)
    return data
