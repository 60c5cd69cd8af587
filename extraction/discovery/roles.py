"""What a page is to someone who walks the site."""

from extraction.blocks.model import View
from extraction.discovery.model import Role
from extraction.discovery.turns import Turns
from extraction.html.urls import is_home


def role_of(view: View, turns: Turns) -> Role:
    """A page of a book sells nothing, whatever sums its examples show, unless it has a button."""
    if view.kind == "detail":
        in_book = not view.has_button and (
            turns.is_book or bool(turns.preceding and turns.following)
        )
        # A home page may show off one product, and still leads to all the others.
        url = view.layout.document.url
        return Role.TEXT if in_book or is_home(url) else Role.DETAIL
    if view.price_tables or any(listing.sells for listing in view.listings):
        return Role.LISTING if turns.is_book and not view.has_button else Role.CATALOGUE
    return Role.TEXT if view.kind == "other" else Role.LISTING
