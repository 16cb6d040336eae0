"""What the benchmarks of the whole product share: made-up runs, and the app on a real terminal. POSIX only."""

import fcntl
import json
import os
import pty
import re
import select
import signal
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import contextmanager
from pathlib import Path

WORKBENCH = [sys.executable, "-m", "workbench"]
_CODES = re.compile(rb"\x1b\[[0-9;?<>=$]*[a-zA-Z]")


@contextmanager
def fresh_machine():
    """An empty home and data folder, which is also the current folder."""
    before = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, WORKBENCH_HOME=f"{folder}/data", TERM="xterm-256color", LANG="C.UTF-8")
        os.chdir(folder)
        try:
            yield
        finally:
            os.chdir(before)


def command(*args):
    """The CPU seconds and peak MiB of one command."""
    process = subprocess.Popen([*WORKBENCH, *map(str, args)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{args} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_inputs(count, unanswered=5):
    """cases.json, a skill, and batch.jsonl with answers to all but a few cases. One answer in four is wrong."""
    Path("orders").mkdir(exist_ok=True)
    Path("orders/SKILL.md").write_text("---\nname: orders\ndescription: Prices orders.\n---\nAdd the lines.\n")
    with Path("cases.json").open("w") as cases, Path("batch.jsonl").open("w") as batch:
        for n in range(count):
            gold = {"order": f"N{n}", "lines": [{"item": "茶", "count": n % 9}], "total": n * 1.25}
            cases.write(("," if n else "[") + json.dumps({"id": f"order-{n}", "input": {"order": n}, "expected": gold}))
            if n >= unanswered:
                answer = gold if n % 4 else {**gold, "total": -1}
                batch.write(json.dumps({"case": f"order-{n}", "response": json.dumps(answer, indent=2)}) + "\n")
        cases.write("]")


class Terminal:
    """The app at 80 by 24."""

    def __init__(self, *args):
        self.pid, self.fd = pty.fork()
        if not self.pid:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
            os.execv(WORKBENCH[0], [*WORKBENCH, *args])

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.fd)

    def send(self, keys):
        data = keys.encode()
        while data:
            data = data[os.write(self.fd, data) :]

    def wait_for(self, text, timeout=120):
        seen = b""
        while not re.search(text, _CODES.sub(b"", seen).decode(errors="replace")):
            if not select.select([self.fd], [], [], timeout)[0]:
                raise TimeoutError(f"the screen never showed {text!r}")
            seen = seen[-20_000:] + os.read(self.fd, 65536)

    def rest(self, quiet=0.6):
        while select.select([self.fd], [], [], quiet)[0]:
            os.read(self.fd, 65536)

    def timed(self, keys, text):
        """Seconds from the keys to the text, starting from rest."""
        self.rest()
        started = time.perf_counter()
        self.send(keys)
        self.wait_for(text)
        return time.perf_counter() - started

    def cpu_seconds(self):
        """Linux only."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"
