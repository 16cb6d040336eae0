"""Finds the reader for a source among those of every client."""

from functools import cache
from importlib import import_module

from workbench.clients.profile import Kinds
from workbench.clients.record import Malformed
from workbench.clients.registry import CLIENT_IDS, client, module_of
from workbench.clients.source import Reader, Shape, Source
from workbench.clients.transcript import Transcript
from workbench.model.evidence import Evidence

_ANY = "other"
"""Its readers take traces, which may come from any client."""


def recognise(source: Source) -> Evidence | None:
    for shape in Shape:
        for id, reader in _readers(shape):
            if reader.knows(source):
                transcript = Transcript(*_names(id, reader), _tools(id))
                try:
                    reader.read(transcript, source)
                except Malformed:
                    transcript.finished = False
                return transcript.evidence()
        if shape is Shape.ROWS:
            if source.document is not None:
                return None
            for id, reader in _readers(Shape.DOCUMENT) + _readers(Shape.ROWS):
                if reader.knows_cut(source):
                    return Evidence(*_names(id, reader))
    return None


def _names(id: str, reader: Reader) -> tuple[str, str | None]:
    return (reader.name, None) if id == _ANY else (f"{id}/{reader.name}", id)


@cache
def _readers(shape: Shape) -> list[tuple[str, Reader]]:
    modules = (
        (id, import_module(f"{module_of(id).__name__}.{name}")) for id in CLIENT_IDS for name in client(id).readers
    )
    return [(id, reader) for id, module in modules for reader in module.READERS if reader.shape is shape]


@cache
def _tools(id: str) -> Kinds:
    ids = CLIENT_IDS if id == _ANY else (id,)
    return {name: kind for id in ids for name, kind in getattr(module_of(id), "TOOLS", {}).items()}
