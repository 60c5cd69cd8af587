"""A last look over a walk's pages, for what no single page could tell."""

from collections import Counter

from crawler.frontier import Frontier
from crawler.frontier.checkpoint import start_page, stored_scope
from crawler.frontier.losses import LINKS_TO_CONTENT
from crawler.pipelines.walls import Walls
from crawler.store import Store
from crawler.store.models import Harvest, StoredPage
from extraction.discovery.model import LinkKind, Role
from extraction.summary import decode

WARNINGS_KEPT = 20


def review(store: Store, harvest: Harvest) -> None:
    """Complete the account of what was lost, and sum up the pages' notes in the harvest."""
    scope = stored_scope(harvest.job, start_page(store, harvest))
    assert scope is not None
    frontier = Frontier(scope)
    walls, traps, warnings = Walls(frontier.key), Counter[str](), Counter[str]()
    unread: list[StoredPage] = []
    for page in store.pages.scan(harvest, heavy=()):
        walls.note(page)
        traps.update(dict(page.notes.get("traps", ())))
        warnings.update(page.notes.get("warnings", ()))
        if page.state == "lost" or "obstacle" in page.notes:
            unread.append(page)
    walls.check_not_behind_login(harvest.job)
    harvest.doubts = walls.doubts()
    harvest.stats["traps"] = traps.most_common()
    harvest.stats["warnings"] = warnings.most_common(WARNINGS_KEPT)
    lost = [page for page in unread if page.state == "lost"]
    if unread:
        lost += _redirected_into(unread, store, harvest, frontier)
    _mark_listings(lost, store, harvest, frontier)
    store.pages.put(harvest, lost)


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
