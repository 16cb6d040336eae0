"""The app as a process on a pseudo-terminal of 80 by 24, for tests and benchmarks. POSIX only."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

_CODES = re.compile(rb"\x1b\[[0-9;?<>=$]*[a-zA-Z]")


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


class Terminal:
    def __init__(self, *args):
        self._fd, theirs = os.openpty()
        self._seen = b""
        self._set_size(80, 24)
        environment = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "workbench", *args],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=environment | {"TERM": "xterm-256color"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.process.kill()
        self.hang_up()

    def _set_size(self, columns, rows):
        fcntl.ioctl(self._fd, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def resize(self, columns, rows):
        self._set_size(columns, rows)
        self.process.send_signal(signal.SIGWINCH)

    def hang_up(self):
        """Close the terminal, as closing its window does, and wait for the app to end."""
        if self._fd is not None:
            os.close(self._fd)
            self._fd = None
        self.process.wait(30)

    def _read(self, timeout):
        ready = select.select([self._fd], [], [], timeout)[0]
        self._seen += os.read(self._fd, 65536) if ready else b""
        return bool(ready)

    def send(self, keys):
        """What was on the screen before is forgotten."""
        self._seen, data = b"", memoryview(keys.encode() if isinstance(keys, str) else keys)
        while data:
            self._read(0)
            data = data[os.write(self._fd, data[:65536]) :]

    def wait_for(self, pattern, timeout=60):
        deadline = time.monotonic() + timeout
        while not re.search(pattern, text := _CODES.sub(b"", self._seen[-60_000:]).decode(errors="replace")):
            if not self._read(max(0, deadline - time.monotonic())):
                raise TimeoutError(f"the screen never showed {pattern!r}:\n{text[-2000:]}")

    def rest(self, quiet=0.6):
        """Wait until nothing has been drawn for a while, or for three times as long."""
        deadline = time.monotonic() + 3 * quiet
        while self._read(quiet) and time.monotonic() < deadline:
            pass

    def timed(self, keys, pattern):
        """Seconds from the keys to the text, starting from rest."""
        self.rest()
        started = time.perf_counter()
        self.send(keys)
        self.wait_for(pattern)
        return time.perf_counter() - started

    def cpu_seconds(self):
        """Linux only."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
