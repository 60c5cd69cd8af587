"""Whether a group's members are things for sale, and which of them are strays."""

import re
from collections import Counter
from collections.abc import Sequence

from extraction.blocks.listings.groups import FEW, SAMPLE, Group
from extraction.blocks.listings.stretches import LINK, PICTURE, PRICE, Stretch, Survey
from extraction.blocks.listings.tags import is_price_label
from extraction.blocks.model import Entry
from extraction.schemas import load_schema
from extraction.visual.areas import Run
from extraction.vocabulary import fold, phrases

# The share of the members that must show a price; with pictures and links, fewer will do.
MIN_PRICED = 0.5
MIN_PRICED_CARDS = 0.3
MAX_SIGN_LENGTH = 50
MAX_RUNS_READ = 40
MAX_CARD_LINES = 30
MAX_UNEVENNESS = 3
# Labels that only goods bear, and how many of them make an offer.
GOODS_TERMS = frozenset({"sku", "mpn", "brand", "spec", "material", "origin", "vendor", "price"})
MIN_GOODS_LABELS = 2
LABEL = re.compile(r"([^\s:：;,，][^:：;,，]{0,24})[:：]")
COUNT_IN_BRACKETS = re.compile(r"\(\d+\)")
DIGITS = re.compile(r"\d+")


def sells(survey: Survey, group: Group) -> bool:
    sample = group.members[:SAMPLE]
    if 2 * sum(_counts_products(_runs(survey, member)) for member in sample) > len(sample):
        return False
    if all(_leads_to_a_category(survey, member) for member in sample):
        return False
    if len(sample) < FEW and _are_page_parts(survey, sample):
        return False
    is_cards = group.traits & (PICTURE | LINK) == PICTURE | LINK
    if group.share(PRICE) >= (MIN_PRICED_CARDS if is_cards else MIN_PRICED):
        return True
    return 2 * sum(_is_offer(survey, member) for member in sample) > len(sample)


def without_strays(survey: Survey, entries: Sequence[Entry]) -> list[Entry]:
    """The entries less the adverts and category tiles that stand among them."""
    priced = [survey.count_tags(one.runs[0].index, one.runs[-1].index + 1) > 0 for one in entries]
    places = Counter(_place(one) for one, has in zip(entries, priced, strict=True) if has)
    usual = next(iter(places)) if len(places) == 1 else None
    kept = [
        entry
        for entry, has_price in zip(entries, priced, strict=True)
        if entry.name
        and not _is_advert(entry, has_price, places)
        and (has_price or not _is_tile(entry, usual))
    ]
    # Rows that mostly label sums are the lines of one price box.
    nameless = sum(not entry.name or is_price_label(entry.name) for entry in entries)
    return (
        kept if nameless < MIN_PRICED_CARDS * len(entries) or all(one.link for one in kept) else []
    )


def _are_page_parts(survey: Survey, members: Sequence[Stretch]) -> bool:
    """Two or three blocks that are long, or far apart in length, are columns and not cards."""
    lines = [
        len({run.line for run in survey.layout.runs[one.start : one.end] if not run.style.hidden})
        for one in members
    ]
    return max(lines) > MAX_CARD_LINES or max(lines) > MAX_UNEVENNESS * min(lines) + 2


def _runs(survey: Survey, member: Stretch) -> list[Run]:
    return survey.layout.runs[member.start : min(member.end, member.start + MAX_RUNS_READ)]


def _is_offer(survey: Survey, member: Stretch) -> bool:
    """It shows a price, says what a shop says in place of one, or is labelled as goods are."""
    if member.traits & PRICE or member.elements[0].attrs.get("itemtype", "").endswith("/Product"):
        return True
    runs = _runs(survey, member)
    return _speaks_of_buying(runs) or _is_labelled_as_goods(runs)


def _speaks_of_buying(runs: Sequence[Run]) -> bool:
    signs = (phrases("prices", "on_request"), phrases("listings", "selling"))
    short = [fold(run.text) for run in runs if len(run.text) <= MAX_SIGN_LENGTH]
    return any(signs[0].search(text) or signs[1].starts(text) for text in short)


def _is_labelled_as_goods(runs: Sequence[Run]) -> bool:
    labels = [
        label
        for run in runs
        if ":" in run.text or "：" in run.text
        for label in LABEL.findall(run.text)
    ]
    if not labels:
        return False
    schema = load_schema("product")
    terms = {term.name for label in labels if (term := schema.term_for(label))}
    return len(terms & GOODS_TERMS) >= MIN_GOODS_LABELS and (
        "name" in terms or bool(terms - {"vendor", "origin", "contact"})
    )


def _counts_products(runs: Sequence[Run]) -> bool:
    """A category's tile says how many products it has."""
    counted = phrases("listings", "counted")
    return any(
        counted.is_all_of(DIGITS.sub("", fold(run.text)).strip()) and DIGITS.search(run.text)
        for run in runs
        if len(run.text) <= MAX_SIGN_LENGTH // 2 and not run.style.hidden
    )


def _leads_to_a_category(survey: Survey, member: Stretch) -> bool:
    """A tile says "from $5" at most, and its address says that it is a category."""
    runs = _runs(survey, member)
    link = next((run.link for run in runs if run.link), None)
    folders = link.attrs["href"].partition("?")[0].strip("/").split("/")[-2:-1] if link else []
    if not folders or folders[0] not in phrases("listings", "category_folder").all:
        return False
    starting = phrases("listings", "starting")
    return not member.traits & PRICE or any(starting.search(run.line.folded) for run in runs)


def _place(entry: Entry) -> tuple[str, str]:
    """The host that an entry leads to, and the first folder there."""
    steps = (entry.link or "").partition("?")[0].rstrip("/").split("/")
    return "".join(steps[2:3]), steps[3] if len(steps) > 4 else ""


def _is_advert(entry: Entry, has_price: bool, places: Counter[tuple[str, str]]) -> bool:
    """A sponsored product of the shop's own is still one of its products."""
    place = _place(entry)
    is_foreign = bool(entry.link) and bool(places) and place[0] != places.most_common(1)[0][0][0]
    if has_price and not is_foreign:
        return False
    said = (fold(run.text) for run in entry.runs[:MAX_RUNS_READ] if not run.style.hidden)
    words = (phrases("regions", "advert"), phrases("listings", "sponsored"))
    is_marked = any(one.starts(text) for text in said for one in words)
    return is_marked or (is_foreign and not has_price and not _speaks_of_buying(entry.runs))


def _is_tile(entry: Entry, usual: tuple[str, str] | None) -> bool:
    """Among priced products, one with no price that counts things or leads elsewhere is none."""
    runs = entry.runs[:MAX_RUNS_READ]
    if _speaks_of_buying(runs):
        return False
    if _counts_products(runs) or COUNT_IN_BRACKETS.search((entry.name or "")[-8:]):
        return True
    return usual is not None and _place(entry) != usual
