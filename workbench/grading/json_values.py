"""JSON read strictly: every number is an exact Decimal, NaN is not JSON, and a key given twice is noticed."""

import json
from collections.abc import Callable, Hashable
from decimal import Decimal
from typing import Any, NoReturn, TypeAlias

import msgspec

from workbench.model.limits import NESTING

Json: TypeAlias = "dict[str, Json] | list[Json] | str | Decimal | bool | None"

_MOST_READINGS = 8


def readings(text: str) -> list[Json]:
    """Empty if the text is not one JSON value, and several if it gives a key more than once."""
    try:
        value: Json = _decode_plain(text)
    except _KeyTwice:
        values = _each_reading(text)
    except (ValueError, ArithmeticError, RecursionError):
        return []
    else:
        values = [value]
    return [] if len(text) > 2 * NESTING and _too_deep(values) else values


def _each_reading(text: str) -> list[Json]:
    most = 1
    choice = -1

    def build(pairs: list[tuple[str, Json]]) -> Json:
        nonlocal most
        fields = dict(pairs)
        if len(fields) == len(pairs):
            return fields
        given: dict[str, list[Json]] = {}
        for key, value in pairs:
            given.setdefault(key, []).append(value)
        most = max(most, *map(len, given.values()))
        return {key: values[min(choice, len(values) - 1)] for key, values in given.items()}

    decode = _decoder(build)
    try:
        last = decode(text)
    except (ValueError, ArithmeticError, RecursionError):
        return []
    values: list[Json] = []
    while len(values) < min(most, _MOST_READINGS) - 1:
        choice = len(values)
        values.append(decode(text))
    return [*values, last]


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


class _KeyTwice(Exception):
    pass


def _once_each(pairs: list[tuple[str, Json]]) -> Json:
    if len(fields := dict(pairs)) < len(pairs):
        raise _KeyTwice
    return fields


def _decoder(build: Callable[[list[tuple[str, Json]]], Json]) -> Callable[[str], Json]:
    return json.JSONDecoder(
        object_pairs_hook=build, parse_float=Decimal, parse_int=Decimal, parse_constant=_refuse
    ).decode


_decode_plain = _decoder(_once_each)


def _too_deep(level: list[Json]) -> bool:
    for _depth in range(NESTING + 1):
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            return False
        level = [item for value in nested for item in (value.values() if isinstance(value, dict) else value)]
    return True


def is_verbatim(gold: str, text: str) -> bool:
    """Is the text this JSON but for spacing, or with wide characters escaped?

    Most right answers are, and this is many times quicker than parsing.
    """
    try:
        got, want = msgspec.json.format(text, indent=-1), msgspec.json.format(gold, indent=-1)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return False
    return got == want or got == want.encode("ascii", "backslashreplace").decode()


def identity(value: Json) -> Hashable:
    """Equal for equal JSON values, and only for those: Python itself takes true for 1."""
    if isinstance(value, dict):
        return frozenset((key, identity(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(identity, value))
    return str(value).encode() if isinstance(value, bool) else value


def written(value: Any, indent: int = 0) -> str:
    """As JSON text that keeps every digit."""
    if isinstance(value, Decimal):
        return str(value)
    if not value or not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        ends, items = "{}", [f"{written(key)}: {written(item, indent)}" for key, item in value.items()]
    else:
        ends, items = "[]", [written(item, indent) for item in value]
    if not indent:
        return ends[0] + ", ".join(items) + ends[1]
    return ends[0] + ("\n" + ",\n".join(items)).replace("\n", "\n" + " " * indent) + "\n" + ends[1]
