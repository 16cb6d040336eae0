"""waza's task files, and the `eval.yaml` that gathers them. Its trigger tests are an ordinary trigger set."""

from pathlib import Path
from typing import Any

from workbench.model.suite import ToolMatch
from workbench.suites.dialects.imported import ImportedCase, ImportedSuite, conversation, first, flag, mapping, texts
from workbench.suites.dialects.recognition import PROMPTS
from workbench.suites.gold import as_text
from workbench.suites.native import Draft
from workbench.suites.shapes import filled, listed

_PHRASES = {
    **dict.fromkeys(("output_contains", "contains", "must_contain"), (True, False)),
    **dict.fromkeys(("output_not_contains", "not_contains", "must_not_contain"), (False, False)),
    "contains_cs": (True, True),
    "not_contains_cs": (False, True),
}
_PATTERNS = {"regex_match": True, "must_match": True, "regex_not_match": False, "must_not_match": False}
_ORDERS = {"exact": ToolMatch.EXACT, "in_order": ToolMatch.IN_ORDER, "any_order": ToolMatch.ANY_ORDER}


def convert(data: Any, path: Path) -> Draft:
    top = data if isinstance(data, dict) else {"tasks": data}
    suite = ImportedSuite(path, first(top, ("skill", "skill_name")))
    if "inputs" in top:
        _add(suite, top, [])
    for entry in listed(top.get("tasks")):
        pattern = entry.get("include") if isinstance(entry, dict) else entry
        names = [name for each in texts(pattern) for name in suite.neighbours.matching(each)]
        for task in [suite.neighbours.data(name) for name in names] or [entry]:
            _add(suite, mapping(task, "tasks"), listed(top.get("graders")))
    return suite.draft(top.get("name"))


def _add(suite: ImportedSuite, task: dict[str, Any], shared_graders: list[Any]) -> None:
    if task.get("enabled") is not None and not flag(task["enabled"], "enabled"):
        return
    with suite.case(first(task, ("id", "name"))) as case:
        inputs = mapping(task.get("inputs"), "inputs") or task
        if (prompt := first(inputs, PROMPTS)) is not None:
            case.fields["prompt"] = conversation(prompt)
        elif inputs.get("prompt_file"):
            name = as_text(inputs["prompt_file"])
            case.fields["prompt"] = suite.neighbours.text(name if suite.neighbours.has(name) else f"tasks/{name}")
        if inputs.get("follow_up_prompts"):
            case.cannot_run("follow_up_prompts", inputs["follow_up_prompts"])
        case.attach(inputs.get("files"), (*texts(task.get("context_dir")), "fixtures"))
        expected = task.get("expected")
        if isinstance(expected, dict):
            _expect(case, expected)
        else:
            case.ask(expected)
        for grader in (*shared_graders, *listed(task.get("graders"))):
            # A bare name points to one of the shared graders, which are all applied.
            if not (isinstance(grader, str) and shared_graders):
                _grade(case, grader if isinstance(grader, dict) else {"name": grader})


def _expect(case: ImportedCase, wishes: dict[str, Any]) -> None:
    for key, value in filled(wishes).items():
        if value in ([], {}):
            continue
        if key in _PHRASES:
            case.contains(value, wanted=_PHRASES[key][0], exact_case=_PHRASES[key][1])
        elif key in _PATTERNS:
            case.matches(value, wanted=_PATTERNS[key])
        elif key == "output_contains_any":
            case.contains_any(value)
        elif key == "should_trigger":
            case.should_trigger(flag(value, key))
        elif key == "behavior":
            _expect(case, mapping(value, key))
        elif key == "forbidden_tools":
            case.add("forbidden_actions", value)
        elif key == "required_tools" and "expected_tools" not in case.fields:
            case.fields |= {"expected_tools": texts(value), "tool_match": ToolMatch.ANY_ORDER}
        elif key == "schema":
            case.fits(value)
        # That the task was completed is shown by there being a response to judge.
        elif (key, value) != ("outcomes", [{"type": "task_completed"}]):
            case.cannot_run(key, value)


def _grade(case: ImportedCase, grader: dict[str, Any]) -> None:
    kind, config = as_text(grader.get("type") or "graders"), mapping(grader.get("config"), "config")
    order = _ORDERS.get(as_text(first(config, ("mode", "matching_mode")) or "in_order").removesuffix("_match"))
    skills, actions = texts(config.get("required_skills")), texts(config.get("expected_actions"))
    prose = first(config, ("prompt", "rubric")) or grader.get("rubric")
    if kind in ("text", "regex", "keyword", "behavior", "json_schema") and config:
        _expect(case, config)
    elif kind in ("prompt", "llm") and prose:
        case.ask(prose)
    elif kind == "action_sequence" and actions and order and "expected_tools" not in case.fields:
        case.fields |= {"expected_tools": actions, "tool_match": order}
    elif kind == "skill_invocation" and _can_order(case, skills, order):
        case.add("expected_skills", skills)
        case.add("forbidden_skills", config.get("forbidden_skills"))
        extras = config.get("allow_extra") is None or flag(config["allow_extra"], "allow_extra")
        if skills and (order is ToolMatch.EXACT or not extras):
            case.fields["extra_skills"] = False
    else:
        case.cannot_run(kind, grader)


def _can_order(case: ImportedCase, skills: list[str], order: ToolMatch | None) -> bool:
    """Expected skills have one order here, so a grader fits if it is the first to set it, or follows from it."""
    known = case.fields.get("expected_skills")
    if known is None:
        return order is not ToolMatch.ANY_ORDER or len(skills) < 2
    if order is ToolMatch.EXACT:
        return bool(skills == known)
    rest = iter(known)
    return all(skill in (known if order is ToolMatch.ANY_ORDER else rest) for skill in skills)
