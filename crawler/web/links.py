"""Why a link was followed or left, in words."""

REASONS = {
    "file": "it is a file",
    "other_site": "it leads to another site",
    "acting_address": "its address does something",
    "acting_label": "its label says that it does something",
    "form_label": "it opens a form",
    "refresh": "the page redirects there",
    "frame": "it is a frame of the page",
    "next_page": "it is the listing's next page",
    "page_number": "it is a page of the listing",
    "earlier_page": "it is an earlier page of the listing",
    "up_link": "it leads up",
    "breadcrumb": "it is a breadcrumb",
    "back": "it leads back",
    "home": "it leads to the home page",
    "switcher": "it switches the language, country or view",
    "entry": "it is an entry of the listing",
    "filter": "it filters or sorts the listing",
    "sub_page": "it is a further page about the same thing",
    "submenu": "it is under this page in the menu",
    "contents": "it is in a table of contents",
    "beneath": "its address is beneath this page's",
    "variation": "it is a variation of this page",
    "menu": "it is in a menu",
    "menu_frame": "it is a frame with a menu",
    "neighbour": "it leads to a neighbouring page",
    "recommended": "it is a recommendation",
    "mention": "the text only mentions it",
}


def in_words(reason: str) -> str:
    return REASONS.get(reason) or reason.replace("_", " ")
