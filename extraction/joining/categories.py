"""A record's place in the site: its document, its path, and the categories that list it."""

from extraction.discovery.model import Relation
from extraction.discovery.refinements import cuts_across
from extraction.joining.site import Site
from extraction.joining.things import Thing
from extraction.records import Evidence, Record

TITLE_ELEMENT = "/html/head/title"


def situate(site: Site, thing: Thing, record: Record) -> None:
    """Fill in `document` and `path` and, where the schema has them, the categories."""
    own = next((page for page in thing.pages if page in site.placements), None)
    place = site.placements[own or thing.mentions[0].page]
    record.document = place.document
    if own is None:
        record.path = list(place.path)
    elif place.parent is not None:
        record.path = list(site.placements[place.parent].path)
    if "categories" in site.schema.terms:
        _add_categories(site, thing, record)


def _categories(site: Site, thing: Thing, home: tuple[str, ...]) -> list[str]:
    """The categories that list the thing, the nearest first: the deepest in its home branch."""
    paths = {mention.page: site.placements[mention.page].path for mention in thing.mentions}
    pages = [page for page, path in paths.items() if path and not cuts_across(page)]
    return sorted(pages, key=lambda page: (paths[page][: len(home)] != home, -len(paths[page])))


def _add_categories(site: Site, thing: Thing, record: Record) -> None:
    titled = _categories(site, thing, tuple(record.path))
    names = {site.placements[page].path[-1] for page in titled} - {""}
    # A table may group its rows under headings of its own.
    grouped = (site.entries(page)[place].fields.get("category") for page, place in thing.mentions)
    names.update(filter(None, grouped))
    if titled and (nearest := site.placements[titled[0]].path[-1]):
        record.evidence["categories"] = _title_evidence(site, titled[0])
        if "category" not in record.fields:
            record.fields["category"] = nearest
            record.evidence["category"] = record.evidence["categories"]
    elif "category" in record.fields and "categories" not in record.fields:
        names.add(record.fields["category"])
        if proof := record.evidence.get("category"):
            record.evidence["categories"] = proof
    if names:
        record.fields["categories"] = sorted(names)


def _title_evidence(site: Site, page: str) -> Evidence:
    """A listing is named by its first page."""
    while (place := site.placements[page]).relation is not Relation.DOWN and place.parent:
        page = place.parent
    navigation = site.load(page).navigation
    xpath = navigation.title_xpath or TITLE_ELEMENT
    return Evidence(text=navigation.title, page=page, xpath=xpath, method="visual")
