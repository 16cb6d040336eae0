"""The New run form's fields, and the request that they make."""

from pathlib import Path

from textual.app import ComposeResult
from textual.widgets import Collapsible

from workbench.desks import people
from workbench.desks.planning import DEFAULT_TEMPLATE, Request
from workbench.desks.presets import Design
from workbench.i18n import _
from workbench.model.plan import Distractors
from workbench.model.problem import Problem
from workbench.model.run import Invoke, Settings, Target
from workbench.model.suite import Split
from workbench.ui.inspecting import client_titles
from workbench.ui.kit.button import Button
from workbench.ui.kit.forms import Field, PathInput, Tick, choice, number, text_input
from workbench.ui.kit.text import Words

FOLDER_FIELDS = ("skill", "other_version", "pool_from", "folder")
PATH_FIELDS = ("suite", "plan_file", "template", *FOLDER_FIELDS)


def _path(name: str, label: str, hint: str = "", *more: Button, classes: str | None = None) -> Field:
    browse = Button(f"browse('{name}')", _("Browse…"), id=f"browse-{name}")
    return Field(label, PathInput(name, hint=hint), browse, *more, classes=classes)


def fields() -> ComposeResult:
    """A field whose class is `for-<question>` shows only for that question."""
    yield _path("skill", _("Skill folder"), _("type its path, or drop it here"), classes="gap")
    yield _path("suite", _("Cases"), _("a file or a spreadsheet"), Button("write_cases", _("Write…")))
    yield Field(_("Client"), choice("client", client_titles(), people.preference("client")))
    optional = _("optional")
    yield Field(_("Version and model"), text_input("version", hint=optional), text_input("model", hint=optional))
    yield Field(_("Repeats"), text_input("repeats", "3"))
    questions = {
        "port": _("Does the skill do its job in this client?"),
        "ab": _("Does the skill help, compared with no skill?"),
        "versions": _("Is another version of the skill better?"),
        "damage": _("Would the cases notice damage to the skill?"),
        "pools": _("Is the skill still chosen among many others?"),
        "file": _("A plan file of my own"),
    }
    yield Field(_("Question"), choice("question", questions))
    yield from _question_fields()
    yield Tick("watch", _("Pick up each answer from the client's own log"), True, classes="for-watch")
    explained = _("Only sessions of this run's working folder are taken. You paste nothing back.")
    yield Words(explained, classes="for-watch quiet explained")
    yield Collapsible(*_options(), title=_("More options"))


def _question_fields() -> ComposeResult:
    yield Tick("inline", _("Also try the skill's text pasted into the prompt"), classes="for-ab")
    yield _path("other_version", _("Other version"), classes="for-versions")
    yield Tick("short", _("Short plan: run only each rule's own cases"), classes="for-damage")
    kinds = {
        "mixed": _("a mix of unrelated and similar skills"),
        "unrelated": _("unrelated skills"),
        "similar": _("similar skills"),
        "decoy": _("decoys that do nothing"),
    }
    yield Field(_("Pool sizes"), text_input("pool_sizes", "5, 100"), choice("distractors", kinds), classes="for-pools")
    yield _path("pool_from", _("My own skills"), _("optional"), classes="for-pools")
    yield _path("plan_file", _("Plan file"), classes="for-file")


def _options() -> ComposeResult:
    yield Field(_("Run name"), text_input("name", hint=_("automatic")))
    yield _path("folder", _("Working folder"), _("made for you, unless you name your own"))
    splits = {"dev": _("all but the holdout"), "holdout": _("the holdout only"), "all": _("all")}
    yield Field(_("Cases to run"), choice("split", splits))
    calls = {"default": _("automatic"), "explicit": _("by name"), "auto": _("left to the agent")}
    yield Field(_("Calling the skill"), choice("invoke", calls))
    yield Field(_("Retries"), text_input("retries", "2"))
    yield Field(_("Time limit"), text_input("time_limit", hint=_("seconds for each trial; none if blank")))
    hint = _("the smallest that matters, in points; 10 if blank")
    yield Field(_("Difference"), text_input("smallest", hint=hint), classes="for-ab for-versions for-pools for-file")
    yield Field(_("Seed"), text_input("seed", hint=_("fixes the order of trials; random if blank")))
    yield _path("template", _("Scorecard"), _("your own template, if you have one"))


def request_of(values: dict[str, str], *, can_watch: bool) -> Request:
    retries = number(values["retries"], _("Retries"), whole=True)
    seed, smallest = number(values["seed"], _("Seed"), whole=True), number(values["smallest"], _("Difference"))
    settings = Settings(
        repeats=int(number(values["repeats"] or "0", _("Repeats"), least=1, whole=True) or 0),
        seed=None if seed is None else int(seed),
        split=None if values["split"] == "all" else Split(values["split"]),
        invoke=None if values["invoke"] == "default" else Invoke(values["invoke"]),
        own_folder=values["folder"] or None,
        watch=can_watch and bool(values["watch"]),
        retry_limit=int(retries or 0),
        time_limit=number(values["time_limit"], _("Time limit"), least=1),
        smallest_difference=Settings().smallest_difference if smallest is None else smallest,
    )
    return Request(
        suite=Path(values["suite"]),
        target=Target(values["client"], values["version"].strip(), values["model"].strip()),
        skill=Path(values["skill"]) if values["skill"] else None,
        design=_design(values),
        settings=settings,
        template=Path(values["template"] or DEFAULT_TEMPLATE),
    )


def _design(values: dict[str, str]) -> Design:
    match values["question"]:
        case "ab":
            return Design("ab", inline=bool(values["inline"]))
        case "versions" if values["other_version"]:
            return Design("ab", other_version=Path(values["other_version"]))
        case "versions":
            raise Problem(_("Choose the other version's folder."))
        case "damage":
            return Design("damage", short=bool(values["short"]))
        case "pools":
            typed = values["pool_sizes"].replace(",", " ").replace("、", " ").split() or ["0"]
            sizes = tuple(int(number(size, _("Pool sizes"), least=1, whole=True) or 0) for size in typed)
            own = Path(values["pool_from"]) if values["pool_from"] else None
            return Design("pools", pool_sizes=sizes, distractors=Distractors(values["distractors"]), pool_from=own)
        case "file":
            return Design(values["plan_file"])
    return Design()
