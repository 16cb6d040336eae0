"""The language of everything that people read."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "ja": "日本語", "zh-TW": "繁體中文"}

_default = "en"
_override: ContextVar[str | None] = ContextVar("language", default=None)


def use(code: str) -> None:
    """Set the language of the whole program."""
    global _default
    _default = code


@contextmanager
def speaking(code: str | None) -> Iterator[None]:
    """Use another language for one piece of work, without touching other threads."""
    token = _override.set(code)
    try:
        yield
    finally:
        _override.reset(token)


def language() -> str:
    return _override.get() or _default


def from_locale(name: str) -> str:
    """The offered language for a locale name such as ja_JP.UTF-8 or zh-Hant."""
    name = name.lower().replace("-", "_")
    if name.startswith("ja"):
        return "ja"
    traditional = ("zh_tw", "zh_hk", "zh_mo", "zh_hant", "chinese (traditional)")
    return "zh-TW" if name.startswith(traditional) else "en"


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("workbench", Path(__file__).parent, [code.replace("-", "_")], fallback=True)


def _(message: str) -> str:
    return _catalogue(language()).gettext(message) if message else message


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue(language()).ngettext(one, many, count)


def N_(message: str) -> str:
    """Mark a constant for extraction. Translate it with `_` where it is shown."""
    return message
