"""Claude Code."""

from workbench.clients.profile import Client
from workbench.i18n import N_

PROFILE = Client(
    id="claude-code",
    title="Claude Code",
    call="/",
    folders=(".claude/skills",),
    home_folders=(".claude/skills",),
    command="claude",
    fresh=N_("Type /clear and press Enter."),
    copy=N_("Type /copy. If it asks, choose the full response."),
    log=N_("Choose the newest .jsonl file for this working folder under ~/.claude/projects."),
    memory=N_("Type /memory and turn auto-memory off."),
    keys=(
        "when_to_use",
        "argument-hint",
        "arguments",
        "disable-model-invocation",
        "user-invocable",
        "disallowed-tools",
        "model",
        "effort",
        "context",
        "agent",
        "background",
        "hooks",
        "paths",
        "shell",
    ),
)
