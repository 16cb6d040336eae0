"""What the words of a prompt, a skill or a right answer suggest. It decides cautions, and never a verdict."""

import re
from collections.abc import Sequence

from workbench.grading.json_values import Json

_VALUE = r"(?:number|numeral|digits?|integer|figure|value|amount|total|result|answer|array|list|true|false)"
_ALONE = (
    rf"\b(?:only|just|nothing but)(?: \w+){{0,3}} {_VALUE}\b|\b{_VALUE}(?: \w+)? (?:only|alone)\b|nothing else"
    rf"|\b(?:bare|single|plain) {_VALUE}\b|\b(?:reply|respond|answer) (?:with|as|in) (?:an? |one |the )?{_VALUE}\b"
    r"|\bno (?:other text|explanation|prose)|true or false"
    r"|(?:数|数字|値|答え|金額|結果)(?:だけ|のみ)|(?:只|僅|仅)\w{0,6}(?:數字|数字|數值|数值|答案|結果)"
)
_REPLY = r"(?:\b(?:return|repl(?:y|ies)|respon[ds]|answer|output|print|emit)|返|出力|回答|回覆|輸出|输出)"
_IN_PROMPT = re.compile(rf"json|{_ALONE}|{_REPLY}[^.。]{{0,80}}\{{\s*\"", re.I)
_IN_SKILL = re.compile(rf"{_REPLY}[^.。]{{0,80}}(?:json|\{{\s*\")|json[^.。]{{0,30}}(?:{_REPLY}|only)|{_ALONE}", re.I)
_ERROR_KEY = re.compile(r"err(?:ors?)?(?:[_ -]?(?:code|message|type))?|refus\w+|エラー|錯誤", re.I)
_REFUSAL = re.compile(
    r"(?<![a-z])(?:error|invalid|unavailable|unsupported|refused?|sorry|cannot|can['’]t|unable|out.of.scope"
    r"|not.(?:found|supported|covered))(?![a-z])|エラー|無効|不正|できません|申し訳|対象外|錯誤|無效|無法|抱歉",
    re.I,
)
_LONGEST_REFUSAL = 200


def prompt_asks_for_value(prompt: str) -> bool:
    return _IN_PROMPT.search(prompt) is not None


def skill_asks_for_value(text: str) -> bool:
    """A skill may speak of JSON as its input, so the word alone is not enough."""
    return _IN_SKILL.search(text) is not None


def is_refusal(parts: Sequence[Json]) -> bool:
    """Is this gold an error or a refusal, rather than something worked out from the input?"""
    return any(map(_refuses, parts))


def _refuses(gold: Json) -> bool:
    if not isinstance(gold, dict):
        return isinstance(gold, str) and len(gold) <= _LONGEST_REFUSAL and _REFUSAL.search(gold) is not None
    if any(value and _ERROR_KEY.fullmatch(key) for key, value in gold.items()):
        return True
    return all(isinstance(value, str) or not value for value in gold.values()) and is_refusal(list(gold.values()))
