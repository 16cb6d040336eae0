"""How clients, models, skills and working folders show up in an answer."""

import re
from collections.abc import Iterable

from workbench.model.value import Value

_START, _END = r"(?<![A-Za-z0-9])", r"(?![A-Za-z0-9])"
"""Not \\b, which finds no edge beside Japanese or Chinese."""
_VERSION = r"v?\d{1,8}(?:\.\d{1,8}){0,3}[a-z]?"
_TIER = r"(?:code|cli|chat|opus|sonnet|haiku|pro|flash|lite|mini|nano|max|turbo|codex|preview|latest)"
_NUMBERED = rf"(?:-| (?=v?\d+\.\d|\d {_TIER}{_END})|(?<=opus|nnet|aiku| gpt) ){_VERSION}"
"""A lone number after a space may be prose: "ask Copilot 3 times"."""
_EDITION = rf"(?:(?:[ -]{_TIER}|{_NUMBERED}){_END}){{0,6}}"
_PRODUCTS = (
    # Claude Monet is a painter, and a sonnet or a haiku is a poem unless a version follows.
    rf"(?:claude(?! (?!{_TIER}{_END})(?-i:[A-Z][a-z]))|anthropic|chatgpt|openai|codex|(?:github )?copilot|gemini"
    rf"|opencode|deepseek|gpt(?=[ -]?\d)(?:\d\w?)?|(?:opus|sonnet|haiku)(?=[ -]\d\.\d|-\d)){_END}{_EDITION}"
)
_CURSOR = r"(?-i:(?<=[a-z,] )Cursor|Cursor(?= (?:AI|IDE|[Aa]gent)))" + _END
_STEP = r"[^\s/\\`'\"<>()\[\]|*,;。、，（）「」]{1,200}"
_INSTALLED = (
    r"(?<![\w.~/\\:-])(?:[A-Za-z]:|~)?[/\\]{0,2}(?:[\w.~-]{1,200}[/\\]{1,2}){0,30}?"
    rf"\.?(?:claude|agents|codex|github|gemini|opencode|cursor|copilot)[/\\]{{1,2}}skills(?:[/\\]{{1,2}}{_STEP}){{0,30}}"
    r"(?<![.:!?])"
)
_NO_MODEL = {"auto", "default", "unknown", "none", "latest", "fast", "thinking", "pro", "model"}
_SKILL_WORD = r"(?=[`*\"'”」]{0,2} ?(?:skill|スキル|技能))"
_DECORATIONS = re.compile(
    r"^ {0,4}[✻✽✶✳✢] \w+(?:…| for \d).*\n?|^─+ Worked for \d.*\n?|^ {0,4}(?:⏺\ufe0f?|⎿)[ \xa0]+"
    r"|:contentReference\[oaicite:\d+\]\{index=\d+\}|\ue200cite[^\ue200\ue201\n]{0,200}\ue201|【[^【】†\n]{1,200}†[^】\n]{1,50}】",
    re.M,
)


class Author(Value, frozen=True):
    """What is known of who wrote a run's answers."""

    client: str = ""
    labels: tuple[str, ...] = ()
    """Models, versions, markers: names that are hidden wherever they stand."""
    skills: tuple[str, ...] = ()
    skill_files: tuple[str, ...] = ()
    folders: tuple[str, ...] = ()
    prose: str = ""
    """The tasks and the skill's own text. A one-word name that they use as a word is hidden only as a name."""


def pattern(author: Author, added: Iterable[str]) -> re.Pattern[str]:
    """The group `topic` holds what a task may well be about."""
    labels = [label for label in author.labels if len(label) > 1 and label.casefold() not in _NO_MODEL]
    # A model may go by a plain word, such as haiku.
    words = [_spelt(label) + _EDITION for label in _longest_first(labels) if label.isalpha()]
    names = [_spelt(term) for term in _longest_first(added)]
    names += [_spelt(label) + _EDITION for label in _longest_first(labels) if not label.isalpha()]
    names += [_skill(name, author.prose) for name in _longest_first(author.skills)]
    files = [_path(file) for file in _longest_first(["SKILL.md", *(f for f in author.skill_files if "/" in f)])]
    topics = [*files, _PRODUCTS, *words, *[_CURSOR] * (author.client == "cursor")]
    folders = [_path(folder) for folder in _longest_first(author.folders) if len(re.findall(r"[/\\].", folder)) > 1]
    paths = [_INSTALLED, *(rf"{folder}(?:[/\\]{{1,2}}\.\w+[/\\]{{1,2}}skills\S*\w)?" for folder in folders)]
    known, topic = "|".join([*paths, *names]), "|".join(topics)
    return re.compile(rf"(?=\S)(?:{_START}|{_END})(?:{known}|(?P<topic>{topic}))", re.I)


def undecorated(text: str) -> str:
    """Without the marks that a client's screen or copy button adds. A list's own bullets stay."""
    text = _DECORATIONS.sub("", text)
    if text.startswith(("● ", "✦ ")) and f"\n{text[0]} " not in text:
        return text[2:].replace("\n  ", "\n")
    return text


def _longest_first(texts: Iterable[str]) -> list[str]:
    return sorted({text.strip() for text in texts} - {""}, key=lambda text: (-len(text), text))


def _spelt(name: str, joint: str = r"[\s_-]{1,9}") -> str:
    parts = re.split(r"(?<=\w)[\s_-]+(?=\w)", name)
    return joint.join(map(re.escape, parts)) + (_END if re.match("[A-Za-z0-9]", name[-1]) else "")


def _path(path: str) -> str:
    return r"[/\\]{1,2}".join(map(re.escape, re.split(r"[/\\]", path.rstrip("/\\")))) + _END


def _skill(name: str, prose: str) -> str:
    """Spellings that are also plain words, such as pdf or code review, count only where they name a skill."""
    loose, exact = _spelt(name), _spelt(name, r"[_‐‑-]\n? {0,8}")
    as_name = (
        rf"(?<![\w/.])[/$]{exact}(?![/.]\w)|{loose}{_SKILL_WORD}|(?:(?<=skill )|(?<=skill.[`\"'])|(?<=skill\()){exact}"
    )
    is_word = name.isalpha() and re.search(_START + exact, re.sub(as_name, "", prose, flags=re.I), re.I)
    return as_name if is_word else f"{as_name}|{exact}"
