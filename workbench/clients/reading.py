"""Whatever was pasted or picked, as Evidence."""

from workbench.model.evidence import Evidence


def read_log(data: bytes | str) -> Evidence | None:
    return None


def observe(response: str | None, log: bytes | str | None, client: str) -> Evidence:
    return Evidence("paste", response=response)
