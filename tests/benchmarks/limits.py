"""Every limit, tried through the command line under a cap on memory and time. It needs Linux.

Run with: python -m tests.benchmarks.limits [NAME...]

Each input is made just past its limit, and at a tenth and a fifth of it, where the cost should at most double.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.clients.logs import POLICY, claude_answer, claude_call, claude_row, lines
from workbench.files.sheets import Sheet, xlsx_bytes
from workbench.model import limits
from workbench.model.limits import MB

MOST_MEMORY, MOST_SECONDS = 2048 * MB, 60
ENTRY = "---\nname: s\ndescription: Adds. Use for sums.\n---\nAdd.\n"


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def workbench(*args):
    """The exit status, CPU seconds, peak MB and message."""
    home = {"HOME": os.getcwd(), "WORKBENCH_HOME": "data", "LANG": "C.UTF-8"}
    command = [sys.executable, "-m", "workbench", *args]
    child = subprocess.Popen(command, env=home, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, preexec_fn=cap)
    message = child.stderr.read().decode()
    _pid, status, usage = os.wait4(child.pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, message.strip()


def write(name, head, unit="", count=0, tail=""):
    """Piece by piece, since a child starts with its parent's peak of memory."""
    with open(name, "w", encoding="utf-8") as file:
        file.write(head)
        for done in range(0, count, 1000):
            file.write(unit * min(1000, count - done))
        file.write(tail)
    return name


def started(**gold):
    workbench("start", write("s.json", json.dumps([{"prompt": "Go.", **gold}])), "--name", "r", "--client", "codex")
    return "record", "r"


def response(size):
    return *started(expected=[1], must_find="a"), "--response", write("a.txt", "", "It is so. ", size // 10, "[1]")


def json_response(size):
    return *started(expected=[1]), "--response", write("a.txt", "[", '{"a": 12},', size // 10, "1]")


def log(size):
    call = lines(claude_call("r", "Read", {"file_path": POLICY}, "A line.\n" * 500))
    head, tail = lines([claude_row("user", "Go.")]), lines([claude_answer()])
    return *started(expected=[1]), "--log", write("a.jsonl", head, call, size // len(call) + 1, tail)


def suite(size):
    case = f"- prompt: {'Say more. ' * 99}\n  expected: 1\n"
    return "cases", write("s.yaml", "", case, size // len(case) + 1)


def cases(count):
    return "cases", write("s.yaml", "", "- {prompt: Go., expected: 1}\n", count)


def trials(count):
    path = write("s.yaml", "", "- {prompt: Go., expected: 1}\n", count // 100 + 1)
    return "start", path, "--name", "r", "--client", "codex", "--repeats", "100"


def nesting(depth):
    return "cases", write("s.yaml", f"- prompt: Go.\n  expected: {'[' * depth}{']' * depth}")


def aliases(count):
    head = f"- {{prompt: Go., expected: &a {[1] * 999}}}\n"
    return "cases", write("s.yaml", head, "- {prompt: Go., expected: *a}\n", count // 1000 + 1)


def cells(count):
    return "cases", write("s.csv", "prompt" + ",note" * 999 + "\n", "Go." + ",a" * 999 + "\n", count // 1000)


def stray_cell(count):
    rows = [["prompt"], ["Go."], *[[]] * (count // 1000), [None] * 999 + ["x"]]
    Path("s.xlsx").write_bytes(xlsx_bytes([Sheet("Cases", rows)]))
    return "cases", "s.xlsx"


def zipped(name, member, size, start=b""):
    with (
        zipfile.ZipFile(name, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w") as file,
    ):
        file.write(start)
        for _step in range(size // MB + 1):
            file.write(b"Add it.\n" * (MB // 8))
    return name


def workbook(size):
    Path("s.xlsx").write_bytes(xlsx_bytes([Sheet("Cases", [["prompt"], ["Go."]])]))
    return "cases", zipped("s.xlsx", "xl/media/a.bin", size)


def skill_zip(size):
    return "check", zipped(zipped("s.zip", "s/SKILL.md", -1, ENTRY.encode()), "s/references/a.md", size)


def skill_entry(size):
    Path("s").mkdir()
    return "check", write("s/SKILL.md", ENTRY, "Read [it](a.md), and `b.md`.\n\n", size // 30)


def skill_files(count):
    Path("s").mkdir()
    for number in range(count):
        write(f"s/{number}.md", "Add.")
    return "check", write("s/SKILL.md", ENTRY)


def pattern(length):
    return *started(must_match="^(a|aa)+$"), "--response", write("a.txt", "", "a", length, "!")


LIMITS = {
    response: limits.RESPONSE_BYTES,
    json_response: limits.RESPONSE_BYTES,
    log: limits.LOG_BYTES,
    suite: limits.SUITE_BYTES,
    cases: limits.CASES,
    trials: limits.TRIALS,
    nesting: limits.NESTING,
    aliases: limits.ALIAS_NODES,
    cells: limits.CELLS,
    stray_cell: limits.CELLS,
    workbook: limits.UNPACKED_BYTES,
    skill_zip: limits.SKILL_BYTES,
    skill_entry: limits.SKILL_BYTES,
    skill_files: limits.SKILL_FILES,
    pattern: 1000,
}


def main():
    for make, limit in LIMITS.items():
        for size in (limit // 10, limit // 5, limit + 1) if make.__name__ in (sys.argv[1:] or [make.__name__]) else ():
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                status, seconds, peak, message = workbench(*make(size))
            print(
                f"{make.__name__:14}{size:>12,}  exit {status:<3}{seconds:5.1f} s{peak:6} MB  {message[:90]}",
                flush=True,
            )


if __name__ == "__main__":
    main()
