"""Sentences in which an agent only says what it is, or what it worked from. One that may say more is not among them."""

import re

OPEN, CLOSE = "\ufdd0", "\ufdd1"
"""Noncharacters. While an answer is masked, each find stands in it as its number between the two."""

_FIND = rf"[`*\"'“「]{{0,2}}{OPEN}\d+{CLOSE}[`*\"'”」]{{0,2}}"
_MORE = r"(?:and|but|so|because|since|which|that|who|where|when|if|is|are|was|were|can|will|must|should)\b"
_WORD = rf" (?:{_FIND}|(?!{_MORE})[a-z'’-]{{1,20}})"
_SOURCE = rf"(?:{_WORD}){{0,5}} {_FIND}(?: skill(?:['’]s)?)?"
_PURPOSE = rf"(?: (?:for|to|in|at|from|as|here|first|now|instructions)(?:{_WORD}){{0,8}})?"
_I = r"(?:I(?:['’](?:ve|ll|m)| have| will| am)?|let me)(?: (?:just|first|now|also))?"
_USED = r"(?:us|follow|appl|load|read|invok|consult|r[au]n|open|check)(?:e|ed|ing|y|ied|ying|ning)?"
_MADE = r"(?:written|wrote|generated|created|drafted|made|produced|prepared)"
_THIS = r"this(?: [a-z]{1,20})?"
_ENGLISH = (
    rf"(?:as {_FIND}(?:{_WORD}){{0,2}},? )?{_I} {_USED}{_SOURCE}{_PURPOSE}"
    rf"|(?:{_THIS} (?:was|is) |{_I} )?{_MADE}(?: {_THIS})? (?:with|by|using|following){_SOURCE}"
    rf"|(?:using|following|loading|loaded|used)(?: the)? (?:{_FIND} skill|skill:? {_FIND}){_PURPOSE}"
    rf"|I(?:['’]m| am) {_FIND}(?:,? (?:in|on|from|by|made by) {_FIND})?"
)
_JAPANESE = (
    rf"(?:(?:この|本|今回)\w{{0,10}}は、?)?{_FIND} ?(?:スキル)?(?:の指示|の手順)?"
    r"(?:を(?:使い|使用し|利用し|読み込み|参照し)|に従い|(?:を使って|を使用して|に従って|で)(?:作成し|書き|回答し))(?:ました|ます)"
)
_CHINESE = (
    rf"我(?:已|將|会|會)?(?:使用|依照|遵循|按照|載入)了? ?{_FIND} ?(?:技能)?(?:[來来]?(?:撰寫|完成|回答)\w{{0,8}})?"
)
_SELF_TALK = re.compile(rf"[\s*_(（🤖]{{0,4}}(?:{_ENGLISH}|{_JAPANESE}|{_CHINESE})[.!。…\s*_)）]{{0,6}}", re.I)


def is_self_talk(sentence: str) -> bool:
    return len(sentence) < 300 and _SELF_TALK.fullmatch(sentence) is not None
