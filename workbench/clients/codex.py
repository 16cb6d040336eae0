"""Codex."""

from workbench.clients.profile import Client
from workbench.i18n import N_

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
)
