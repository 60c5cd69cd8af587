"""What speaks for a page's being about one thing on offer, and for its being a list of goods."""

import re
from math import log2

from extraction.blocks.class_names import words_in
from extraction.blocks.listings.price_tags import is_price_tag
from extraction.blocks.measures import line_at
from extraction.blocks.model import Entry, PriceTable
from extraction.blocks.prices import Price, Role
from extraction.blocks.prices.sales import neighbours
from extraction.blocks.regions import Region
from extraction.html.markup import read_markup
from extraction.html.urls import is_home
from extraction.sdom.candidate import Features
from extraction.sdom.context import Context
from extraction.sdom.names import SAME_NAME, is_site_page
from extraction.sdom.scope import Scope
from extraction.sdom.slots import path_of
from extraction.visual.areas import Line
from extraction.visual.layout import join_runs
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# What belongs to a title stands within this many shown lines of it.
NEAR_LINES, FORM_LINES = 25, 4
# A price tag has no more other characters than this on its line. A line of the second length
# tells a story.
MAX_TAG_WORDING, STORY_LENGTH = 40, 250
# So many priced lines may be one product's: its price, a member's, an instalment.
MAX_OWN_LINES = 3
# So many goods are a shelf.
SHELF = 4
# So many lines of plain text describe a thing.
DESCRIBED_LINES = 15
# The ends of a slider stand this close, and differ more than a sale price from the former one.
SLIDER_RUNS, SLIDER_RATIO = 2, 2
# An entry gives its name within this many runs.
NAME_RUNS = 5
COUNT = re.compile(r"(?<![\d.,])\d{1,3}(?:[.,]?\d{3})? ?")
MAX_COUNT_LENGTH = 60
OPTION_TERMS = ("size", "color", "min_quantity")
TITLES_WITHOUT_GOODS = (
    ("regions", "basket"),
    ("listings", "service_page"),
    ("obstacles", "not_found_name"),
    ("obstacles", "login_topic"),
)


def of_any_page(scope: Scope) -> Features:
    """A basket, a table of delivery costs or an error page shows prices, and offers no goods."""
    page, title, line = scope.page, fold(scope.name), scope.title_line
    opening = (
        [one.folded for one in page.lines[line : line + 2] if not one.hidden]
        if line is not None
        else []
    )
    apologies = phrases("obstacles", "not_found_says"), phrases("listings", "no_results")
    return {
        "service_page": any(phrases(*concept).is_all_of(title) for concept in TITLES_WITHOUT_GOODS),
        "apology": any(words.search(text) for text in opening for words in apologies),
        "asks_for_a_password": _asks_for_a_password(scope),
    }


def _asks_for_a_password(scope: Scope) -> bool:
    page = scope.page
    return not scope.button and any(
        field.attrs.get("type", "").lower() == "password"
        and page.view.regions.is_content(field)
        and not page.layout.style(field).hidden
        and 0
        < page.distance(scope.title_line or 0, line_at(page.layout, field).index)
        <= FORM_LINES
        for field in (page.document.all("input") if page.lines else ())
    )


def of_an_offer(scope: Scope) -> Features:
    """By its title an offer has a price, a button, a code and its stock, or how to ask."""
    page, markup = scope.page, read_markup(scope.page.document)
    named = [one for one in scope.stated if one.item not in (markup.open_graph, *markup.strays)]
    price, title = scope.winner("price"), scope.title
    near = [line.folded for line in scope.near if not line.hidden]
    own_buttons = [one for one in page.buttons[:NEAR_LINES] if not scope.is_foreign(one.element)]
    stock, sku = scope.winner("availability"), scope.winner("sku")
    description, picture = scope.winner("description"), scope.winner("image")
    features: Features = {
        "no_title": title is None,
        "title_unshown": scope.title_line is None,
        "home_page": is_home(page.document.url),
        "any_sites_page": is_site_page(scope.name) or page.names.is_site_page,
        "search_page": bool(phrases("offers", "search_title").search(fold(scope.name))),
        "product_markup": bool(named),
        "stated_code": any(term in one.terms for one in named for term in ("sku", "gtin", "mpn")),
        "stated_price": price is not None and any("price" in one.terms for one in scope.stated),
        "product_in_open_graph": "product" in markup.open_graph.types,
        "article_markup": markup.is_article and not named,
        "price_on_request": any(map(phrases("prices", "on_request").search, near)),
        "asks_for_a_quote": any(map(phrases("offers", "quote").starts, near)),
        "button": scope.button is not None,
        "real_button_by_title": scope.button is not None
        and scope.button.element.tag != "a"
        and page.size(scope.block) <= NEAR_LINES,
        "many_buttons": len(own_buttons) > MAX_OWN_LINES,
        "stock_remark": any(
            one.features.get("remark") or one.method == "query"
            for one in scope.candidates.get("availability", ())
            if one.score > 0
        ),
        "sold_out_at_once": stock is not None
        and stock.value != "InStock"
        and bool(stock.features.get("among_first_facts")),
        "shown_code": sku is not None and sku.method != "markup",
        "reviews": scope.winner("review_count") is not None or scope.winner("rating") is not None,
        "variants": scope.winner("variants") is not None,
        "labelled_description": description is not None and description.method == "query",
        "pictured": picture is not None
        and picture.features.get("captioned_with_the_name", 0) > 0.5,
    }
    if shown := scope.price:
        features |= _of_the_price(scope, shown)
    return features


def _of_the_price(scope: Scope, price: Price) -> Features:
    """A price tag stands by itself, close to the title or the button unless it is labelled."""
    page, view = scope.page, scope.page.view
    winner = scope.winner("price")
    assert winner is not None
    has = winner.features.get
    distance = abs(page.distance(scope.title_line or 0, price.line.index))
    is_marked = has("labelled_a_price") or has("beside_a_former_price")
    is_own = view.regions.is_content(price.element)
    is_placed = has("near_the_button") or (is_own and (distance <= NEAR_LINES or is_marked))
    is_plain = (
        price.role not in (Role.MENTION, Role.UNSIGNED) and price.stray_length <= MAX_TAG_WORDING
    )
    is_told = len(price.line.text) > STORY_LENGTH and price.figure.style == price.line.runs[0].style
    item = price.element.closest("li")
    costs = view.prices.within(item.parent)[: 2 * SHELF] if item and item.parent else []
    return {
        "shows_a_price": 1,
        "price_tag": bool(is_plain and is_placed and is_price_tag(price)),
        "price_stated_too": bool(has("stated_too")),
        "price_by_the_title": distance <= 1 and not price.before,
        "price_in_a_story": is_told,
        "price_in_the_basket": view.regions.of(price.element) is Region.BASKET,
        "one_of_several_costs": sum(one.is_asked and one.is_of_something_else for one in costs)
        >= MAX_OWN_LINES
        and price.is_of_something_else,
        "price_among_other_figures": not scope.button
        and any(
            price.element in table.element and not _lists_options(scope, table)
            for table in view.tables
            if table.has_headers and len(table.rows) > 1
        ),
    }


def _lists_options(scope: Scope, table: Table) -> bool:
    """Its rows are the sizes, colours or quantities of one thing."""
    label = table.labels[0] if table.labels else ""
    term = scope.schema.term_for(label)
    is_quantity = phrases("tables", "quantity").search(fold(label)) is not None
    return is_quantity or (term is not None and term.name in OPTION_TERMS)


def against_tables(scope: Scope, tables: list[PriceTable]) -> Features:
    """The only prices are those of a table's rows, and no one button buys whichever is chosen."""
    for one in tables:
        element = one.table.element
        start = line_at(scope.page.layout, element).index
        is_next = scope.page.distance(scope.title_line or 0, start) <= 2 * NEAR_LINES
        if scope.price.element in element if scope.price else is_next:
            has_one_button = scope.button is not None and scope.button.element not in element
            if one.names_goods or not (has_one_button or _lists_options(scope, one.table)):
                return {"prices_are_the_rows": 1}
    return {}


def is_among_its_own_parts(scope: Scope, entries: list[Entry]) -> bool:
    """What the page is called stands in one of them, so they are its parts, and no other goods."""
    if scope.title is None:
        return False
    has = scope.title.features.get
    is_its_name = has("opens_page_title") or has("like_page_title", 0) > SAME_NAME
    is_its_own = is_its_name and not has("links_away")
    if not (is_its_own and any(scope.title_element in one for one in entries)):
        return False
    # A listing's cards may each name their category.
    return sum(any(run.text == scope.name for run in one.runs) for one in entries) <= 1


def against_entries(scope: Scope, entries: list[Entry]) -> Features:
    """Whether the title, the price and the button are the page's own, or those of its goods."""
    if not entries or is_among_its_own_parts(scope, entries):
        return {}
    page, price = scope.page, scope.price
    button, first = scope.button.element if scope.button else None, entries[0]
    are_things = any(entry.link or entry.image for entry in entries)
    title = scope.title_line or 0
    features: Features = {
        "title_of_an_entry": len(entries) > 1
        and any(scope.title_element in one for one in entries),
        "goods_of_its_name": sum(
            scope.name in join_runs(one.runs[:NAME_RUNS]) for one in entries[:SHELF]
        )
        > 1
        and bool(scope.stated[1:]),
        "button_before_the_goods": button is not None and button.index < first.elements[0].index,
        "button_of_an_entry": button is not None and any(button in one for one in entries[:-1]),
        "one_button_for_all": button is not None and len(page.buttons) == 1 and not are_things,
    }
    if price is None:
        asks = phrases("prices", "on_request").search
        return features | {
            "entries_ask_for_a_call": any(
                asks(x.folded) for one in entries[:SHELF] for x in one.lines
            )
        }
    start, place = page.lines[title].runs[0].index, price.figure.index
    is_listed = any(one.runs[0].index <= place <= one.runs[-1].index for one in entries)
    asking = [
        one
        for one in entries
        if any(x.role is Role.CURRENT for x in page.view.prices.among(one.runs))
    ]
    are_lines = len(entries) <= MAX_OWN_LINES and all(len(one.lines) == 1 for one in entries)
    has_one_label = price.label is not None and len(scope.tree.labels_in(price.line)) <= 1
    are_its_lines = not are_things and (len(asking) == 1 or (are_lines and has_one_label))
    to_goods = page.distance(title, first.runs[0].line.index)
    return features | {
        "price_of_an_entry": is_listed and are_things,
        "price_of_a_plain_row": is_listed and not are_things and not are_its_lines,
        "shelf_before_the_price": sum(
            start < one.runs[0].index < place for one in entries if one.link
        )
        > SHELF,
        "goods_nearer_than_the_price": page.distance(price.line.index, title) > to_goods > 0,
        "price_of_a_filter": not is_listed and _is_a_filters(scope, price),
        "described_before_the_goods": not is_listed and _is_described_first(scope, price, first),
    }


def _is_a_filters(scope: Scope, price: Price) -> bool:
    """Whether the sum filters or heads a listing: a range, a link, a slider, "Gifts under $20"."""
    view = scope.page.view
    if price.high or price.figure.link or price.is_of_something_else:
        return True
    beside = neighbours(view.prices, price, SLIDER_RUNS)
    ends = (sorted((one.amount, price.amount)) for one in beside if one.is_asked or not one.amount)
    is_slider = not price.label and any(high > SLIDER_RATIO * low for low, high in ends)
    return is_slider or not view.regions.is_content(price.element)


def _is_described_first(scope: Scope, price: Price, first: Entry) -> bool:
    """Whether much prose follows the price before any other goods. A listing has filters there."""
    lines = scope.page.lines[price.line.index : first.runs[0].line.index]
    shown = [line.runs[0] for line in lines if not line.hidden]
    told = [run for run in shown if not run.link and not run.element.closest("label")]
    return len(told) >= max(DESCRIBED_LINES, len(shown) / 2)


def promised_count(page: Context, entries: list[Entry]) -> int | None:
    """The "37 items" or "1-12 of 37 results" that stands just above the goods."""
    first = entries[0].runs[0].line.index if entries else 0
    lines = reversed(page.lines[max(first - 2 * NEAR_LINES, 0) : first])
    counts = [(path_of(line.element), count) for line in lines if (count := _count_in(page, line))]
    # Like lines with different counts are those of the tiles of other listings.
    own = (n for path, n in counts if all(m == n for other, m in counts if other == path))
    return next(own, None) or _count_for_scripts(page)


def _count_in(page: Context, line: Line) -> int | None:
    is_plain = len(line.text) <= MAX_COUNT_LENGTH and not (line.hidden or line.runs[0].link)
    if is_plain and page.view.regions.is_content(line.element):
        for number in COUNT.finditer(line.folded):
            if phrases("listings", "totals").starts(line.folded[number.end() :]):
                return int(re.sub(r"\D", "", number[0]))
    return None


def _count_for_scripts(page: Context) -> int | None:
    """A pager that a script draws is told the count in a field such as `totalItems`."""
    for field in page.document.all("input"):
        attrs = field.attrs
        if attrs.get("type") == "hidden" and COUNT.fullmatch(attrs.get("value", "")):
            words = set(words_in(attrs.get("name") or attrs.get("id", "")))
            is_of_goods = not phrases("listings", "totals").all.isdisjoint(words - {"total"})
            if "total" in words and is_of_goods and page.view.regions.is_content(field):
                return int(re.sub(r"\D", "", attrs["value"]))
    return None


def of_goods(count: int, entries: list[Entry]) -> Features:
    are_plain = bool(entries) and not any(entry.link or entry.image for entry in entries)
    costs = [phrases("prices", kind).search for kind in ("delivery", "instalment")]
    openings = [
        fold(one.runs[0].text).replace(" ", "", not one.runs[0].text.isascii())
        for one in entries[:SHELF]
    ]
    are_costs = 0 < len(entries) <= SHELF and any(cost(text) for text in openings for cost in costs)
    return {
        "goods": 1,
        "more_goods": log2(count),
        "plain_goods": are_plain,
        "goods_are_costs": are_costs,
        "only_two_goods": count == 2,
    }
