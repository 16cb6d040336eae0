"""JSON: one run as itself, and several as the whole Report."""

import msgspec

from workbench.reports.report import Report


def write(report: Report) -> bytes:
    shown = report.runs[0] if len(report.runs) == 1 else report
    return msgspec.json.format(msgspec.json.encode(shown), indent=1) + b"\n"
