"""Finds the reader for a source. A client's module lists its own in READERS, and its tool names in TOOLS."""

from functools import cache

from workbench.clients import registry
from workbench.clients.record import Malformed
from workbench.clients.source import Reader, Source
from workbench.clients.tools import Kinds
from workbench.clients.transcript import Transcript
from workbench.model.evidence import Evidence


@cache
def _readers() -> list[tuple[str, Reader]]:
    found = [(id, reader) for id in registry.CLIENT_IDS for reader in getattr(registry.module_of(id), "READERS", ())]
    return sorted(found, key=lambda entry: entry[1].shape)


def recognise(source: Source) -> Evidence | None:
    for id, reader in _readers():
        if reader.knows(source):
            known = id != "other"
            transcript = Transcript(f"{id}/{reader.name}" if known else reader.name, id if known else None, _tools(id))
            try:
                reader.read(transcript, source)
            except Malformed:
                transcript.finished = False
            return transcript.evidence()
    for id, reader in _readers():
        if reader.knows_cut(source):
            return Evidence(reader.name) if id == "other" else Evidence(f"{id}/{reader.name}", id)
    return None


@cache
def _tools(id: str) -> Kinds:
    """A trace may come from any client, so it is read with the tool names of all."""
    ids = registry.CLIENT_IDS if id == "other" else (id,)
    return {name: kind for id in ids for name, kind in getattr(registry.module_of(id), "TOOLS", {}).items()}
