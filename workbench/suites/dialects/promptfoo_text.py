"""promptfoo's templates and included files. Variables are filled in; nothing is evaluated."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workbench.files.data import NotJson, parse_json, to_json
from workbench.suites.dialects.imported import conversation, first
from workbench.suites.gold import as_text
from workbench.suites.neighbours import Neighbours
from workbench.suites.shapes import listed

FILE = "file://"
_CODE = re.compile(
    r"(?:exec|package|python|https?|huggingface|langfuse|portkey):\S.*|\S{1,1000}\.(?:[cm]?[jt]s|py|rb|sh)(?::\S++)?"
)
_DATA = (".json", ".jsonl", ".yaml", ".yml")
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".mp3", ".mp4", ".wav")
_BARE_FILE = re.compile(r"[\w./*\\-]+\.(?:txt|md|j2|jsonl?|ya?ml)")
_VARIABLE = re.compile(r"\{\{-?\s*+([\w.-]++)\s*+(?:\|\s*+(trim|safe|dump|upper|lower)\s*+)?-?\}\}")
_FILTERS: dict[str, Callable[[str], str]] = {"trim": str.strip, "upper": str.upper, "lower": str.lower}


def is_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name.removeprefix(FILE)))


def included(value: Any, neighbours: Neighbours) -> Any:
    """The value, or what the file that it names holds. None where that is code or media."""
    if not isinstance(value, str) or not value.startswith(FILE):
        return value
    name = value.removeprefix(FILE)
    if is_code(name) or name.lower().endswith(_NOT_TEXT):
        return None
    return neighbours.data(name) if name.endswith(_DATA) else neighbours.text(name).strip()


def read_prompts(prompts: Any, neighbours: Neighbours) -> list[str | None]:
    """The templates. None stands for one that a program makes."""
    found: list[str | None] = []
    for prompt in list(prompts) if isinstance(prompts, dict) else listed(prompts):
        source = first(prompt, ("raw", "id")) or prompt if isinstance(prompt, dict) else prompt
        if not isinstance(source, str):
            found.append(conversation(source))
        elif is_code(source):
            found.append(None)
        elif source.startswith(FILE) or _BARE_FILE.fullmatch(source):
            for name in neighbours.matching(source.removeprefix(FILE)):
                found += _from_file(name, neighbours)
        else:
            found.append(_chat(source))
    return found


def _from_file(name: str, neighbours: Neighbours) -> list[str | None]:
    if is_code(name):
        return [None]
    if name.endswith(_DATA[1:]):
        data = neighbours.data(name)
        return [conversation(each) for each in (data if name.endswith(".jsonl") else [data])]
    text = neighbours.text(name)
    parts = re.split(r"(?m)^---[ \t]*$", text) if name.endswith(".txt") else [text]
    return [_chat(part.strip()) for part in parts if part.strip()]


def _chat(text: str) -> str:
    if text.lstrip().startswith("[") and '"role"' in text:
        with suppress(NotJson):
            return conversation(parse_json(text, "prompts"))
    return text


def fill(template: str, variables: dict[str, Any], neighbours: Neighbours) -> tuple[str, bool]:
    """The text, and whether it is whole: a loop, a condition or an unknown name is left standing."""
    whole = not re.search(r"\{[{%]", _VARIABLE.sub("", template))

    def value_of(variable: re.Match[str]) -> str:
        nonlocal whole
        value: Any = variables
        for step in variable[1].split("."):
            value = value.get(step) if isinstance(value, dict) else None
        if value is None:
            whole = False
            return variable[0]
        text = to_json(value) if variable[2] == "dump" else as_text(value)
        neighbours.count(len(text))
        return _FILTERS[variable[2]](text) if variable[2] in _FILTERS else text

    neighbours.count(len(template))
    return _VARIABLE.sub(value_of, template), whole
