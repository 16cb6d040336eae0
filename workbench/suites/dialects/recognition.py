"""Which dialect a file is in, told by its keys so that no dialect is imported to find out."""

from typing import Any

PROMPTS = ("prompt", "query", "question", "task", "user_prompt", "user_message", "request", "input", "messages")
CASE_LISTS = ("evals", "test_cases", "evaluations", "scenarios", "queries", "trigger_evals", "tests", "cases")
TRIGGER_GROUPS = ("triggers", "trigger_tests", "triggering")
TRIGGER_LISTS = {
    "should_trigger": True,
    "should_trigger_prompts": True,
    "positive": True,
    "should_not_trigger": False,
    "should_not_trigger_prompts": False,
    "negative": False,
}
_PROSE_KEYS = {"expected_output", "expected_behavior", "expectations", "assertions", "ground_truth", "final_response"}
_OUR_GOLD = {"expected", "expected_text", "must_find", "must_not_find", "must_match", "schema"}

# The first line that fits wins: a module, keys at the top of the file, keys of a case.
_DIALECTS: tuple[tuple[str, set[str], set[str]], ...] = (
    ("promptfoo", {"providers", "defaultTest"}, {"vars", "assert"}),
    ("waza", {"inputs", "tasks", "graders"}, {"inputs"}),
    ("evals", {*CASE_LISTS[:-2], *TRIGGER_GROUPS, *TRIGGER_LISTS, "skill_name"}, {"should_trigger"}),
    ("promptfoo", {"prompts"}, set()),
    ("evals", {"tests", *_PROSE_KEYS}, _PROSE_KEYS),
)


def dialect_of(data: Any) -> str | None:
    """None is our own format, which also answers for whatever nothing else recognises."""
    top = set(data) if isinstance(data, dict) else set()
    cases = next((data[key] for key in ("cases", "tests") if key in top), None) if top else data
    keys = set().union(*(case for case in cases if isinstance(case, dict))) if isinstance(cases, list) else set()
    # A stray key in one of our own suites deserves a message, not a reading by another tool's rules.
    if keys & _OUR_GOLD and "tests" not in top and not keys & {"inputs", "should_trigger"}:
        return None
    return next((name for name, outer, inner in _DIALECTS if top & outer or keys & inner), None)
