"""The signs that one page is another's standard parent, and what each is worth."""

from enum import IntFlag, auto
from functools import cache

from extraction.discovery.model import Relation


class Sign(IntFlag):
    # The parent's pager continues on the page, or names it by number.
    NEXT_PAGE = auto()
    PAGE_NUMBER = auto()
    # The parent shows the page in a frame, or refreshes to it.
    FRAME = auto()
    # The page's "Up" link names the parent.
    UP_LINK = auto()
    # The parent is one thing, and links to the page for more about it.
    SUB_PAGE = auto()
    # The page's breadcrumb ends with the parent.
    BREADCRUMB = auto()
    # The page's own menu shows it beneath the parent.
    MENU_TRAIL = auto()
    # The page is an entry of the parent's catalogue, or of a listing that sells nothing.
    OFFER = auto()
    ENTRY = auto()
    # The start page's contents, or a menu, nests the page beneath the parent.
    OUTLINE = auto()
    # The page is numbered 2.3 and the parent 2.
    NUMBERING = auto()
    # The page stands at the top level of the home page's menu.
    MAIN_MENU = auto()
    # The parent's own content lists the page.
    CONTENTS = auto()
    # The page lies in the parent's directory.
    DIRECTORY = auto()
    # The breadcrumb has the parent alone, on a site whose breadcrumbs can be longer.
    TOP_BREADCRUMB = auto()
    # The breadcrumb names the parent, but may have left levels out.
    SHORT_BREADCRUMB = auto()
    # The page links back to the parent.
    BACK_LINK = auto()
    # The parent lists the page, but among neighbours or among everything.
    LOOSE_LIST = auto()
    # The parent's text mentions the page.
    MENTION = auto()
    # The page's address is the parent's and more.
    NAMESAKE = auto()
    # Both lie in one directory, apart from the start page.
    SAME_DIRECTORY = auto()
    # The parent's contents go on with the page's own first item. It is no sign by itself.
    UNFOLDED = auto()
    # The parent's list has its own next page, so it is no list of cross-references.
    READS_ON = auto()
    # The page is the neighbour of one of the parent's children.
    BESIDE = auto()
    # The parent's menu has the page.
    MENU = auto()
    # The parent lists a tag's or a brand's goods, which have their homes in categories.
    CROSS_LISTING = auto()
    # The parent comes after the page in reading order.
    LATER = auto()
    # The two are numbered in one series, as chapters 2 and 5 are.
    PEER = auto()
    # The parent also lists another page that lists this one: contents show grandchildren too.
    GRANDPARENT = auto()


WEIGHTS = {
    Sign.NEXT_PAGE: 250,
    Sign.PAGE_NUMBER: 200,
    Sign.FRAME: 160,
    Sign.UP_LINK: 150,
    Sign.SUB_PAGE: 80,
    Sign.BREADCRUMB: 70,
    Sign.MENU_TRAIL: 50,
    Sign.OFFER: 40,
    Sign.OUTLINE: 30,
    Sign.NUMBERING: 30,
    Sign.MAIN_MENU: 26,
    Sign.TOP_BREADCRUMB: 26,
    Sign.CONTENTS: 20,
    Sign.DIRECTORY: 15,
    Sign.SHORT_BREADCRUMB: 12,
    Sign.BACK_LINK: 10,
    Sign.LOOSE_LIST: 7,
    Sign.READS_ON: 6,
    Sign.MENTION: 4,
    Sign.ENTRY: 3,
    Sign.NAMESAKE: 2,
    Sign.SAME_DIRECTORY: 2,
    Sign.BESIDE: 2,
    Sign.MENU: 1,
    Sign.UNFOLDED: 0,
    Sign.CROSS_LISTING: -10,
    Sign.LATER: -15,
    Sign.PEER: -15,
    Sign.GRANDPARENT: -18,
}
NO_SIGN = Sign(0)
LISTED = Sign.CONTENTS | Sign.OFFER
CONTINUED = Sign.NEXT_PAGE | Sign.PAGE_NUMBER
# These only settle which of several links counts.
SUPPORTING = Sign.NAMESAKE | Sign.SAME_DIRECTORY | Sign.READS_ON


@cache
def weight_of(signs: Sign) -> int:
    return sum(WEIGHTS[sign] for sign in signs)


@cache
def reason_of(signs: Sign) -> str:
    """The name of the weightiest sign."""
    return str(max(signs & ~SUPPORTING or signs, key=WEIGHTS.__getitem__).name).lower()


def relation_of(signs: Sign) -> Relation:
    if signs & CONTINUED:
        return Relation.NEXT
    return Relation.FRAME if Sign.FRAME in signs else Relation.DOWN
