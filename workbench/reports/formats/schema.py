"""The JSON Schema of the JSON report. `python -m workbench.reports.formats.schema` prints it."""

import json
from typing import Any

import msgspec

from workbench.reports.formats.data import OneRun, SeveralRuns


def json_schema() -> dict[str, Any]:
    shapes, parts = msgspec.json.schema_components([OneRun, SeveralRuns])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Skill Workbench report",
        "oneOf": list(shapes),
        "$defs": parts,
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
