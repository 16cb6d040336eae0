"""Starting Codex, and finding its sessions."""

from workbench.clients.program import PROMPT, Folder, LogFiles, Program, home
from workbench.clients.record import Record


def _logs(folder: Folder) -> LogFiles:
    def belongs(row: Record) -> bool:
        is_sub_agent = row.get("payload", "source", "subagent") is not None
        return folder.is_at(row.text("payload", "cwd")) and not is_sub_agent

    return LogFiles(home("CODEX_HOME", ".codex") / "sessions", (r"\d+", r"\d+", r"\d+", r"rollout-.*\.jsonl"), belongs)


PROGRAM = Program(
    _logs,
    opening=("--", PROMPT),
    # A working folder is no Git repository. The flag changes neither the sandbox nor the approvals.
    headless=("exec", "--json", "--skip-git-repo-check", "-"),
    complaint=lambda row: row.text("message") if row.get("type") == "error" else row.text("error", "message"),
)
