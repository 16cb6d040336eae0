"""The small append-only facts. Each type has a table whose columns are its fields."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec

from workbench.model.facts import Decision, Exclusion, Fact, Look, Mark, Measure, Note
from workbench.model.run import Run
from workbench.store.database import insert, rows
from workbench.store.runs import as_json

TABLES: dict[type[Fact], str] = {
    Decision: "decisions",
    Mark: "marks",
    Note: "notes",
    Exclusion: "exclusions",
    Measure: "measures",
    Look: "looks",
}
JSON_COLUMNS = {"grade"}

F = TypeVar("F", bound=Fact)


def _columns(kind: type[Fact]) -> str:
    return ", ".join(f'"{field}"' for field in kind.__struct_fields__)


def add(run: Run, facts: Sequence[Fact]) -> None:
    """Store facts of one type."""
    if not facts:
        return
    kind = type(facts[0])
    fields = kind.__struct_fields__
    insert(
        TABLES[kind],
        f"run, {_columns(kind)}",
        (
            (run.key, *(as_json(getattr(fact, f)) if f in JSON_COLUMNS else getattr(fact, f) for f in fields))
            for fact in facts
        ),
    )


def of_run(run: Run, kind: type[F], **equal: object) -> list[F]:
    """In order of time, and only those whose fields are `equal` to the given values."""
    clause = "".join(f' AND "{field}" = ?' for field in equal)
    sql = f"SELECT {_columns(kind)} FROM {TABLES[kind]} WHERE run = ?{clause} ORDER BY time, id"
    fields = kind.__struct_fields__
    return [
        msgspec.convert(
            {f: msgspec.json.decode(v) if f in JSON_COLUMNS else v for f, v in zip(fields, row, strict=True)},
            kind,
            strict=False,
        )
        for row in rows(sql, run.key, *equal.values())
    ]
