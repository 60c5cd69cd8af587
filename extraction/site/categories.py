"""A thing's categories, by the site's own navigation: the listings that show it."""

from extraction.discovery.refinements import cuts_across
from extraction.html.urls import is_home
from extraction.records import Evidence, Record
from extraction.schemas.labels import COLON
from extraction.sdom.candidate import Candidate, key_of
from extraction.sdom.names import names_all_goods
from extraction.sdom.ranking import gain
from extraction.site.pages import Site
from extraction.site.subtree import TABLES, Part, Subtree
from extraction.site.things import Thing

TITLE_ELEMENT = "/html/head/title"


def shelves_of(site: Site, thing: Thing, home: list[str], brand: str) -> list[Candidate]:
    """The nearest first: the deepest in its home branch. `brand` is the key of its brand."""
    if "categories" not in site.schema.terms:
        return []
    paths = {mention.page: site.placements[mention.page].path for mention in thing.mentions}
    pages = [page for page, path in paths.items() if path and path[-1] and not cuts_across(page)]

    def is_vague(page: str) -> bool:
        title = paths[page][-1]
        return is_home(page) or names_all_goods(title) or key_of(title) == brand

    pages.sort(
        key=lambda page: (is_vague(page), list(paths[page][: len(home)]) != home, -len(paths[page]))
    )
    titles = (paths[page][-1] for page in pages)
    shelves = [Candidate("category", _less_label(site, title), title) for title in titles]
    if pages:
        _place_title(site, pages[0], shelves[0])
        shelves[0].score = gain({"lists_it": 1, "names_all_goods": is_vague(pages[0])}, TABLES)
    return shelves


def _less_label(site: Site, title: str) -> str:
    """A listing may be headed "Category: Bags"."""
    label, *name = COLON.split(title, maxsplit=1)
    term = site.schema.term_for(label) if name else None
    return (name[0].strip() or title) if term and term.name == "category" else title


def _place_title(site: Site, page: str, shelf: Candidate) -> None:
    """A listing is named by its first page."""
    page = site.first_page(page)
    navigation = site.load(page).navigation
    shelf.text, shelf.page = navigation.title, page
    shelf.xpath = navigation.title_xpath or TITLE_ELEMENT


def add_categories(subtree: Subtree, record: Record) -> None:
    names = {shelf.value for shelf in subtree.shelves}
    # A table may group its rows under headings of its own.
    groups = (draft.best("category") for part, draft in subtree.parts if part is Part.ENTRY)
    names.update(group.value for group in groups if group)
    if subtree.shelves:
        nearest = subtree.shelves[0]
        proof = Evidence(text=nearest.text, page=nearest.page, xpath=nearest.xpath, method="visual")
        record.evidence["categories"] = proof
    elif "category" in record.fields and "categories" not in record.fields:
        names.add(record.fields["category"])
        record.evidence["categories"] = record.evidence["category"]
    if names:
        record.fields["categories"] = sorted(names)
