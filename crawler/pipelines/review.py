"""A last look over a walk's pages, for what no single page could tell."""

from collections import Counter
from dataclasses import dataclass, field

from crawler.frontier import Frontier
from crawler.frontier.losses import LINKS_TO_CONTENT
from crawler.pipelines.walls import Walls
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.discovery.model import LinkKind, Role
from extraction.doubts import Doubt
from extraction.summary import decode

WARNINGS_KEPT = 20


@dataclass(slots=True)
class Review:
    """How many links each kind of trap held, and how many pages gave each warning."""

    traps: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    doubts: list[Doubt] = field(default_factory=list)


def review(store: Store, harvest: Harvest, frontier: Frontier) -> Review:
    """Complete the account of what was lost, and sum up the pages' notes."""
    found, walls = Review(), Walls(frontier.key)
    unread: list[StoredPage] = []
    for page in store.pages.scan(harvest, heavy=()):
        walls.note(page)
        found.traps.update(dict(page.notes.get("traps", ())))
        found.warnings.update(page.notes.get("warnings", ()))
        if page.state == "lost" or "obstacle" in page.notes:
            unread.append(page)
    walls.check_not_behind_login(harvest.job)
    found.doubts = walls.doubts()
    lost = [page for page in unread if page.state == "lost"]
    if unread:
        lost += _redirected_into(unread, store, harvest, frontier)
    _mark_listings(lost, store, harvest, frontier)
    store.pages.put(harvest, lost)
    return found


def _redirected_into(
    unread: list[StoredPage], store: Store, harvest: Harvest, frontier: Frontier
) -> list[StoredPage]:
    """When many pages redirect to one login or maintenance page, each of them is lost."""
    causes = {frontier.key(page.url): page.cause for page in unread}
    lost = []
    for page in store.pages.scan(harvest, state="alias", heavy=()):
        cause = causes.get(frontier.key(page.alias_of or ""))
        is_same_page = frontier.key(page.url) == frontier.key(page.alias_of or "")
        if cause and not is_same_page and page.notes.get("link") in LINKS_TO_CONTENT:
            page.state, page.cause = "lost", f"it redirects to {page.alias_of}, and {cause}"
            page.alias_of = None
            lost.append(page)
    return lost


def _mark_listings(
    lost: list[StoredPage], store: Store, harvest: Harvest, frontier: Frontier
) -> None:
    """A lost page that we never saw may list records, unless the page that links it says not."""
    referrer, leaves = None, None
    for page in sorted(lost, key=lambda one: one.referrer or ""):
        if page.listing or page.notes.get("was_content") or not page.referrer:
            continue
        if page.referrer != referrer:
            referrer, leaves = page.referrer, _leaves(store.pages.get(harvest, page.referrer))
        is_leaf = leaves is None or frontier.key(page.url) in map(frontier.key, leaves)
        page.listing = not is_leaf and page.notes.get("link") != LinkKind.SIBLING


def _leaves(page: StoredPage | None) -> list[str] | None:
    """The links of a page that lead to one record each; None when all of them do."""
    if page is None or not page.summary:
        return []
    summary = decode(page.summary)
    if summary.navigation.role == Role.DETAIL:
        return None
    return [record.url for record in summary.shown if record.url]
