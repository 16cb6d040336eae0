"""Bytes in, text out, and files written whole or not at all."""

import os
from pathlib import Path

from workbench.i18n import _
from workbench.model.limits import MB
from workbench.model.problem import Problem


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read() if path.is_file() else file.read(limit + 1)
    except FileNotFoundError:
        raise Problem(_("{path}: there is no such file. Check the name and the folder.").format(path=path)) from None
    except OSError as error:
        message = _("{path} cannot be read ({cause}). Choose a file that you can open.")
        raise Problem(message.format(path=path, cause=error.strerror)) from None
    if too_large or len(data) > limit:
        message = _("{path} is larger than {limit} MB, the most that is accepted here. Choose a smaller file.")
        raise Problem(message.format(path=path, limit=limit // MB))
    return data


def encoding_of(data: bytes) -> str:
    import chardet  # late: the trial screen starts without it

    return (
        chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=max(len(data), 1))["encoding"]
        or "utf-8"
    )


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data), errors="replace")


def read_text(path: Path, limit: int) -> str:
    return decode(read_bytes(path, limit))


def write_whole(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that an existing one is never half overwritten."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        message = _("{path} cannot be written ({cause}). Close it if it is open, or choose another place.")
        raise Problem(message.format(path=path, cause=error.strerror)) from None
