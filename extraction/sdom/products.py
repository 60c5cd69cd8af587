"""One page's products: the one that it may be about, those that it may list, and which it is."""

from extraction.blocks.listings import describe_entries
from extraction.blocks.model import Entry, Kind, Listing, PriceTable, View
from extraction.blocks.price_tables import find_price_tables, note_on_prices
from extraction.schemas import Schema
from extraction.sdom import offers
from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.context import Context
from extraction.sdom.entries import drafts_of, read_entries
from extraction.sdom.finders.columns import find_in_columns
from extraction.sdom.finders.product_values import is_placeholder
from extraction.sdom.finders.taught import is_taught_to_be_a_record
from extraction.sdom.ranking import rank, score
from extraction.sdom.reader import add, draft_of, rank_term, read_title, read_values
from extraction.sdom.reading import DETAIL, ENTRY, LIST, PAGE, ROW, Draft, Reading
from extraction.sdom.scope import Scope
from extraction.visual.tables import Cell, Row

TABLES = ("kind",)
# No listing could outweigh an offer that scores this much under the page's only main heading.
PLAINLY_AN_OFFER = 11.0
# Nor one that scores this much, where the page has no other price.
LIKELY_AN_OFFER = 7.0
# The site's votes cannot make up for more than this, so such a reading is not kept.
HOPELESS = 9.0
# A table is the page's point when it holds this share of the page's own text.
MIN_TABLE_SHARE = 0.4


def read_products(page: Context, schema: Schema, sets_view: bool = False) -> Reading:
    """With `sets_view`, the view gets its title, kind and listings from this reading."""
    view, url = page.view, page.document.url
    subject = Scope(page, schema, PAGE, page.lines)
    read_title(subject)
    if sets_view:
        _set_title(page, subject.title)
    read_values(subject)
    common = offers.of_any_page(subject)
    tables = find_price_tables(view, schema)
    detail = _kind(
        DETAIL, common | offers.of_an_offer(subject) | offers.against_tables(subject, tables)
    )
    chosen = (one for one in subject.candidates.get("price", ()) if one.is_users)
    # On a listing, the same slot or selector finds the price of a card.
    if any(not subject.is_foreign(one.place) for one in chosen):
        detail.features["chosen_by_the_user"] = 1
    detail.features["taught_to_be_one"] = is_taught_to_be_a_record(subject)
    listings: list[Listing] = []
    entries: list[Entry] = []
    if not (_is_plain(subject, detail) or _has_no_rival(subject, detail)):
        listings, tables = _settle(_others(subject, page.listings.of_goods()), tables)
        entries = [entry for listing in listings for entry in listing.entries]
        detail.features |= offers.against_entries(subject, entries)
    count = sum(len(one.entries) for one in listings) + sum(len(one.table.rows) for one in tables)
    kinds = [detail, _kind(LIST, common | offers.of_goods(count, entries))] if count else [detail]
    for kind in kinds[1:]:
        kind.features["parts_of_its_subject"] = offers.is_among_its_own_parts(subject, entries)
    score(kinds, TABLES)
    reading = Reading(kinds=kinds)
    if sets_view:
        _set_view(page, subject, reading.kind, listings, tables)
    if subject.title and url:
        add(
            subject,
            [Candidate("url", url, subject.title.text, subject.title.element, {"own_address": 1})],
        )
        rank_term(subject, schema.terms["url"])
    reading.subject = draft_of(subject, url)
    if count and kinds[1].score > detail.score - HOPELESS:
        reading.entries = _read_goods(page, schema, listings, tables)
        reading.promised = offers.promised_count(page, entries)
    return reading


def _kind(name: str, features: Features) -> Candidate:
    return Candidate("kind", name, "", features=features)


def _is_plain(subject: Scope, detail: Candidate) -> bool:
    score([detail], TABLES)
    title = subject.title
    is_alone = title is not None and bool(title.features.get("only_h1"))
    has_one_button = detail.features["real_button_by_title"] and not detail.features["many_buttons"]
    return is_alone and detail.score >= PLAINLY_AN_OFFER and bool(has_one_button)


def _has_no_rival(subject: Scope, detail: Candidate) -> bool:
    """Goods that could outweigh an offer would have prices, in the page's own content."""
    view, price = subject.page.view, subject.price
    if price is None or detail.score < LIKELY_AN_OFFER or subject.cards.is_in_row(price.element):
        return False
    own = (one for one in view.prices.all if one.is_asked and view.regions.is_content(one.element))
    if detail.features["product_markup"] and detail.features["price_stated_too"]:
        return all(one.element in subject.block and one.element not in subject.cards for one in own)
    return all(abs(subject.page.distance(one.line.index, price.line.index)) <= 1 for one in own)


def _others(subject: Scope, listings: list[Listing]) -> list[Listing]:
    """A lone entry under the page's main heading is its subject again."""
    title = subject.title
    if title is None or not title.features.get("h1") or title.features.get("links_away"):
        return listings
    return [one for one in listings if one.entries[1:] or title.place not in one.entries[0]]


def _settle(
    listings: list[Listing], tables: list[PriceTable]
) -> tuple[list[Listing], list[PriceTable]]:
    """Goods are in tables or in listings: in whichever has more of them."""
    if not tables:
        return listings, []
    tabled = {one.table.element for one in tables}
    apart = [
        one
        for one in listings
        if one.element.closest("table") not in tabled and one.element not in tabled
    ]
    entries = [entry for listing in apart for entry in listing.entries]
    # A table in each card gives that product's sizes or quantities.
    is_in_a_card = not tables[0].names_goods and any(
        tables[0].table.element in one for one in entries
    )
    if is_in_a_card or sum(len(one.table.rows) for one in tables) <= len(entries):
        return apart, []
    return [], tables


def _set_title(page: Context, title: Candidate | None) -> None:
    view = page.view
    view.name = title.words if title else ""
    is_shown = title is not None and title.line is not None
    view.title, page.title_excerpts = (
        (title.place, title.source) if title and is_shown else (None, [])
    )


def _title_of_a_list(subject: Scope, listings: list[Listing]) -> Candidate | None:
    """None of its entries' names."""
    entries = [entry for listing in listings for entry in listing.entries]
    if subject.title is None or not any(subject.title.place in entry for entry in entries):
        return subject.title
    titles = subject.candidates[subject.title.term]
    return rank(one for one in titles if not any(one.place in entry for entry in entries)).winner


def _set_view(
    page: Context,
    subject: Scope,
    kind: str | None,
    listings: list[Listing],
    tables: list[PriceTable],
) -> None:
    view = page.view
    view.has_button = subject.button is not None
    if kind == DETAIL:
        view.kind = "detail"
    elif kind == LIST:
        view.listings, view.price_tables = listings, tables
        view.kind = "table" if tables else "list"
        _set_title(page, _title_of_a_list(subject, listings))
    else:
        view.listings = [] if listings or tables else page.listings.of_other_things()
        view.kind = _kind_without_goods(view)


def _kind_without_goods(view: View) -> Kind:
    headed = (one for one in view.tables if one.has_headers and len(one.rows) > 1)
    own = (one for one in headed if view.regions.is_content(one.element))
    tabled = sum(len(line.text) for table in own for line in view.layout.lines_in(table.element))
    if tabled and tabled >= MIN_TABLE_SHARE * sum(
        len(x.text) for x in view.content_lines if not x.hidden
    ):
        return "table"
    return "list" if view.listings else "other"


def _read_goods(
    page: Context, schema: Schema, listings: list[Listing], tables: list[PriceTable]
) -> list[Draft]:
    groups = [
        [
            Scope(page, schema, ENTRY, one.lines, one, holder=listing.element)
            for one in listing.entries
        ]
        for listing in listings
    ]
    drafts = []
    for scopes in (*groups, *(_rows(page, schema, table) for table in tables)):
        read_entries(scopes)
        drafts += drafts_of([scope for scope in scopes if scope.title])
    return drafts


def _rows(page: Context, schema: Schema, goods: PriceTable) -> list[Scope]:
    """Each row as an entry whose text is its naming cell."""
    layout, table, note = page.layout, goods.table, note_on_prices(page.view, goods.table)
    scopes, linked = [], []
    for row in table.rows:
        if row.sums_up or (named := _naming_cell(row, goods.columns)) is None:
            continue
        cells = [cell.element for cell in row.cells if cell]
        # A cell of one line is the name as it stands.
        runs = layout.runs_in(named.element)
        entry = Entry([row.element] if row.element else cells, runs)
        if any(page.document.first(tag, one) for one in entry.elements for tag in ("a", "img")):
            linked.append(entry)
        lines = list(dict.fromkeys(line for cell in cells for line in layout.lines_in(cell)))
        scopes.append(Scope(page, schema, ROW, lines, entry, table, row, goods, table.element))
        add(scopes[-1], find_in_columns(scopes[-1], note))
    describe_entries(layout, page.view.prices, linked)
    return scopes


def _naming_cell(row: Row, columns: dict[str, int]) -> Cell | None:
    cell = row.cells[columns["name"]] if "name" in columns else row.title
    # One cell across the name and the price is a remark on the row above.
    is_remark = "price" in columns and row.cells[columns["price"]] is cell
    return cell if cell and not is_placeholder(cell.text) and not is_remark else None
