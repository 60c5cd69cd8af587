"""Paths that grow without end, because a site answers at any depth and its links are relative."""

from collections.abc import Sequence

from crawler.frontier.traps.model import Trap
from crawler.frontier.url import split
from extraction.discovery.model import Link
from extraction.summary import PageSummary

# /shop/shop/ happens; /shop/shop/shop/ does not.
REPEATS_OF_A_TRAP = 3
LONGEST_REPEATED_RUN = 4


class Paths:
    def __init__(self) -> None:
        self._texts_in_directories: set[int] = set()

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        directory = split(url).directory
        is_mirror = self._repeats_page_above(directory, summary)
        return {
            link.url: Trap.REPEATING_PATH
            for link in fresh
            if _repeats_itself(link.url)
            or (is_mirror and split(link.url).path.startswith(directory))
        }

    def _repeats_page_above(self, directory: str, summary: PageSummary) -> bool:
        """Beneath a copy of a higher page lie copies of what lies beneath that page."""
        text = (summary.title, summary.navigation.fingerprint)
        self._texts_in_directories.add(hash((text, directory)))
        above = (directory[: end + 1] for end, mark in enumerate(directory[:-1]) if mark == "/")
        return any(hash((text, one)) in self._texts_in_directories for one in above)


def _repeats_itself(url: str) -> bool:
    """No author names a page /a/b/a/b/a/b."""
    parts = split(url).segments
    if len(parts) - len(set(parts)) < REPEATS_OF_A_TRAP - 1:
        return False
    return any(
        _is_repeated(parts[start : start + length * REPEATS_OF_A_TRAP], length)
        for length in range(1, LONGEST_REPEATED_RUN + 1)
        for start in range(len(parts) - length * REPEATS_OF_A_TRAP + 1)
    )


def _is_repeated(parts: list[str], length: int) -> bool:
    run = parts[:length]
    # Things are filed under the digits of their ids, as in /1/1/1/.
    return parts == run * REPEATS_OF_A_TRAP and not "".join(run).isdecimal()
