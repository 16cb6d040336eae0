"""Gemini CLI: its session journal, its headless output, its two shared files and its screen."""

import re

from workbench.clients import screens
from workbench.clients.exports import looks_cut, sections
from workbench.clients.pastes import without_line_numbers
from workbench.clients.profile import Client
from workbench.clients.record import Malformed, Record, parse
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.tools import exit_code_in, kinds
from workbench.clients.transcript import Transcript
from workbench.i18n import N_
from workbench.model.evidence import Fact, Outcome

PROFILE = Client(
    id="gemini-cli",
    title="Gemini CLI",
    call="/",
    folders=(".gemini/skills", ".agents/skills"),
    home_folders=(".gemini/skills", ".agents/skills"),
    command="gemini",
    fresh=N_("Type /clear and press Enter."),
    copy=N_("Type /copy and press Enter."),
    log=N_("Choose the newest session file in this working folder's chats folder under ~/.gemini/tmp."),
    memory=N_("Move ~/.gemini/GEMINI.md away during the run: it holds what Gemini remembers."),
    gutter="✦",
)

TOOLS = kinds(
    skill="activate_skill",
    read="read_file read_many_files",
    search="glob grep_search search_file_content list_directory",
    shell="run_shell_command",
    write="write_file replace save_memory",
    network="web_fetch google_web_search",
    agent="delegate_to_agent invoke_agent codebase_investigator generalist cli_help",
    internal="write_todos update_topic enter_plan_mode exit_plan_mode get_internal_docs",
    ask="ask_user",
)

_INTERRUPTED = "[The previous response was interrupted before it completed.]"


def _typed(transcript: Transcript, text: str) -> str:
    """The person's words, without the listing of the folder that opens a session."""
    if not text.startswith("<session_context>"):
        return text
    context, _tag, typed = text.partition("</session_context>")
    if folder := re.search(r"^((?:/|\w:\\).*)[/\\]\n[├└]───", context, re.M):
        transcript.describe(folder=folder[1])
    return typed


def _settle(transcript: Transcript, id: str, name: str, error: str, output: str) -> None:
    if error:
        refused = re.search(r"denied by policy|User denied|Operation Cancelled|policy_violation", error[:300])
        transcript.result(id, Outcome.DENIED if refused else Outcome.ERROR, error)
        return
    transcript.result(id, Outcome.OK, output, exit_code_in(output[-300:], r"^Exit Code: "))
    if name == "activate_skill" and (
        found := re.search(r'<activated_skill name="([^"]+)"|^Skill \*\*(.+?)\*\* activated', output)
    ):
        folders = re.findall(r"^((?:/|\w:\\).*)[/\\]\n[├└]───", output, re.M)
        transcript.load(found[1] or found[2], folders[-1] if folders else None, by_user=not transcript.prompts)


def _respond(transcript: Transcript, id: str, reply: Record) -> None:
    error = reply.get("response", "error")
    _settle(transcript, id, reply.text("name"), str(error) if error else "", reply.text("response", "output"))


def _session(transcript: Transcript, source: Source) -> None:
    """A message is written again whenever it changes. Removals are not replayed: they drop rejected calls."""
    transcript.proves, transcript.keeps_folder = set(Fact), False
    seen: set[str] = set()

    def take(row: Record) -> None:
        if "projectHash" in row:
            transcript.begun = True
            transcript.describe(session=row.text("sessionId"))
        id, kind, at = row.text("id"), row.text("type"), row.text("timestamp")
        is_new = id not in seen
        seen.add(id)
        if kind == "user":
            if is_new and (prompt := _typed(transcript, row.prose("displayContent") or row.prose("content"))):
                transcript.ask(prompt, at)
        elif kind == "gemini":
            _model_message(transcript, row)
        elif kind == "info" and row.get("content") == "Request cancelled.":
            transcript.end(at, aborted=True)
        elif kind not in ("info", "error", "warning") and not row.fields.keys() & {"projectHash", "$set", "$patch"}:
            raise Malformed
        for message in (*row.records("messages"), *row.records("$set", "messages")):
            if "messages" not in message and (is_new or message.text("id") not in seen):
                take(message)

    source.replay(transcript, take)


def _model_message(transcript: Transcript, message: Record) -> None:
    tokens, text = message.record("tokens"), message.prose("content")
    transcript.describe(model=message.text("model"))
    transcript.count(tokens.number("input"), tokens.total("output", "thoughts"), message.text("id"))
    if text and text != _INTERRUPTED and not message.get("toolCalls"):
        transcript.say(text)
        transcript.end(message.text("timestamp"))
    for call in message.records("toolCalls"):
        id = call.text("id")
        if not transcript.knows(id):
            transcript.call(id, call.text("name"), call.get("args"))
        for part in call.records("result") if transcript.is_open(id) else ():
            if "functionResponse" in part:
                _respond(transcript, id, part.record("functionResponse"))
        if call.text("status") in ("cancelled", "error"):
            transcript.result(id, Outcome.DENIED if call.text("status") == "cancelled" else Outcome.ERROR)


def _headless(transcript: Transcript, source: Source) -> None:
    transcript.proves, transcript.keeps_folder = set(Fact), False
    names: dict[str, str] = {}

    def take(row: Record) -> None:
        id, at = row.text("tool_id"), row.text("timestamp")
        match row.text("type"):
            case "init":
                transcript.begun = True
                transcript.describe(session=row.text("session_id"), model=row.text("model"))
            case "message" if row.text("role") == "user":
                transcript.ask(row.text("content"), at)
            case "message":
                transcript.say(row.text("content"), "" if row.get("delta") else None)
            case "tool_use":
                names[id] = row.text("tool_name")
                transcript.call(id, names[id], row.get("parameters"))
            case "tool_result":
                error = (
                    ""
                    if row.text("status") == "success"
                    else f"{row.text('error', 'type')}: {row.text('error', 'message')}"
                )
                _settle(transcript, id, names.get(id, ""), error, row.text("output"))
            case "result":
                transcript.end(at, aborted=row.text("status") != "success")
                transcript.count(row.number("stats", "input_tokens"), row.number("stats", "output_tokens"))
            case kind if kind != "error":
                raise Malformed

    source.replay(transcript, take)


class _History:
    """A shared conversation. It drops a call that the person rejected, after which they have to prompt again."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.waiting: dict[str, list[str]] = {}
        transcript.keeps_folder = False

    def take(self, role: str, text: str, calls: list[Record], replies: list[Record]) -> None:
        transcript = self.transcript
        if role == "user" and (prompt := _typed(transcript, text)) and not replies:
            transcript.ask(prompt)
        elif role == "model" and text and text != _INTERRUPTED:
            transcript.say(text)
            transcript.end()
        for call in calls:
            id = transcript.call(call.text("id"), call.text("name"), call.get("args"))
            self.waiting.setdefault(call.text("name"), []).append(id)
        for reply in replies:
            # A skill that the person called is answered under another id.
            waiting = self.waiting.get(reply.text("name")) or [""]
            _respond(
                transcript, waiting.pop(waiting.index(reply.text("id")) if reply.text("id") in waiting else 0), reply
            )


def _shared_json(transcript: Transcript, source: Source) -> None:
    history = _History(transcript)
    for message in (source.document or Record({})).records("items"):
        parts = [part for part in message.records("parts") if not part.get("thought")]
        if any(not part.fields.keys() & {"text", "functionCall", "functionResponse", "inlineData"} for part in parts):
            transcript.doubt()
        calls, replies = (
            [part.record(key) for part in parts if key in part] for key in ("functionCall", "functionResponse")
        )
        history.take(message.text("role"), "".join(part.text("text") for part in parts), calls, replies)
    transcript.begun = True
    transcript.proves = set(Fact) if len(transcript.prompts) == 1 else {Fact.PROMPTS}


def _shared_markdown(transcript: Transcript, source: Source) -> None:
    history = _History(transcript)
    for heading, body in sections(source.text.lstrip(), r"(?:\A|^---\n\n)## (USER|MODEL) \S+\n\n"):
        text, *parts = re.split(r"\*\*Tool (Command|Response)\*\*:\n```json\n(\{\n(?: .*\n)*+\})\n```", body)
        found = [(kind, Record(parse(json))) for kind, json in zip(parts[::3], parts[1::3], strict=True)]
        calls, replies = ([part for kind, part in found if kind == wanted] for wanted in ("Command", "Response"))
        if (looks_cut(text) and heading[1] == "MODEL") or "**Tool " in text:
            raise Malformed
        history.take(heading[1].lower(), text, calls, replies)


_SHOWN = {"ReadFile": "read_file", "WriteFile": "write_file", "Edit": "replace"}
_MARKS = {"✓": Outcome.OK, "x": Outcome.ERROR, "-": Outcome.DENIED}


def _screen(transcript: Transcript, source: Source) -> None:
    transcript.keeps_folder = False
    footer = r"^(?: Press Ctrl\+O.*\n)?.*  \? for shortcuts$|^─{20,}$|^ >   Type your message"
    lines = screens.conversation(transcript, source.text, r"^ ▝▜▄ +Gemini CLI v(\d[\d.]*)", footer)
    lines = ["" if re.fullmatch("[▄▀]+", line) else line for line in lines]
    for head, rest in screens.blocks(lines, r" ?> |[✦ℹ╰✕⚠]|[│ ] [✓x?o⊶-]  \w|╭"):
        text = "\n".join(rest)
        if head.startswith("✦"):
            screens.say(transcript, head[2:], without_line_numbers(rest), 2)
            continue
        if head.lstrip().startswith(">"):
            typed, *after = re.split(r"\n\n\n|\n\n(?= +1 )", "\n" + text, maxsplit=1)
            screens.ask(transcript, [head.lstrip()[1:], *typed.split("\n")])
            text = "".join(after)
        elif head.startswith("ℹ Request cancelled"):
            transcript.end(aborted=True)
        elif head[0] in "│ ":
            _shown_call(transcript, head.strip("│ "), [line.strip("│ ") for line in rest if line.startswith("│")])
            # Under a call stand its error or the lines that it wrote, and then perhaps an answer with no mark.
            text = re.sub(r"\A(?: +→.*\n?|\n(?: {5,}\d.*\n?)+)" if "→" in head + text[:6] else r"\A", "", text)
        if head[0] in " >╰":
            screens.say(transcript, "", without_line_numbers(text.split("\n")), 0)


def _shown_call(transcript: Transcript, head: str, box: list[str]) -> None:
    outcome, words = _MARKS.get(head[0], Outcome.UNKNOWN), head[1:].strip()
    name, _space, given = words.partition(" ")
    given = given.strip()
    if skill := re.match(r'Activate Skill "([^"]+)"', words):
        transcript.did("activate_skill", {"name": skill[1]}, outcome)
    elif name == "Shell":
        end = box.index("") if "" in box else len(box)
        screens.shell(transcript, "run_shell_command", given + "…" * bool(end), outcome, box[end:] or None)
    elif tool := re.match(r"\((\S+) MCP Server\) ?(.*)", given):
        transcript.did(f"mcp_{tool[1]}_{name}", tool[2], outcome)
    elif given.startswith("{") or name not in _SHOWN:
        transcript.did(_SHOWN.get(name, name), {"shown": given}, outcome)
    else:
        transcript.did(_SHOWN[name], {"path": given.partition(" → ")[0]}, outcome)


def _is_history(document: Record) -> bool:
    first = next(document.records("items"), Record({}))
    if first.get("role") != "user" or "parts" not in first:
        return False
    return first.prose("parts").startswith("<session_context>") or any(
        "functionCall" in part for message in document.records("items") for part in message.records("parts")
    )


def _is_journal(row: Record) -> bool:
    return ("projectHash" in row and "sessionId" in row) or (row.get("type") == "gemini" and "timestamp" in row)


def _is_headless(row: Record) -> bool:
    return "timestamp" in row and ((row.get("type") == "init" and "session_id" in row) or "tool_id" in row)


READERS = (
    Reader("session", Shape.ROWS, _is_journal, _session),
    Reader("headless", Shape.ROWS, _is_headless, _headless),
    Reader("export", Shape.DOCUMENT, _is_history, _shared_json, r'(?s)\[\s*\{\s*"role": ?"user".*<session_context>'),
    Reader("export", Shape.EXPORT, r"## USER 🧑", _shared_markdown),
    Reader(
        "screen",
        Shape.SCREEN,
        r"^ ▝▜▄ +Gemini CLI v\d|^ >   Type your message or @|^[│ ] ✓  (?:ReadFile|Shell|Activate Skill) |^ ?> \S.*\n(?:  .*\n|\n){1,500}✦ ",
        _screen,
    ),
)
