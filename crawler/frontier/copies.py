"""Finding the stored pages that are copies of each other, and the one that stands for them."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from crawler.frontier.url import split
from extraction.discovery.model import LinkKind
from extraction.html.urls import is_home
from extraction.summary import PageSummary

# Links that tell two pages of the same text apart. A listing's pager and menus do not.
TELLING_ON_A_LISTING = frozenset({LinkKind.DOWN})
TELLING_ELSEWHERE = frozenset({LinkKind.DOWN, LinkKind.NEXT, LinkKind.SIBLING, LinkKind.UP})


class _Claim(NamedTuple):
    """A page's word that it is the page at another address."""

    page: str
    canonical: str
    subject: int


class Copies:
    """Pages are one when their addresses, their content, or their canonical and subject agree."""

    def __init__(self, key: Callable[[str], str], start: str) -> None:
        self._key = key
        self._start = start
        self._by_key: dict[int, str] = {}
        self._by_content: dict[int, str] = {}
        self._twins: list[tuple[str, str]] = []
        self._subjects: dict[str, int] = {}
        self._claims: dict[str, list[_Claim]] = defaultdict(list)
        self._dead: set[str] = set()
        self._merged_into: dict[str, str] = {}
        self._canonicals: dict[str, str] = {}

    def add(self, url: str, summary: PageSummary, source: str | None) -> None:
        key = self._key(url)
        twins = [
            self._by_key.setdefault(hash(key), url),
            self._by_content.setdefault(self._content(key, summary), url),
        ]
        if source:
            # In one directory, the same bytes have the same links too.
            same_file = hash((source, split(url).directory))
            twins.append(self._by_content.setdefault(same_file, url))
        self._twins += [(url, twin) for twin in twins if twin != url]
        subject = self._subjects[url] = _subject(summary)
        canonical = summary.navigation.canonical
        if canonical and self._key(canonical) != key:
            self._claims[self._key(canonical)].append(_Claim(url, canonical, subject))

    def add_dead(self, url: str) -> None:
        self._dead.add(self._key(url))

    def settle(self) -> None:
        """Weigh the canonical links, now that all pages are known."""
        for one, other in self._twins:
            self._merge(one, other)
        trusted = [(key, claims) for key in sorted(self._claims) if (claims := self._trusted(key))]
        for key, claims in trusted:
            for claim in claims:
                self._merge(claim.page, self._by_key.get(hash(key), claims[0].page))
        for key, claims in trusted:
            named = self._by_key.get(hash(key)) or min(claim.canonical for claim in claims)
            page = self._representative(claims[0].page)
            self._by_key.setdefault(hash(key), page)
            if split(named).host == split(page).host and key not in self._dead:
                self._canonicals.setdefault(page, named)
        for working in (self._by_content, self._twins, self._subjects, self._claims, self._dead):
            working.clear()

    def page_at(self, key: str) -> str | None:
        page = self._by_key.get(hash(key))
        return page and self._representative(page)

    def canonical_of(self, page: str) -> str | None:
        return self._canonicals.get(page)

    def _trusted(self, key: str) -> list[_Claim]:
        """A canonical link is wrong when the pages that share it are about different things."""
        claims = self._claims[key]
        if target := self._by_key.get(hash(key)):
            return [claim for claim in claims if claim.subject == self._subjects[target]]
        subjects_differ = len({claim.subject for claim in claims}) > 1
        return [] if subjects_differ or is_home(claims[0].canonical) else claims

    def _content(self, key: str, summary: PageSummary) -> int:
        navigation, records = summary.navigation, summary.digest
        marks: set[Hashable] = set(_pictures(summary))
        if not summary.subjects:
            telling = TELLING_ON_A_LISTING if records else TELLING_ELSEWHERE
            marks.update(self._key(link.url) for link in navigation.links if link.kind in telling)
            marks.update(map(self._key, filter(None, [*navigation.frames, navigation.refresh])))
            marks.discard(key)
        return hash((summary.title, navigation.fingerprint, records, frozenset(marks)))

    def _merge(self, one: str, other: str) -> None:
        one, other = self._representative(one), self._representative(other)
        if one != other:
            kept, merged = sorted((one, other), key=self._precedence)
            self._merged_into[merged] = kept

    def _precedence(self, url: str) -> tuple[bool, bool, int, str, str]:
        key = self._key(url)
        return (url != self._start, key not in self._claims, len(key), key, url)

    def _representative(self, url: str) -> str:
        found = url
        while found in self._merged_into:
            found = self._merged_into[found]
        if found != url:
            self._merged_into[url] = found
        return found


def _pictures(summary: PageSummary) -> set[tuple[str, ...]]:
    """Two colours of one thing may differ in nothing but their picture's name or folder.

    A page with no price is no thing's until its site has voted, but its picture counts.
    """
    images = [one.fields.get("image") for one in summary.subjects]
    for reading in () if summary.shown else summary.readings.values():
        if reading.subject and (image := reading.subject.best("image")):
            images.append(image.value)
    return {tuple(split(str(image)).path.split("/")[-2:]) for image in images if image}


def _subject(summary: PageSummary) -> int:
    """What the page is about. A thing keeps its title through its variants; a listing's pages
    share a title and yet list different things."""
    if summary.subjects:
        return hash((summary.title, *(one.fields.get("name") for one in summary.subjects)))
    return hash((summary.title, summary.digest or summary.navigation.fingerprint))
