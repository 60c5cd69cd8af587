"""What the spider asks after each page, and before each request."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from crawler.frontier.addresses import Addresses
from crawler.frontier.canonicals import stands_for
from crawler.frontier.traps import Trap, Traps
from crawler.frontier.url import split
from crawler.store.models import GUESSED, QueuedLink
from extraction.discovery.model import Choice, LinkKind, Signal
from extraction.discovery.scope import CrawlScope, Ruling
from extraction.summary import PageSummary

# Below any link: what a sitemap alone gives has no place in the site's own order.
SITEMAP_PRIORITY = 0
COPY = "copy"
TRAPS = frozenset(trap.value for trap in Trap)


@dataclass(frozen=True, slots=True)
class Visit:
    """What a page wants fetched, the fate of each of its links, and the links left in traps."""

    wants: list[QueuedLink]
    choices: list[Choice]
    traps: Counter[str]


class Frontier:
    """One worker's knowledge of a site. It only saves requests: the `SiteIndex` decides results."""

    def __init__(self, scope: CrawlScope) -> None:
        self._scope = self._plain_scope = scope
        self._addresses = Addresses()
        self._traps = Traps()
        self._menus: dict[str, Choice] = {}
        self._offered: set[int] = set()
        self._taken: set[str] = set()
        self._taken_keys: set[int] = set()

    def key(self, url: str) -> str:
        """The same for addresses that are known to be one page. It changes as more is learnt."""
        return self._addresses.key(url)

    def on_site(self, url: str) -> bool:
        return split(url).host == split(self._scope.start_url).host

    def visit(self, url: str, summary: PageSummary, *, whole: bool = False) -> Visit:
        """Learn from a page that was read, and choose among its links.

        The menus that the start page has had followed are not walked again, unless `whole`.
        """
        self._learn(url, summary)
        addresses, menus = self._addresses, {} if whole else self._menus
        page, navigation = addresses.plain(url), addresses.plain_navigation(summary.navigation)
        repeated, own, written = [], [], dict[str, str]()
        for link, as_written in zip(navigation.links, summary.navigation.links, strict=True):
            if link.kind is LinkKind.MENU and link.url in menus:
                repeated.append(menus[link.url])
            else:
                own.append(link)
                written.setdefault(link.url, as_written.url)
        choices = self._less_traps(page, summary, self._plain_scope.choose(page, navigation, own))
        if url == self._scope.start_url:
            followed = (one for one in choices if one.follow and one.link.kind is LinkKind.MENU)
            self._menus |= {one.link.url: one for one in followed}
        wants: dict[str, QueuedLink] = {}
        for choice in sorted(choices, key=lambda one: -one.priority):
            if choice.follow and (key := self.key(choice.link.url)) not in wants:
                target = addresses.tidy(written[choice.link.url])
                kind = GUESSED if _is_a_guess(choice) else choice.link.kind.value
                wants[key] = QueuedLink(target, choice.priority, url, kind)
        wants.pop(self.key(url), None)
        self._offered.update(map(hash, wants))
        left = (one for one in choices if not (one.follow or _is_a_guess(one)))
        traps = Counter(str(one.reason) for one in left if one.reason in TRAPS)
        return Visit(list(wants.values()), choices + repeated, traps)

    def replay(self, url: str, summary: PageSummary) -> None:
        """Learn again from a page that an interrupted run, or another worker, has read."""
        self.visit(url, summary)

    def admit(self, urls: Iterable[str], referrer: str) -> list[QueuedLink]:
        """The wants for a sitemap's pages."""
        tidy = dict.fromkeys(map(self._addresses.tidy, urls))
        return [
            QueuedLink(url, SITEMAP_PRIORITY, referrer) for url in tidy if self._scope.allows(url)
        ]

    def still_wanted(self, url: str) -> str | None:
        """Why a queued address is no longer worth its request. With None, it counts as fetched."""
        if url not in self._taken and hash(self.key(url)) in self._taken_keys:
            return COPY
        trap = self._traps.holds(self._addresses.plain(url))
        if trap and not self._scope.is_forced(url):
            return trap.value
        self._take(url)
        return None

    def _learn(self, url: str, summary: PageSummary) -> None:
        edition = self._addresses.edition
        self._addresses.observe(url, summary)
        if self._addresses.edition != edition:
            self._plain_scope = self._addresses.plain_scope(self._scope)
            self._taken_keys = {hash(self.key(taken)) for taken in self._taken}
        self._take(url)
        self._offered.add(hash(self.key(url)))
        if canonical := stands_for(url, summary):
            self._taken_keys.add(hash(self.key(canonical)))

    def _take(self, url: str) -> None:
        self._taken.add(url)
        self._taken_keys.add(hash(self.key(url)))

    def _less_traps(self, page: str, summary: PageSummary, choices: list[Choice]) -> list[Choice]:
        followed = (
            one.link for one in choices if one.follow and one.reason != Ruling.FOLLOW_PATTERN
        )
        fresh = [link for link in followed if hash(self.key(link.url)) not in self._offered]
        trapped = self._traps.judge(page, summary, fresh)
        if not trapped:
            return choices
        return [
            replace(choice, follow=False, reason=trap.value)
            if (trap := trapped.get(choice.link.url))
            else choice
            for choice in choices
        ]


def _is_a_guess(choice: Choice) -> bool:
    return choice.link.reason is Signal.GUESSED_PAGE
