"""Listings that go on by script alone. Most servers still answer to the page's number."""

from itertools import pairwise
from urllib.parse import urlsplit

from extraction.blocks.buttons import control_of
from extraction.blocks.measures import SCRIPTED_LINKS
from extraction.blocks.model import Entry, View
from extraction.blocks.regions import SHELVES
from extraction.blocks.shells import grows_by_script
from extraction.discovery.model import Link, LinkKind, Navigation, Signal
from extraction.discovery.series import FOUND_SHARE, names_a_page, paging
from extraction.html.urls import address

USUAL_PARAMETER = "page"


def guess_next_page(view: View, navigation: Navigation, promised: int) -> Link | None:
    """`promised` is how many goods the listing says that it has."""
    url, goods = view.layout.document.url, _goods(view)
    if not (url and goods) or any(map(_turns_the_page, navigation.links)):
        return None
    is_short = _number(view) * len(goods) < FOUND_SHARE * promised
    if not (is_short or pages_by_script(view) or grows_by_script(view)):
        return None
    guess = _counted_on(url, _parameter(view))
    return Link(guess, "", LinkKind.NEXT, Signal.GUESSED_PAGE) if guess else None


def pages_by_script(view: View) -> bool:
    """Whether the goods are followed by page numbers, of which the next has no address."""
    layout, goods, number = view.layout, _goods(view), _number(view)
    if not goods or any(layout.style(one.elements[0]).hidden for one in goods):
        # What the page has hidden, it has sent.
        return False
    wanted = str(number), str(number + 1)
    for here, following in pairwise(layout.runs[goods[-1].runs[-1].index + 1 :]):
        if (here.text, following.text) == wanted and (control := control_of(following.element)):
            is_own = view.regions.of(control) not in SHELVES and not following.style.hidden
            # An address may hide the page's number. Then the first page's link shows it.
            hrefs = (one.attrs.get("href", "#") for one in (here.link, control) if one)
            return is_own and all(href.startswith(SCRIPTED_LINKS) for href in hrefs)
    return False


def _turns_the_page(link: Link) -> bool:
    return link.kind is LinkKind.NEXT or link.reason is Signal.EARLIER_PAGE


def _goods(view: View) -> list[Entry]:
    return [entry for listing in view.listings if listing.sells for entry in listing.entries]


def _number(view: View) -> int:
    return paging(address(view.layout.document.url or "")).number or 1


def _parameter(view: View) -> str:
    """A form that turns the pages has the name that the server knows."""
    document = view.layout.document
    names = (one.attrs.get("name", "") for one in document.all("button") + document.all("input"))
    plain = (name for name in names if name.isascii() and name.isidentifier())
    return next((name for name in plain if names_a_page(name.lower())), USUAL_PARAMETER)


def _counted_on(url: str, parameter: str) -> str | None:
    """None where the address counts its pages in some other way."""
    parts, here = urlsplit(url), paging(address(url))
    query = [pair for pair in parts.query.split("&") if pair]
    if here.is_marked:
        if here.number is None or f"{parameter}={here.number}" not in query:
            return None
        query.remove(f"{parameter}={here.number}")
    query.append(f"{parameter}={(here.number or 1) + 1}")
    return parts._replace(query="&".join(query), fragment="").geturl()
