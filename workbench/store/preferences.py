"""What this machine remembers apart from runs: the user's choices, and the files that were exported."""

from pathlib import Path

from workbench.store.database import change, rows, value


def get(name: str) -> str | None:
    found: str | None = value("SELECT value FROM preferences WHERE name = ?", name)
    return found


def put(name: str, text: str) -> None:
    change("REPLACE INTO preferences (name, value) VALUES (?, ?)", name, text)


def note_export(path: Path) -> None:
    change("REPLACE INTO exports (path) VALUES (?)", str(path.absolute()))


def exports() -> list[str]:
    return [path for (path,) in rows("SELECT path FROM exports")]
