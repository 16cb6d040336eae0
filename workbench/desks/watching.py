"""Taking finished sessions from the client's own log folder."""

from workbench.clients.registry import client


def can_watch(client_id: str) -> bool:
    return client(client_id).command is not None
