"""Gemini CLI."""

from workbench.clients.profile import Client
from workbench.i18n import N_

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
)
