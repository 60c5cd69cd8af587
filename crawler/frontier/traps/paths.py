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
        # For each text, the shallowest directory that has shown it.
        self._depths: dict[int, int] = {}

    def judge(self, url: str, summary: PageSummary, fresh: Sequence[Link]) -> dict[str, Trap]:
        trapped = [link.url for link in fresh if _repeats_itself(link.url)]
        directory = split(url).directory
        beneath = [link.url for link in fresh if split(link.url).path.startswith(directory)]
        # Beneath a copy of a higher page lie copies of what lies beneath that page.
        if beneath and self._is_deeper_copy(directory, summary) and any(map(_doubles, beneath)):
            trapped += beneath
        return dict.fromkeys(trapped, Trap.REPEATING_PATH)

    def _is_deeper_copy(self, directory: str, summary: PageSummary) -> bool:
        text, depth = hash((summary.title, summary.navigation.fingerprint)), directory.count("/")
        self._depths[text] = min(depth, self._depths.get(text, depth))
        return depth > self._depths[text]


def _doubles(url: str) -> bool:
    """Two versions of a manual may share a page, but their paths name no directory twice."""
    parts = split(url).segments
    return len(set(parts)) < len(parts)


def _repeats_itself(url: str) -> bool:
    """No author names a page /a/b/a/b/a/b."""
    parts = split(url).segments
    return _doubles(url) and any(
        _is_repeated(parts[start : start + length * REPEATS_OF_A_TRAP], length)
        for length in range(1, LONGEST_REPEATED_RUN + 1)
        for start in range(len(parts) - length * REPEATS_OF_A_TRAP + 1)
    )


def _is_repeated(parts: list[str], length: int) -> bool:
    run = parts[:length]
    # Things are filed under the digits of their ids, as in /1/1/1/.
    return parts == run * REPEATS_OF_A_TRAP and not "".join(run).isdecimal()
