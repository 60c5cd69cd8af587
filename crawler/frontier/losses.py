"""What to call a page that was not read: lost, a dead link, or left by choice."""

import re
from http import HTTPStatus

from crawler.frontier.request import GONE, LISTED, REDIRECTS, PageRequest
from crawler.middlewares.errors import NotAPage, PageRefused, describe_failure
from crawler.store.models import GUESSED, PageState, QueuedLink, StoredPage
from extraction.blocks.obstacles import Obstacle
from extraction.discovery.addresses import acts, signs_in
from extraction.discovery.model import LinkKind

# A site's own account page sits in its menu; what these links lead to should be content.
LINKS_TO_CONTENT = (LinkKind.DOWN, LinkKind.NEXT, LISTED)
# The server finds fault with the address itself.
BAD_ADDRESS = frozenset({HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_URI_TOO_LONG})
PERMANENT_REDIRECTS = (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT)
# A footer links to the page on which consent is given.
ABOUT_CONSENT = re.compile(r"cookie|consent|privacy|gdpr", re.IGNORECASE)
EXCUSABLE_OBSTACLES: dict[str, PageState] = {"login": "left", "not_found": "dead", "hollow": "dead"}


def unread(
    asked: PageRequest, state: PageState, cause: str, status: int | None = None
) -> StoredPage:
    if asked.link.kind == GUESSED and not asked.was_content:
        # The site never gave this address, so it is neither a loss nor a broken link.
        state, cause = "left", f"its address was a guess, and {cause}"
    was_listing = asked.previous is not None and asked.previous.listing
    return StoredPage(
        url=asked.url,
        state=state,
        cause=cause,
        status=status,
        referrer=asked.link.referrer,
        listing=was_listing or asked.link.kind == LinkKind.NEXT,
        notes={"link": asked.link.kind, "was_content": asked.was_content},
    )


def after_error(asked: PageRequest, error: BaseException) -> StoredPage:
    if not isinstance(error, PageRefused):
        return unread(asked, "lost", describe_failure(error))
    is_lost = error.lost or asked.was_content
    if isinstance(error, NotAPage):
        # A card's link may well give data for a script, but a menu's or a pager's does not.
        kind = asked.link.kind
        is_lost |= kind == LinkKind.NEXT or (error.is_data and kind == LinkKind.MENU)
    return unread(asked, "lost" if is_lost else "left", error.cause)


def after_status(asked: PageRequest, status: int) -> StoredPage:
    cause = f"the server answered {status}"
    if status in GONE:
        return unread(asked, "dead", cause, status)
    if status in BAD_ADDRESS or status in REDIRECTS:
        return unless_it_was_content(asked, "dead", cause, status)
    if status == HTTPStatus.UNAUTHORIZED:
        advice = "sign in with -a login=URL, or with user:password@ in the start URL"
        return after_obstacle(asked, Obstacle("login", f"{cause}; {advice}"), status)
    return unread(asked, "lost", cause, status)


def after_obstacle(asked: PageRequest, obstacle: Obstacle, status: int) -> StoredPage:
    excuse = None if _content_expected(asked) else EXCUSABLE_OBSTACLES.get(obstacle.kind)
    is_asked_for = len(asked.trail) == 1 and not _content_expected(asked)
    if obstacle.kind == "gate" and is_asked_for and ABOUT_CONSENT.search(asked.url):
        excuse = "left"
    page = unread(asked, excuse or "lost", obstacle.reason, status)
    page.notes["obstacle"] = obstacle.kind
    return page


def fell_silent(asked: PageRequest, page: StoredPage) -> bool:
    """Whether a page has stopped showing records, as under a notice in words that we lack."""
    if page.listing or page.notes["records"]:
        return False
    if (earlier := asked.previous) is None:
        return asked.was_content
    return earlier.listing or (bool(earlier.notes.get("records")) and earlier.title != page.title)


def is_detour(asked: PageRequest, status: int) -> bool:
    """Whether a page that we once read sends us on, but only for the time being."""
    return asked.was_content and status not in PERMANENT_REDIRECTS


def after_stray_redirect(asked: PageRequest, target: str, status: int) -> StoredPage:
    """A redirect that is not followed. One to a login or an action hides what was asked for."""
    if signs_in(target):
        cause = f"it redirects to {target}; sign in with -a login=URL"
        return after_obstacle(asked, Obstacle("login", cause), status)
    cause = f"it redirects out of the scope, to {target}"
    if acts(target) and _content_expected(asked):
        return unread(asked, "lost", cause, status)
    return unless_it_was_content(asked, "left", cause, status)


def cut_short(listing: StoredPage, cause: str) -> StoredPage:
    """What a rendered listing did not get to show stands as a next page of it that was lost."""
    rest = QueuedLink(f"{listing.url}#more", referrer=listing.url, kind=LinkKind.NEXT.value)
    listing.wants.append(rest)
    return lost_part(rest.url, listing.url, cause)


def lost_part(url: str, whole: str, cause: str) -> StoredPage:
    """A list of links that is read only together with another page, and so cannot be retried."""
    return StoredPage(
        url=url, state="lost", cause=cause, listing=True, referrer=whole, notes={"part": True}
    )


def unless_it_was_content(
    asked: PageRequest, state: PageState, cause: str, status: int
) -> StoredPage:
    """What is harmless on a new address is a loss on one that we have read before."""
    return unread(asked, "lost" if asked.was_content else state, cause, status)


def _content_expected(asked: PageRequest) -> bool:
    return asked.was_content or asked.link.kind in LINKS_TO_CONTENT
