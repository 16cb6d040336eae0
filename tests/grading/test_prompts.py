import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.grading.prompts import is_pasted_back, is_same_prompt

ASKED = '/claims Parcel "PX-1" arrived at 10:30, damaged.\nIs it eligible?'
TEMPLATE = "Use the skill on the claim below... and reply with JSON only. " * 20


@pytest.mark.parametrize(
    "seen",
    [
        'Parcel "PX-1" arrived at 10:30, damaged. Is it eligible?',
        '/claims Parcel "PX-\n1" arrived at 10:30,     09:35\n  damaged. Is it eligible?',
        '"/claims Parcel \\"PX-1\\" arrived at 10:30, damaged.\nIs it eligible?"',
        '> /claims Parcel "PX-1" arrived at 10:30, damaged.\n> Is it eligible?',
        '/claims Parcel "PX-1" arr…',
        'Parcel "PX-1" ... eligible?',
        "/claims [Pasted text #1 +2 lines]",
    ],
)
def test_a_prompt_is_known_as_a_client_shows_it(seen):
    assert is_same_prompt(ASKED, seen)


@pytest.mark.parametrize(
    ("asked", "seen"),
    [
        (TEMPLATE + '{"days": 1}', TEMPLATE + '{"days": 2}'),
        (TEMPLATE + "1", TEMPLATE + "12"),
        (TEMPLATE + '{"id": " "}', TEMPLATE + '{"id": ""}'),
        (TEMPLATE + "1 2", TEMPLATE + "12"),
        (TEMPLATE + "abc", TEMPLATE + "ABC"),
        (TEMPLATE + "ABC", TEMPLATE + "ＡＢＣ"),
        ("Say ... x 1", "Say ... 1"),
        ("Sent at 10:30", "Sent at 10:31"),
        ("$5 is too much", "$7 is too much"),
        (ASKED, "Something else…"),
        (ASKED, ""),
    ],
)
def test_whole_prompts_that_differ_a_little_are_told_apart(asked, seen):
    assert not is_same_prompt(asked, seen) and not is_same_prompt(seen, asked)


@given(st.text('ab -"{}荷:1', min_size=1).filter(str.strip), st.integers(3, 40))
def test_wrapping_at_any_width_changes_nothing(prompt, width):
    assert is_same_prompt(prompt, textwrap.fill(prompt, width, subsequent_indent=" "))


def test_only_the_whole_prompt_is_pasted_back():
    assert is_pasted_back(ASKED, ASKED.replace("\n", "\r\n") + "\n")
    assert not any(is_pasted_back(ASKED, text) for text in (ASKED + " Yes.", "…", "Parcel…", ""))
    assert not is_pasted_back("Say hi", "hi")
