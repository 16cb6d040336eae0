"""Cursor: its agent transcript, which has no results, and its export, which has no calls."""

import re

from workbench.clients.exports import sections
from workbench.clients.profile import Client
from workbench.clients.record import Record
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.tools import kinds
from workbench.clients.transcript import Transcript
from workbench.i18n import N_
from workbench.model.evidence import Fact, Fidelity, Outcome

PROFILE = Client(
    id="cursor",
    title="Cursor",
    call="/",
    folders=(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
    home_folders=(".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
    fresh=N_("Start a new chat."),
    copy=N_("Use the copy button under the answer."),
    log=N_("Choose the newest file in this project's agent-transcripts folder under ~/.cursor/projects."),
    start=N_("Open the working folder with File > Open Folder, then open the chat."),
    memory=N_("Turn its memory feature off in its settings, if it has one."),
    keys=("disable-model-invocation", "paths"),
    copies_narration=True,
)

TOOLS = kinds(
    read="Read ReadFile read_file",
    search="Glob Grep LS SemanticSearch ReadLints codebase_search list_dir",
    shell="Shell run_terminal_cmd",
    write="Write StrReplace Delete EditNotebook ApplyPatch edit_file search_replace delete_file",
    network="WebSearch WebFetch",
    mcp="CallMcpTool",
    agent="Task",
    internal="TodoWrite",
    ask="AskQuestion",
)


def _transcript(transcript: Transcript, source: Source) -> None:
    def take(row: Record) -> None:
        if row.text("type") == "turn_ended":
            transcript.end(aborted=row.text("status") != "success")
        elif row.text("role") == "user":
            context, tag, query = row.prose("message", "content").partition("<user_query>")
            transcript.ask(query.rpartition("</user_query>")[0].strip() if tag else context)
            attached = context.partition("<manually_attached_skills>")[2]
            for name, path in re.findall(r"^Skill Name: (.+)\nPath: (.+)", attached, re.M):
                transcript.load(name, path, by_user=True)
        else:
            transcript.answer = None
            for part in row.records("message", "content"):
                if part.text("type") == "text":
                    transcript.say(part.text("text"), "")
                elif part.text("type") == "tool_use":
                    transcript.did(part.text("name"), part.get("input"), Outcome.UNKNOWN)

    transcript.fidelity = Fidelity.NARRATED
    source.replay(transcript, take)


def _export(transcript: Transcript, source: Source) -> None:
    transcript.hides, transcript.fidelity = {Fact.SKILLS, Fact.READS, Fact.TOOLS}, Fidelity.NARRATED
    transcript.version = (re.findall(r"from Cursor \(([^)]+)\)_", source.text[:1000]) or [None])[0]
    for heading, body in sections(source.text.rstrip().removesuffix("\n---"), r"^---\n\n\*\*(User|Cursor)\*\*\n"):
        if heading[1] == "User":
            transcript.ask(body)
        else:
            transcript.say(body)
            transcript.end()


def _is_transcript(row: Record) -> bool:
    opens = row.fields.keys() == {"role", "message"} and "<user_query>" in row.prose("message", "content")
    return opens or (row.get("type") == "turn_ended" and "status" in row)


READERS = (
    Reader("transcript", Shape.ROWS, _is_transcript, _transcript),
    Reader("export", Shape.EXPORT, r"# .*\n+_Exported on .* from Cursor \(", _export),
)
