"""Any client that has no module of its own."""

from workbench.clients.profile import Client
from workbench.i18n import N_

PROFILE = Client(
    id="other",
    title=N_("Another client"),
    folders=(".agents/skills",),
    home_folders=(".agents/skills",),
    fresh=N_("Start a new chat."),
    copy=N_("Use the client's own command or button to copy the answer."),
    log=N_("Give an ATIF or OpenTelemetry trace, or paste the paths of the files that it read, one a line."),
    start=N_("Start the client in the working folder."),
    memory=N_("Turn its memory feature off in its settings, if it has one."),
)
