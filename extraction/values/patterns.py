"""Regular expressions written by users, run so that none of them can hang a harvest."""

import re
import time
from functools import lru_cache
from typing import Any

from extraction.errors import LimitError

# CPU seconds that one page's searches may take, and what each further search adds to that.
STARTING_ALLOWANCE = 1.0
ALLOWANCE_PER_SEARCH = 0.0002
# The compiler writes counted repeats out in full, so nested ones multiply.
MAX_REPEATS = 10_000
TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\{\s*(\d+)[\d,\s]*\}|.", re.DOTALL)


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> Any:
    """The pattern, which ignores case. Raises ValueError with the reason when it is unusable."""
    import regex

    if _repeats(pattern) > MAX_REPEATS:
        raise ValueError(f"it repeats more than {MAX_REPEATS:,} times")
    try:
        return regex.compile(pattern, regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(str(error)) from None


def _repeats(pattern: str) -> int:
    """The largest product of counted repeats that lie inside one another."""
    groups, last = [1], 1
    for token in TOKEN.finditer(pattern):
        if token[1]:
            last *= max(int(token[1]), 1)
        elif token[0] == "(":
            groups.append(last := 1)
        elif token[0] == ")" and len(groups) > 1:
            last = groups.pop()
        elif not token[0].isspace():
            last = 1
        groups[-1] = max(groups[-1], last)
    return max(groups)


class Searcher:
    """Runs patterns within one allowance of time, which grows in line with the text searched."""

    def __init__(self) -> None:
        self._allowance = STARTING_ALLOWANCE
        self._found: dict[tuple[str, str, int], tuple[int, int] | None] = {}

    def search(self, pattern: str, text: str, start: int = 0) -> tuple[int, int] | None:
        """Where the pattern matches: the span of its first group that took part, or of all."""
        key = pattern, text, start
        if key not in self._found:
            self._found[key] = self._timed_search(*key)
        return self._found[key]

    def _timed_search(self, pattern: str, text: str, start: int) -> tuple[int, int] | None:
        compiled = compile_pattern(pattern)
        self._allowance += ALLOWANCE_PER_SEARCH
        began = time.thread_time()
        try:
            found = compiled.search(text, start, timeout=max(self._allowance, ALLOWANCE_PER_SEARCH))
        except (TimeoutError, MemoryError):
            raise LimitError(
                f"the pattern '{pattern}' is past the time limit for patterns; simplify it"
            ) from None
        self._allowance -= time.thread_time() - began
        if found is None:
            return None
        taken = (place for place, text in enumerate(found.groups(), 1) if text is not None)
        span: tuple[int, int] = found.span(next(taken, 0))
        return span
