"""GitHub Copilot CLI: its events, in a file or as headless output, its shared file and its screen."""

import re
from itertools import takewhile
from typing import Any

from workbench.clients import screens
from workbench.clients.exports import sections
from workbench.clients.profile import Client
from workbench.clients.record import Malformed, Record
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.tools import exit_code_in, kinds
from workbench.clients.transcript import Transcript
from workbench.i18n import N_
from workbench.model.evidence import Fact, Fidelity, Outcome, ToolKind

PROFILE = Client(
    id="copilot-cli",
    title="GitHub Copilot CLI",
    call="/",
    folders=(".github/skills", ".agents/skills", ".claude/skills"),
    home_folders=(".copilot/skills", ".agents/skills"),
    command="copilot",
    fresh=N_("Type /clear and press Enter."),
    copy=N_("Type /copy and press Enter."),
    log=N_("Choose events.jsonl in the newest folder under ~/.copilot/session-state."),
    memory=N_("Turn Copilot Memory off in your Copilot settings on GitHub."),
    keys=("user-invocable", "disable-model-invocation"),
    copies_narration=True,
    gutter="●",
)

TOOLS = kinds(
    skill="skill",
    read="view",
    search="grep glob rg",
    shell="bash powershell write_bash write_powershell",
    write="create edit apply_patch str_replace_editor",
    network="web_fetch web_search",
    agent="task",
    internal="report_intent update_todo sql task_complete read_bash list_bash stop_bash read_powershell "
    "list_powershell stop_powershell fetch_copilot_cli_documentation read_agent list_agents exit_plan_mode",
    ask="ask_user",
)

_BOOKKEEPING = (
    r"(?:session|model|system|hook|subagent|user_input)\.|permission\.requested|skill\.context_delivered"
    r"|assistant\.(?:turn_start|reasoning|intent|usage|idle|\w+_(?:delta|start))|tool\.(?:shell_output|execution_p)"
)


class _Events:
    def __init__(self, transcript: Transcript, source: Source) -> None:
        self.transcript = transcript
        self.more = False
        """The last message asked for tools, so the end of its turn is not the end of the answer."""
        transcript.proves = set(Fact)
        if transcript.source.endswith("headless"):
            transcript.hidden_call = "/"
        source.replay(transcript, self.take)

    def take(self, row: Record) -> None:
        transcript, data, at = self.transcript, row.record("data"), row.text("timestamp")
        id, parent = data.text("toolCallId"), data.text("parentToolCallId")
        nested = bool(parent or row.get("agentId"))
        transcript.follow(parent)
        match kind := row.text("type"):
            case "session.start":
                transcript.begun = True
                transcript.describe(session=data.text("sessionId"), folder=data.text("context", "cwd"))
                transcript.made_by(data.text("copilotVersion"), 1)
            case "session.tools_updated" | "session.mcp_servers_loaded" if not transcript.prompts:
                transcript.begun = True
            case "session.usage_record":
                transcript.count(data.number("usage", "inputTokens"), data.number("usage", "outputTokens"))
            case "user.message":
                if not nested and data.text("source") in ("", "user"):
                    transcript.ask(data.text("content"), at)
            case "system.message" if names := re.findall(r"<name>([^<]+)</name>", data.text("content")):
                transcript.available = names
            case "skill.invoked":
                transcript.load(data.text("name"), data.text("path"), by_user=data.text("trigger") == "user-invoked")
            case "assistant.message":
                self.message(data, nested)
            case "assistant.turn_end":
                if not (nested or self.more) and transcript.answer is not None:
                    transcript.end(at)
            case "tool.execution_start":
                tool = ToolKind.MCP if data.get("mcpServerName") else None
                transcript.call(id, data.text("toolName"), data.get("arguments"), kind=tool, nested=nested)
            case "tool.execution_complete":
                output = data.text("result", "content") or data.text("error", "message")
                failure = Outcome.DENIED if data.text("error", "code") in ("denied", "rejected") else Outcome.ERROR
                outcome = Outcome.OK if data.get("success") is True else failure
                transcript.result(id, outcome, output, _exit_code(output))
                transcript.describe(model="" if nested else data.text("model"))
            case "permission.completed":
                if re.match("denied|cancelled|reject", data.text("result", "kind")):
                    transcript.result(id, Outcome.DENIED)
            case "abort":
                transcript.end(at, aborted=True)
            case "result":
                transcript.describe(session=row.text("sessionId"))
                transcript.end(at, aborted=bool(row.get("exitCode")))
            case _ if not re.match(_BOOKKEEPING, kind):
                raise Malformed

    def message(self, data: Record, nested: bool) -> None:
        transcript, requests = self.transcript, list(data.records("toolRequests"))
        if not nested:
            self.more = bool(requests)
            transcript.describe(model=data.text("model"))
            transcript.say(data.text("content"))
        for request in requests:
            transcript.call(request.text("toolCallId"), request.text("name"), request.get("arguments"), nested=nested)


def _exit_code(output: str) -> int | None:
    return exit_code_in(output[-200:], r"^<.*with exit code ")


def _denied(words: str) -> bool:
    return (
        re.match(r"\W*(?:Permission to run|Permission denied and|Operation aborted|The user rejected)", words)
        is not None
    )


def _export(transcript: Transcript, source: Source) -> None:
    text, footer, _link = source.text.partition("\n---\n\n<sub>Generated by [GitHub Copilot CLI]")
    transcript.proves, transcript.begun, transcript.hidden_call = set(Fact), True, "/"
    if session := re.search(r"Session ID:\*\* `([^`]+)`", text[:500]):
        transcript.describe(session=session[1])
    for heading, body in sections(text, r"^---\n\n<sub>[^<\n]*</sub>\n\n### (.+)\n"):
        if tool := re.search(r"`([^`]+)`", heading[1]):
            _exported_call(transcript, tool[1], heading[1], body)
        elif heading[1].endswith("User"):
            transcript.ask(body.replace("\\<", "<"))
        elif heading[1].endswith("Copilot"):
            # Outside code, the export puts a backslash before each tag. The agent may have written one too.
            parts = re.split(r"(^```.*?^```)", body, flags=re.M | re.S)
            parts[::2] = [part.replace("\\<", "<") for part in parts[::2]]
            transcript.say("".join(parts))
            transcript.fidelity = Fidelity.EXACT if transcript.answer == body else Fidelity.RENDERED
            transcript.end()
        elif body.startswith("Operation cancelled by user"):
            transcript.end(aborted=True)
        elif not heading[1].endswith(("Info", "Error", "Warning", "Reasoning")):
            transcript.doubt()
    transcript.finished &= bool(footer)


def _exported_call(transcript: Transcript, name: str, heading: str, body: str) -> None:
    arguments: Any
    if listed := re.search(r"<summary>Arguments</summary>\n\n```json\n(.*?)\n```\n\n</details>", body, re.S):
        arguments, body = listed[1], body[listed.end() :]
    given, *output = re.split(r"^(?:<details>\n<summary>.*\n\n)?```+\w*\n", body, maxsplit=1, flags=re.M)
    if not listed:
        given = re.sub(r"\A\*\*.*\*\*\n", "", given).strip()
        arguments = (
            {"command": given[2:]}
            if given.startswith("$ ")
            else {"path": given, "shown": output if name != "view" else ""}
        )
    said = "".join(output)
    outcome = Outcome.OK if output else Outcome.UNKNOWN
    if "Failed" in heading or "❌" in heading:
        outcome = Outcome.DENIED if _denied(said) else Outcome.ERROR
    transcript.did(name, arguments, outcome, said, _exit_code(said), ToolKind.MCP if "-" in name else None)


def _screen(transcript: Transcript, source: Source) -> None:
    transcript.hidden_call = "/"
    text = re.sub(r"┃$", "", source.text, flags=re.M)
    lines = screens.conversation(transcript, text, r"╰─╯╰─╯  Copilot v(\d[\d.]*\d)", r"^(?: [~/A-Z]\S*.*\n)?─{20,}\n❯")
    notice = r"Tip: |No copilot-instructions|Copied last|Session shared|Operation cancelled|Environment loaded"
    for head, rest in screens.blocks(lines, r" [^\s│]{1,3} "):
        mark, _space, words = head.strip().partition(" ")
        shown = [line[3:] for line in rest if line.startswith(" │")]
        outcome = (
            Outcome.OK
            if mark != "✗"
            else Outcome.DENIED
            if any(map(_denied, [*shown, *re.split(r"(?=Operation|Permission)", words)]))
            else Outcome.ERROR
        )
        if mark == "❯":
            screens.ask(transcript, [re.sub(r" \d\d:\d\d$", "", words), *rest])
        elif skill := re.match(r"skill\(([^)]*)\)(.*)", words):
            transcript.did("skill", {"skill": skill[1]}, Outcome.UNKNOWN if skill[2] and mark != "✗" else outcome)
        elif mark != "●" and words.startswith("Shell "):
            command = takewhile(
                lambda line: line != "   Approval check", (line for line in rest if line.startswith("   "))
            )
            screens.shell(transcript, "bash", " ".join(map(str.strip, command)), outcome, shown or None)
        elif mark != "●" and (read := re.match(r"Read (.+?)( \d+ lines? read| Path does.*)?$", words)):
            good = outcome is Outcome.OK and (bool(shown) or "line" in (read[2] or ""))
            status = Outcome.OK if good else Outcome.ERROR if read[2] or mark == "✗" else Outcome.UNKNOWN
            transcript.did("view", {"path": read[1], "partial": not re.search(r"[/\\]", read[1])}, status)
        elif mark != "●" and (write := re.match(r"(Create|Edit) (.+?)(?: [+-]\d+)*$", words)):
            transcript.did(write[1].lower(), {"path": write[2]}, outcome)
        elif tool := re.match(r"(\S+) \(MCP: ([^)]+)\)", words):
            transcript.did(f"{tool[2]}-{tool[1]}", "\n".join(shown[:1]), outcome, kind=ToolKind.MCP)
        elif words.startswith("Operation cancelled"):
            transcript.end(aborted=True)
        elif mark == "●" and not shown and not re.match(notice, words):
            screens.say(transcript, words, rest, 3)


def _is_event(row: Record) -> bool:
    return (
        "data" in row and "timestamp" in row and bool(re.match(r"(?:session|user|assistant|tool)\.", row.text("type")))
    )


READERS = (
    Reader("headless", Shape.ROWS, lambda row: _is_event(row) and row.get("ephemeral"), _Events),
    Reader("session", Shape.ROWS, _is_event, _Events),
    Reader("export", Shape.EXPORT, r"# .{0,3}Copilot CLI Session\n+> ", _export),
    Reader(
        "screen",
        Shape.SCREEN,
        r"╰─╯╰─╯  Copilot v\d|^ \[Current\]  Sessions|^ ● skill\(|^ ❯ .* \d\d:\d\d *┃?$| open sidebar · ",
        _screen,
    ),
)
