"""The system's clipboard. These calls may start a program, so they belong in a worker."""

from contextlib import suppress


def copy(text: str) -> bool:
    """True only if the text is known to be on the clipboard."""
    import pyperclip

    with suppress(pyperclip.PyperclipException, OSError, UnicodeError):
        pyperclip.copy(text)
        return (paste() or "").replace("\r\n", "\n").strip() == text.strip()
    return False


def paste() -> str | None:
    """None where there is no clipboard to reach, as over SSH."""
    import pyperclip

    with suppress(pyperclip.PyperclipException, OSError, UnicodeError):
        return pyperclip.paste()
    return None
