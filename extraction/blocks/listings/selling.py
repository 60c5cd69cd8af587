"""Whether a group's members are things for sale."""

import re
from collections.abc import Sequence

from extraction.blocks.listings.stretches import (
    CARD,
    FEW,
    LINK,
    PICTURE,
    PRICE,
    SAMPLE,
    Group,
    Stretch,
    Survey,
    leads_on,
    mostly,
)
from extraction.schemas import load_schema
from extraction.values.characters import contains_colon, has_digit
from extraction.visual.areas import Run
from extraction.visual.tables import Table
from extraction.vocabulary import fold, phrases

# The share of the members that must show a price, unless they have pictures and links too.
MIN_PRICED = 0.5
# A button or a label has no more characters than this.
MAX_SIGN_LENGTH = 50
MAX_RUNS_READ = 40
# The lines that one of very few cards may have, and how many times those of another.
MAX_CARD_LINES, MAX_PRICED_LINES = 30, 50
MAX_UNEVENNESS = 3
# Labels that only goods bear, and those that make an offer together with one of them.
GOODS_TERMS = frozenset({"sku", "mpn", "brand", "spec", "material", "price"})
OFFER_TERMS = GOODS_TERMS | {"origin", "vendor"}
LABEL = re.compile(r"([^\s:：;,，][^:：;,，]{0,24})[:：]")
LABEL_END = re.compile(r"[:：\d]")
CATEGORY_KEY = re.compile(r"^(?:cat|class|sort|type)[^&]*$")
COUNT = re.compile(r"\(?\d+ ?(\D+)")


def sells(survey: Survey, group: Group) -> bool:
    sample = group.members[:SAMPLE]
    if len(sample) < FEW and _are_page_parts(survey, sample):
        return False
    if mostly(_is_a_tile(survey, one) for one in sample):
        return False
    if mostly(is_no_good(survey, one) for one in sample[:FEW]):
        return False
    if group.traits & CARD == CARD or group.share(PRICE) >= MIN_PRICED:
        return True
    return mostly(_is_an_offer(survey, one) for one in sample)


def is_a_catalogue(survey: Survey, group: Group) -> bool:
    """With no price or word of trade, pictures whose links are filed as products are goods."""
    sample = group.members[:SAMPLE]
    if len(sample) < FEW or group.traits & (PICTURE | LINK) != PICTURE | LINK:
        return False
    return mostly(
        _leads_to_a_product(survey, one) and not _is_a_tile(survey, one) for one in sample
    )


def _leads_to_a_product(survey: Survey, member: Stretch) -> bool:
    """A folder of "products" also holds categories, but those are seldom numbered."""
    href = _first_link(survey, member).lower()
    path, _, query = href.partition("?")
    *folders, leaf = ["", *path.removesuffix("index.html").strip("/").split("/")]
    names = {*folders, leaf.partition(".")[0]} if query else set(folders)
    if names.isdisjoint(phrases("listings", "product_folder").all):
        is_filed_so = not names.isdisjoint(phrases("listings", "products_folder").all)
        return is_filed_so and has_digit(leaf + query) and not CATEGORY_KEY.search(query)
    return not CATEGORY_KEY.search(query)


def _first_link(survey: Survey, member: Stretch) -> str:
    for element in member.elements:
        for link in survey.layout.document.all("a", element):
            if leads_on(link):
                return link.attrs["href"]
    around = survey.layout.runs[member.start].link
    return around.attrs["href"] if around else ""


def speaks_of_buying(runs: Sequence[Run]) -> bool:
    """It says what a shop says in place of a price: "Call for price", "Sold out"."""
    on_request, selling = phrases("prices", "on_request"), phrases("listings", "selling")
    short = (fold(run.text) for run in runs if len(run.text) <= MAX_SIGN_LENGTH)
    return any(on_request.search(text) or selling.starts(text) for text in short)


def is_traded(survey: Survey, member: Stretch) -> bool:
    """Its words alone show that it is for sale."""
    runs = _runs(survey, member)
    return speaks_of_buying(runs) or _is_labelled_as_goods(runs)


def heads_no_goods(table: Table) -> bool:
    """Its columns are those of shares or posts, or its only sums are takings or wages."""
    labels, schema = list(map(fold, table.labels)), load_schema("product")
    if any(map(phrases("listings", "no_goods").is_all_of, labels)):
        return True
    terms = filter(None, map(schema.term_for, table.labels))
    is_priced = any(term.type == "money" for term in terms)
    return not is_priced and any(map(phrases("tables", "other_money").is_all_of, labels))


def counts_products(runs: Sequence[Run]) -> bool:
    """It says "12 products", as a category's tile does."""
    counts = (COUNT.fullmatch(run.text) for run in runs if not run.style.hidden)
    return any(phrases("listings", "counted").is_all_of(fold(one[1])) for one in counts if one)


def _runs(survey: Survey, member: Stretch) -> list[Run]:
    return survey.layout.runs[member.start : min(member.end, member.start + MAX_RUNS_READ)]


def _are_page_parts(survey: Survey, members: Sequence[Stretch]) -> bool:
    """Two or three blocks that are long, or far apart in length, are columns and not cards."""
    runs = survey.layout.runs
    lines = [
        len({run.line for run in runs[one.start : one.end] if not run.style.hidden})
        for one in members
    ]
    longest = MAX_PRICED_LINES if all(one.traits & PRICE for one in members) else MAX_CARD_LINES
    return max(lines) > longest or max(lines) > MAX_UNEVENNESS * (min(lines) + 1)


def _is_a_tile(survey: Survey, member: Stretch) -> bool:
    """A category's tile says "from $5" at most, and counts products or has a category's address."""
    runs = _runs(survey, member)
    folder = _first_link(survey, member).partition("?")[0].strip("/").split("/")[-2:-1]
    is_filed_so = not phrases("listings", "category_folder").all.isdisjoint(folder)
    if not (is_filed_so or counts_products(runs)) or speaks_of_buying(runs):
        return False
    starting = phrases("listings", "starting")
    lines = (tag.line for tag in survey.prices_of(member))
    return not member.traits & PRICE or any(starting.search(line.folded) for line in lines)


def _is_an_offer(survey: Survey, member: Stretch) -> bool:
    is_stated = member.elements[0].attrs.get("itemtype", "").endswith("/Product")
    return member.traits & PRICE > 0 or is_stated or is_traded(survey, member)


def is_no_good(survey: Survey, member: Stretch) -> bool:
    """It bears the marks of a post, a vacancy or an appeal, and cannot be bought."""
    runs, marks = _runs(survey, member), phrases("listings", "no_goods")
    labels = (LABEL_END.split(run.text)[0] for run in runs if len(run.text) <= MAX_SIGN_LENGTH)
    return any(marks.is_all_of(fold(label)) for label in labels) and not speaks_of_buying(runs)


def _is_labelled_as_goods(runs: Sequence[Run]) -> bool:
    """A trade list may give no price at all, but it gives grades, codes and origins."""
    texts = (run.text for run in runs if contains_colon(run.text))
    labels = [label for text in texts for label in LABEL.findall(text)]
    found = (load_schema("product").term_for(label) for label in labels)
    terms = {term.name for term in found if term}
    return len(terms & OFFER_TERMS) > 1 and not terms.isdisjoint(GOODS_TERMS | {"name"})
