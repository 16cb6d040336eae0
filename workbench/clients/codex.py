"""Codex: its rollout file, its headless output, its export and its screen. It reads files and skills with the shell."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.clients import screens
from workbench.clients.exports import looks_cut, sections
from workbench.clients.profile import Client
from workbench.clients.record import Malformed, Record
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.tools import exit_code_in, kinds
from workbench.clients.transcript import Transcript
from workbench.i18n import N_
from workbench.model.evidence import Fact, Outcome, ToolKind

PROFILE = Client(
    id="codex",
    title="Codex",
    call="$",
    folders=(".agents/skills", ".codex/skills"),
    home_folders=(".agents/skills", ".codex/skills"),
    command="codex",
    fresh=N_("Type /new and press Enter. If it asks where, press Enter again."),
    copy=N_("Type /copy and press Enter twice."),
    log=N_("Choose the newest rollout file under ~/.codex/sessions, or type /export log.md and choose that file."),
    memory=N_("If you have turned memories on, type /memories and turn them off."),
    gutter="•",
)

TOOLS = kinds(
    read="view_image read_file",
    search="list_dir grep_files",
    shell="exec_command shell shell_command local_shell write_stdin",
    write="apply_patch",
    network="web_search web__run",
    agent="spawn_agent",
    internal="update_plan wait wait_agent close_agent tool_search list_mcp_resources list_mcp_resource_templates",
    ask="request_user_input",
)

_BOOKKEEPING = """
    world_state token_usage_record compacted additional_tools reasoning ghost_snapshot compaction tool_search_call
    tool_search_output thread_settings_applied thread_name_updated item_started agent_reasoning context_compacted
    agent_reasoning_raw_content warning error exec_command_end patch_apply_end mcp_tool_call_end web_search_end
    view_image_tool_call Reasoning Plan ContextCompaction ImageView WebSearch todo_list item.updated
"""
_STATUS = {"completed": Outcome.OK, "failed": Outcome.ERROR, "declined": Outcome.DENIED}
_ESCAPES = {"n": "\n", "t": "\t"}
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""


class _Rollout:
    """A call shows twice: as the model's request, and as an item if it ran. A refused one has only the request."""

    def __init__(self, transcript: Transcript, source: Source) -> None:
        self.transcript = transcript
        self.bookkeeping = set(_BOOKKEEPING.split())
        self.folder = ""
        self.scripts: dict[str, list[str]] = {}
        """For each script that the model wrote, the calls in it."""
        self.expected: dict[str, list[str]] = {}
        """The calls that no item has answered yet, by their command or else their tool."""
        self.asked = False
        transcript.proves, transcript.keeps_folder = set(Fact), False
        source.replay(transcript, self.take)

    def take(self, row: Record) -> None:
        transcript, payload, at = self.transcript, row.record("payload"), row.text("timestamp")
        kind = payload.text("type") if row.text("type") in ("event_msg", "response_item") else row.text("type")
        match kind:
            case "session_meta":
                transcript.begun = True
                transcript.describe(session=payload.text("id"), folder=payload.text("cwd"))
                transcript.made_by(payload.text("cli_version"), 0)
            case "turn_context":
                self.folder = payload.text("cwd")
                transcript.describe(model=payload.text("model"))
            case "task_started":
                transcript.finished, transcript.answer = False, None
            case "user_message":
                self.ask(payload.text("message"), at)
            case "agent_message":
                transcript.say(payload.text("message"))
            case "message":
                self.message(payload)
            case "item_completed":
                self.item(payload.record("item"), at)
            case "function_call" | "custom_tool_call" | "local_shell_call":
                self.request(payload)
            case "function_call_output" | "custom_tool_call_output":
                self.output(payload.text("call_id"), payload.prose("output"))
            case "web_search_call":
                transcript.did("web_search", payload.get("action"), Outcome.OK)
            case "token_count":
                usage = payload.record("info", "total_token_usage")
                transcript.count(usage.number("input_tokens"), usage.number("output_tokens"), "total")
            case "task_complete" | "turn_aborted":
                self.asked = False
                transcript.end(at, aborted=kind == "turn_aborted")
                transcript.took(payload.number("duration_ms"))
            case _ if kind not in self.bookkeeping:
                raise Malformed

    def ask(self, prompt: str, at: str) -> None:
        if not (self.asked and self.transcript.prompts[-1:] == [prompt]):
            self.transcript.ask(prompt, at)
        self.asked = True

    def message(self, message: Record) -> None:
        transcript, text = self.transcript, message.prose("content")
        if message.text("role") == "assistant":
            transcript.say(text)
        elif found := re.match(r"<skill>\s*<name>([^<]*)</name>\s*<path>([^<]*)</path>", text):
            transcript.load(found[1], found[2], by_user=True)
        elif message.text("role") == "developer" and "<skills_instructions>" in text:
            transcript.available = re.findall(r"^- ([\w:-]+): .*\(file: ", text, re.M)

    def request(self, request: Record) -> None:
        id, name = request.text("call_id"), request.text("name") or "local_shell"
        arguments = request.get("arguments") or request.get("input") or request.get("action")
        if request.text("namespace").startswith("mcp"):
            name = f"{request.text('namespace').rstrip('_')}__{name}"
        if name != "exec":
            self.transcript.call(id, name, arguments, kind=_idle(name, str(arguments)), folder=self.folder)
            return
        self.scripts[id] = []
        for name, given in _calls_in(request.text("input")):
            inner = self.transcript.call(None, name, given, kind=_idle(name, str(given)), folder=self.folder)
            self.scripts[id].append(inner)
            self.expected.setdefault(given.get("cmd") or name, []).append(inner)

    def item(self, item: Record, at: str) -> None:
        transcript, kind = self.transcript, item.text("type")
        if kind == "UserMessage":
            self.ask(item.prose("content"), at)
        elif kind == "AgentMessage":
            transcript.say(item.prose("content"))
        elif kind not in self.bookkeeping:
            name, arguments = _tool_of(item)
            id = item.text("id")
            if not transcript.knows(id):
                command = item.texts("command")[-1:] if kind == "CommandExecution" else []
                waiting = (id for key in (*command, name) for id in _drain(self.expected.get(key, [])))
                id = next(filter(transcript.is_open, waiting), id)
            transcript.call(id, name, arguments, folder=item.text("cwd") or self.folder)
            _settle(transcript, id, item)

    def output(self, id: str, output: str) -> None:
        transcript, opening = self.transcript, output[:2000]
        code = exit_code_in(opening, r'(?:^Process exited with code |^Exit code: |"exit_code": ?)')
        refused = (
            re.search(r"failed: .{0,80}Rejected\(|(?:aborted|rejected) by user|patch rejected", opening) is not None
        )
        if code is not None:
            outcome = Outcome.ERROR if code else Outcome.OK
        elif refused or re.match(r"Script failed|\w+ (?:verification )?failed|unsupported call", opening):
            outcome = Outcome.DENIED if refused else Outcome.ERROR
        else:
            outcome = Outcome.UNKNOWN if re.search(r"running with (?:session|cell) ID", opening) else Outcome.OK
        if id not in self.scripts:
            if outcome is not Outcome.UNKNOWN:
                transcript.result(id, outcome, output, code)
            return
        inner = self.scripts.pop(id)
        left = [call for call in inner if transcript.is_open(call)]
        denied = "Rejected(" in output and "exec_command failed" in output
        if denied and not left:
            transcript.did("exec_command", {}, Outcome.DENIED)
        # A script's output cannot be shared out among several calls, and a good command has an item of its own.
        running = outcome is Outcome.UNKNOWN or (code is None and '"session_id"' in opening)
        if len(left) == 1 and (denied or (len(inner) == 1 and not running)):
            transcript.result(left[0], Outcome.DENIED if denied else outcome)


def _drain(queue: list[str]) -> Iterator[str]:
    while queue:
        yield queue.pop(0)


def _idle(name: str, arguments: str) -> ToolKind | None:
    """Typing nothing into a running command only waits for it."""
    return (
        ToolKind.INTERNAL
        if name == "write_stdin" and not re.search(r'chars\W{1,6}?["\'`][^"\'`,}]', arguments)
        else None
    )


def _calls_in(script: str) -> Iterator[tuple[str, dict[str, str]]]:
    """The tool calls in the JavaScript of code mode, with the command and folder where those are spelled out."""
    starts = [
        found for found in re.finditer(rf"{_STRING}|\btools(?:\.(\w+)\s*\(|\[)", script, re.S) if found[0][0] == "t"
    ]
    for found, end in zip(starts, [*(later.start() for later in starts[1:]), len(script)], strict=False):
        text = script[found.end() : end]
        given = {"script": text}
        for key in ("cmd", "workdir"):
            value = re.search(rf"""\b{key}["']?\s*:\s*({_STRING})\s*[,}}]""", text, re.S)
            if value and not (value[1][0] == "`" and "${" in value[1]):
                given[key] = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), value[1][1:-1])
        yield found[1] or "exec", given


def _tool_of(item: Record) -> tuple[str, Any]:
    """The tool and arguments of an item, in the rollout's spelling or the headless one."""
    match item.text("type").replace("_", "").lower():
        case "commandexecution":
            return "exec_command", {"command": item.get("command")}
        case "filechange":
            changes = item.get("changes")
            paths = (
                list(changes)
                if isinstance(changes, dict)
                else [change.text("path") for change in item.records("changes")]
            )
            return "apply_patch", {"paths": paths, "changes": changes}
        case "mcptoolcall":
            return f"mcp__{item.text('server')}__{item.text('tool')}", item.get("arguments")
        case "websearch":
            return "web_search", {"query": item.get("query")}
    raise Malformed


def _settle(transcript: Transcript, id: str, item: Record) -> None:
    outcome = Outcome.ERROR if item.get("result", "isError") else _STATUS.get(item.text("status"), Outcome.UNKNOWN)
    transcript.result(id, outcome, item.text("aggregated_output"), item.number("exit_code"))


def _headless(transcript: Transcript, source: Source) -> None:
    transcript.keeps_folder = False

    def take(row: Record) -> None:
        item, kind = row.record("item"), row.text("type")
        if kind == "thread.started":
            transcript.describe(session=row.text("thread_id"))
        elif kind == "turn.started":
            transcript.turns += 1
            transcript.finished, transcript.answer = False, None
        elif kind in ("turn.completed", "turn.failed"):
            transcript.end(aborted=kind == "turn.failed")
            transcript.count(row.number("usage", "input_tokens"), row.number("usage", "output_tokens"))
        elif item.text("type") == "agent_message":
            transcript.say(item.text("text"))
        else:
            id = transcript.call(item.text("id"), *_tool_of(item))
            if kind == "item.completed":
                _settle(transcript, id, item)

    source.replay(transcript, take)


def _export(transcript: Transcript, source: Source) -> None:
    transcript.hidden_call, transcript.keeps_folder = "$", False
    for heading, text in sections(source.text, r"^## (User|Assistant|Activity|Reasoning|Plan)\n\n"):
        if heading[1] == "User":
            transcript.ask(text)
        elif heading[1] == "Assistant":
            transcript.say(text)
            transcript.finished = not looks_cut(text)
        elif heading[1] == "Activity":
            _activity(transcript, [line[4:] for line in text.split("\n")])


def _activity(transcript: Transcript, lines: list[str]) -> None:
    head = lines[0]
    outcome = _STATUS.get(
        (re.findall(r"(?:: | · )(Completed|Failed|Declined)\b", head) or [""])[-1].lower(), Outcome.UNKNOWN
    )
    if head.startswith("$ "):
        outcome, code = _ending(lines[-1])
        # Nothing marks where a command of several lines ends and its output begins.
        command = "\n".join(lines[:-1]) if outcome is Outcome.DENIED or "<<" in head else head
        transcript.did("exec_command", {"command": (command or head)[2:]}, outcome, "\n".join(lines[1:-1]), code)
    elif head.startswith("file changes: "):
        paths = re.findall(r"^(?:Add|Update|Delete)\b[^:\n]*: (.+)", "\n".join(lines), re.M)
        transcript.did("apply_patch", {"paths": paths, "changes": lines}, outcome)
    elif found := re.match(r"mcp tool: ([^/]+)/([^(]+)\((.*)\)", head):
        transcript.did(f"mcp__{found[1]}__{found[2]}", found[3], outcome)


def _ending(line: str) -> tuple[Outcome, int | None]:
    if line.startswith("✓"):
        return Outcome.OK, 0
    if line.startswith("✗"):
        return Outcome.ERROR, exit_code_in(line, r"\(")
    return Outcome.DENIED if line == "Declined" else Outcome.UNKNOWN, None


def _screen(transcript: Transcript, source: Source) -> None:
    transcript.hidden_call, transcript.keeps_folder = "$", False
    footer = r"^(?:─{20,}\n)?› .*\n(?:─{20,}\n|\n)(?:.*\n){0,2}?.*(?:\? for shortcuts|context left)"
    lines = screens.conversation(transcript, source.text, r">_ OpenAI Codex \(v(\d[\d.]*)\)", footer)
    cancelled = False
    for head, rest in screens.blocks(_without_output_marks(lines), r"[›•$■⚠✗] |─{20}| *▸ |[ ─] Worked for "):
        if head[0] == "›":
            screens.ask(transcript, [head[1:]] if head.endswith("…") else [head[1:], *rest])
        elif head[0] == "$":
            _shown_command(transcript, head[2:], rest, cancelled)
        elif head.startswith("■ Conversation interrupted"):
            transcript.end(aborted=True)
        elif found := re.fullmatch(r"• (?:Added|Edited|Deleted) (.+) \(\+\d+ -\d+\)", head):
            transcript.did("apply_patch", {"path": found[1]}, Outcome.OK)
        elif found := re.match(r"• Called ([\w-]+)\.([\w-]+)\((.*)", head):
            transcript.did(f"mcp__{found[1]}__{found[2]}", found[3].removesuffix(")"), Outcome.UNKNOWN)
        elif head[0] == "•" and rest and re.match(r"  [└│]", rest[0]):
            transcript.answer = None
            for name in re.findall(r"SKILL\.md \(([\w-]+) skill\)(?! \(exit)", " ".join(map(str.strip, rest))):
                transcript.load(name, None)
        elif head[0] == "•" and not re.match(r"• (?:Copied|Saved conversation|Working \(|Model changed)", head):
            screens.say(transcript, head[2:], rest, 2)
        elif re.match(r" *▸ (?:Explored|Ran)", head):
            transcript.answer = None
        cancelled = head.startswith("✗ You canceled")


def _without_output_marks(lines: list[str]) -> list[str]:
    """Indent each command's output and ending, which may look like the start of anything else."""
    marked, start = list(lines), None
    for at, line in enumerate(lines):
        if line.startswith("$ ") and start is None:
            start = at
        elif start is not None and re.match(r"(?:✓|✗ \(-?\d+\)) • \d", line):
            marked[start + 1 : at + 1] = [f"\t{line}" for line in lines[start + 1 : at + 1]]
            start = None
    return marked


def _shown_command(transcript: Transcript, command: str, rest: list[str], cancelled: bool) -> None:
    lines = [line[1:] for line in rest if line.startswith("\t")]
    while lines and re.match(r"    \S", lines[0]):
        command += ("" if command.endswith(("/", "-")) else " ") + lines.pop(0).strip()
    outcome, code = _ending(lines[-1] if lines else "")
    screens.shell(transcript, "exec_command", command, Outcome.DENIED if cancelled else outcome, lines[:-1], code)


READERS = (
    Reader(
        "session",
        Shape.ROWS,
        lambda row: "payload" in row and row.get("type") in ("session_meta", "response_item", "event_msg"),
        _Rollout,
    ),
    Reader(
        "headless",
        Shape.ROWS,
        lambda row: row.get("type") == "thread.started" or (row.get("type") == "item.completed" and "item" in row),
        _headless,
    ),
    Reader("export", Shape.EXPORT, r"# Codex conversation\n+## User\n", _export),
    Reader(
        "screen",
        Shape.SCREEN,
        r"^[ │]*>_ OpenAI Codex \(v\d|^[▸ ─] Worked for [<\d]|^› Ask Codex|^✓ • \d+m?s|^› \S.*\n(?:  .*\n|\n){1,500}• ",
        _screen,
    ),
)
