"""OpenCode: its exported session, its headless output, its copied conversation and its screen."""

import re
from itertools import takewhile
from typing import Any

from workbench.clients import screens
from workbench.clients.exports import sections
from workbench.clients.paths import resolve
from workbench.clients.profile import Client
from workbench.clients.record import Malformed, Record
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.tools import kinds, outcome_of
from workbench.clients.transcript import Transcript
from workbench.i18n import N_
from workbench.model.evidence import Fact, Fidelity, Outcome, ToolKind

PROFILE = Client(
    id="opencode",
    title="OpenCode",
    call="/",
    folders=(".opencode/skills", ".claude/skills", ".agents/skills"),
    home_folders=(".opencode/skills", ".claude/skills", ".agents/skills", ".config/opencode/skills"),
    command="opencode",
    fresh=N_("Type /new and press Enter."),
    copy=N_("Press Ctrl+X, then Y."),
    log=N_("Type /copy, which copies the whole conversation, and paste that as the log."),
)

TOOLS = kinds(
    skill="skill",
    read="read",
    search="glob grep list lsp",
    shell="bash",
    write="write edit multiedit patch apply_patch",
    network="webfetch websearch codesearch",
    agent="task",
    internal="todowrite todoread invalid plan_enter plan_exit",
    ask="question",
)

_BOOKKEEPING = ("step-start", "step-finish", "reasoning", "snapshot", "patch", "retry", "compaction", "agent", "file")


def _ask(transcript: Transcript, text: str, at: int | None = None) -> None:
    """A skill that the person calls is stored in place of its name: its text, its folder, and then the prompt."""
    called = re.search(r"^Base directory for this skill: (.+)\nRelative paths in this skill.*\n*", text, re.M)
    if called:
        folder = resolve(called[1].strip())
        transcript.ask(f"/{folder.rpartition('/')[2]} {text[called.end() :]}".strip(), at)
        transcript.load("", folder, by_user=True)
    elif re.fullmatch(r'"(?:[^"\\]|\\.)*+"', text, re.S):
        transcript.ask(text[1:-1].replace('\\"', '"'), at)  # as `opencode run` stores it
    else:
        transcript.ask(text, at)


def _tool(
    transcript: Transcript, name: str, given: Any, output: str | None, error: str, code: int | None = None
) -> None:
    outcome = Outcome.UNKNOWN if output is None else Outcome.OK
    if error:
        outcome = Outcome.DENIED if outcome_of(error) is Outcome.DENIED else Outcome.ERROR
    kind = ToolKind.MCP if name not in TOOLS and "_" in name else None
    transcript.did(name, given, outcome, error or output, code, kind)
    if name == "skill" and output and (found := re.findall(r"^Base directory for this skill: (.+)", output, re.M)):
        named = re.match(r'<skill_content name="([^"]+)"', output)
        transcript.load(named[1] if named else "", found[-1].strip())
    if error.startswith("The user rejected"):
        transcript.end(aborted=True)


def _part(transcript: Transcript, part: Record) -> None:
    kind, state = part.text("type"), part.record("state")
    if kind == "tool":
        output = state.text("output") if state.text("status") == "completed" else None
        _tool(
            transcript,
            part.text("tool"),
            state.get("input"),
            output,
            state.text("error"),
            state.number("metadata", "exit"),
        )
    elif kind == "text":
        transcript.say(part.text("text"), "")
    elif kind == "step-start":
        transcript.answer, transcript.finished = None, False
    elif kind == "step-finish":
        tokens = part.record("tokens")
        transcript.count(
            tokens.total("input") + tokens.record("cache").total("read", "write"), tokens.total("output", "reasoning")
        )
    elif kind not in _BOOKKEEPING:
        transcript.doubt()


def _session(transcript: Transcript, source: Source) -> None:
    session = source.document or Record({})
    transcript.proves, transcript.begun, transcript.keeps_folder = set(Fact), True, False
    transcript.describe(session=session.text("info", "id"), folder=session.text("info", "directory"))
    transcript.made_by(session.text("info", "version"), 1)
    for message in session.records("messages"):
        info, parts = message.record("info"), list(message.records("parts"))
        if info.text("role") == "user":
            if typed := [
                part.text("text") for part in parts if part.text("type") == "text" and not part.get("synthetic")
            ]:
                _ask(transcript, "\n".join(typed), info.number("time", "created"))
            for part in parts:
                if part.text("type") == "file" and part.text("url").startswith("file:"):
                    transcript.read(part.text("url"))
                elif part.text("type") not in ("text", *_BOOKKEEPING):
                    transcript.doubt()
            continue
        if info.text("role") != "assistant" or "parts" not in message:
            raise Malformed
        transcript.describe(model=info.text("modelID"))
        transcript.answer, transcript.finished = None, False
        for part in parts:
            _part(transcript, part)
        if info.text("finish") == "stop" or info.get("error"):
            transcript.end(info.number("time", "completed"), aborted=bool(info.get("error")))


def _headless(transcript: Transcript, source: Source) -> None:
    # It has no opening row, so a copy that lacks its first steps looks the same as a whole one.
    transcript.keeps_folder = False

    def take(row: Record) -> None:
        transcript.describe(session=row.text("sessionID"))
        _part(transcript, row.record("part"))
        if row.text("type") == "step_finish" and row.text("part", "reason") == "stop":
            transcript.turns += 1
            transcript.end()

    source.replay(transcript, take)


def _export(transcript: Transcript, source: Source) -> None:
    text = source.text.rstrip()
    transcript.proves, transcript.begun, transcript.keeps_folder = set(Fact), True, False
    transcript.describe(session=(re.findall(r"\*\*Session ID:\*\* (\S+)", text[:1000]) or [""])[0])
    for heading, body in sections(text.removesuffix("---"), r"^---\n\n## (?:User|Assistant(?: \((.*)\))?)\n\n"):
        if "## User" in heading[0]:
            _ask(transcript, body)
            continue
        details = (heading[1] or "").split(" · ")
        transcript.describe(model="".join(details[1:2]))
        said, *calls = re.split(r"^\*\*Tool: (.+)\*\*$", body, flags=re.M)
        transcript.say(said.strip("\n"))
        if not calls and text.endswith("\n---") and len(details) != 2:
            transcript.end()
        # Nothing marks where the agent's thinking ends and its answer begins.
        transcript.fidelity = Fidelity.NARRATED if said.startswith("_Thinking:_") else Fidelity.EXACT
        for name, call in zip(calls[::2], calls[1::2], strict=True):
            given, *result = re.split(r"\n\*\*(Output|Error):\*\*\n```\n", call, maxsplit=1)
            ending, words = (result[0], result[1].rpartition("\n```")[0]) if result else ("", "")
            arguments = given.partition("```json\n")[2].rpartition("\n```")[0]
            _tool(
                transcript, name, arguments, words if ending == "Output" else None, words if ending == "Error" else ""
            )


def _screen(transcript: Transcript, source: Source) -> None:
    """Failed reads, loads and MCP calls look the same as good ones."""
    transcript.keeps_folder = False
    lines = screens.conversation(transcript, source.text, None, r"^(?:  ┃.*\n){1,6}  ╹▀")
    # A box and a run of the agent's words each become one block.
    marked = [
        ("\t" if line.startswith("  ┃") and before.startswith("  ┃") else "") + line
        for before, line in zip(["", *lines], lines, strict=False)
    ]
    for head, rest in screens.blocks(marked, r"  ┃| {5}[→←⚙✱▣$%] "):
        box = [line[4:].removeprefix("  ") for line in rest if line.startswith("\t")]
        words = [line for line in rest if not line.startswith("\t")]
        mark, _space, said = head.strip().partition(" ")
        if mark == "┃":
            _box(transcript, [said.strip(), *box])
        elif mark == "▣":
            transcript.describe(model="".join(said.split(" · ")[1:2]))
            continue
        else:
            wrapped = list(takewhile(bool, words))
            words, said = words[len(wrapped) :], said + "".join(map(str.strip, wrapped))
            _line(transcript, mark, said, bool(wrapped))
        screens.say(transcript, "", words, 5)


def _box(transcript: Transcript, lines: list[str]) -> None:
    text = "\n".join(lines).strip("\n")
    if found := re.match(r"(?:# .*\n\n)?\$ (.*(?:\n.+)*)", text):
        screens.shell(
            transcript, "bash", found[1] + "…" * ("\n" in found[1]), Outcome.OK, text[found.end() :].split("\n")
        )
    elif found := re.match(r"(?:# Wrote|← Edit|# Created|← Patched) (\S.*)", text):
        transcript.did("write", {"path": found[1]}, Outcome.OK)
    elif "┃" in text:
        transcript.hides.add(Fact.PROMPTS)  # a notice lies over it
    elif found := re.search(
        r"^Base directory for this skill: ((?:.+\n)+?)Relative paths.*\n(?:.+\n)?\n*", text + "\n", re.M
    ):
        name = resolve(found[1].replace("\n", "")).rpartition("/")[2]
        transcript.ask(" ".join([f"/{name}", *text[found.end() :].split()]))
        transcript.load(name, None, by_user=True)
    elif not text.startswith("Thinking:"):
        screens.ask(transcript, lines)


def _line(transcript: Transcript, mark: str, said: str, wrapped: bool) -> None:
    name, _space, given = said.partition(" ")
    if mark == "$":
        screens.shell(transcript, "bash", said + "…" * wrapped, Outcome.UNKNOWN, None)
    elif name:
        key = {"Skill": "name", "Read": "path", "Write": "path", "Edit": "path"}.get(name, "shown")
        given = given.partition(" [")[0].strip('"') if key != "shown" else given
        transcript.did(name.lower(), {key: given}, Outcome.UNKNOWN, kind=ToolKind.MCP if mark == "⚙" else None)


READERS = (
    Reader(
        "session",
        Shape.DOCUMENT,
        lambda document: document.text("info", "id").startswith("ses_") and "messages" in document,
        _session,
        r'\{\s*"info": ?\{\s*"id": ?"ses_',
    ),
    Reader("headless", Shape.ROWS, lambda row: "sessionID" in row and "part" in row, _headless),
    Reader("export", Shape.EXPORT, r"# .*\n\n\*\*Session ID:\*\* ses_", _export),
    Reader("screen", Shape.SCREEN, r"^ +▣  \w+ · |^  ╹▀{20}|^ {5}→ (?:Skill \"|Read \S+$)", _screen),
)
