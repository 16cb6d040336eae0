"""GitHub Copilot in VS Code."""

from workbench.clients.profile import Client
from workbench.i18n import N_

PROFILE = Client(
    id="copilot-vscode",
    title="GitHub Copilot in VS Code",
    call="/",
    folders=(".github/skills", ".claude/skills", ".agents/skills"),
    home_folders=(".copilot/skills", ".claude/skills", ".agents/skills"),
    fresh=N_("Start a new chat."),
    copy=N_("Right-click the answer and choose Copy."),
    log=N_('Run "Chat: Export Chat" from the Command Palette and choose the file that it saves.'),
    start=N_("Open the working folder with File > Open Folder, then open the chat."),
    memory=N_("Turn its memory feature off in its settings, if it has one."),
    keys=("argument-hint", "user-invocable", "disable-model-invocation", "context"),
    copies_narration=True,
)
