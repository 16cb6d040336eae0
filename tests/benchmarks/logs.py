"""The time and memory that reading a 100 MB session file takes. Prints docs/clients.md's figures.

Run with: python -m tests.benchmarks.logs
"""

import io
import resource
import time

from tests.clients.logs import POLICY, claude_answer, claude_call, claude_row, lines
from workbench.clients.reading import observe, read_log
from workbench.model.limits import MB

OUTPUT = "A line of the policy.\n" * 200
ANSWERS = 100_000


def session():
    yield claude_row("user", "Check every claim.")
    for number in range(100 * MB // (2 * len(OUTPUT) + 1400)):
        yield from claude_call(f"r{number}", "Read", {"file_path": POLICY}, OUTPUT)
        yield from claude_call(f"b{number}", "Bash", {"command": f"cd docs && cat {number}.md | head"}, OUTPUT)
    yield claude_answer()


def main():
    buffer = io.BytesIO()
    buffer.writelines(lines([row]).encode() for row in session())
    log = buffer.getvalue()
    start = time.process_time()
    calls = len(read_log(log).tools)
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{len(log) // MB} MB, {calls} calls: {seconds:.1f} CPU s, {peak // 1024} MB at the peak (on Linux)")

    start = time.process_time()
    for number in range(ANSWERS):
        observe(f'{{"claim": {number}, "decision": "eligible", "limit_days": 14}}', None, "codex")
    print(f"a bare JSON answer: {(time.process_time() - start) / ANSWERS * 1e6:.1f} µs")


if __name__ == "__main__":
    main()
