"""What this machine remembers apart from runs: the user's choices, and the files that were exported."""

from pathlib import Path

from workbench.store.database import change, rows, value


def get(name: str) -> str | None:
    found: str | None = value("SELECT value FROM preferences WHERE name = ?", name)
    return found


def put(name: str, text: str) -> None:
    change("REPLACE INTO preferences (name, value) VALUES (?, ?)", name, text)


def note_export(path: Path) -> None:
    """Under both its names, where it lies behind a link."""
    change("REPLACE INTO exports (path) VALUES (?), (?)", str(path.absolute()), str(path.resolve()))


def exports() -> list[str]:
    return [path for (path,) in rows("SELECT path FROM exports")]
