"""GitHub Copilot CLI."""

from workbench.clients.profile import Client
from workbench.i18n import N_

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
)
