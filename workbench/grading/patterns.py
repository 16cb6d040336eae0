"""A suite's regular expressions, which may be too slow to wait for."""

import time

from workbench.model.limits import PATTERN_SECONDS
from workbench.model.reasons import Why


class CannotJudge(Exception):
    def __init__(self, why: Why) -> None:
        self.why = why


class Patterns:
    """All the searches made through one of these share one time limit."""

    def __init__(self) -> None:
        self._seconds_left = PATTERN_SECONDS

    def found(self, pattern: str, text: str) -> bool:
        import regex  # slow to import, and few cases have patterns

        began = time.process_time()
        try:
            return regex.search(pattern, text, timeout=max(self._seconds_left, 0.001)) is not None
        except (TimeoutError, MemoryError):
            raise CannotJudge(Why.PATTERN_TOO_SLOW) from None
        except (regex.error, RecursionError):
            raise CannotJudge(Why.UNUSABLE_GOLD) from None
        finally:
            self._seconds_left -= time.process_time() - began
