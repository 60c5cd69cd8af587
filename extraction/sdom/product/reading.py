"""Running the readers over a product's page, a list entry or a sub-page."""

from extraction.blocks.model import Entry, View
from extraction.blocks.prices import Role
from extraction.blocks.subject import Subject
from extraction.blocks.subject.title import SAME_NAME, likeness
from extraction.html.element import Element
from extraction.html.markup import read_markup
from extraction.html.markup.offers import stated_prices
from extraction.records import Record
from extraction.schemas import Schema
from extraction.sdom.confidence import confidence
from extraction.sdom.product import codes, labelled, pricing, quantities, scope, texts
from extraction.sdom.product.attributes import read_attributes
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.image import put_picture, read_image
from extraction.sdom.product.ratings import read_rating
from extraction.sdom.product.stock import read_availability
from extraction.sdom.product.variants import read_variants
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

# A price is unrivalled when the best sum of another amount scores this much less.
CLEAR_LEAD = 3.0


def read_detail(view: View, schema: Schema) -> Record | None:
    """The one product that the page is about; None when it offers none."""
    subject = view.subject
    if subject is None or not subject.is_offer:
        return None
    lines = scope.own_lines(view, subject)
    near = scope.near_lines(view, subject, lines)
    draft = _draft(
        view, schema, subject.block, lines, near, scope.near_elements(view, subject, near)
    )
    document = view.layout.document
    markup = read_markup(document)
    draft.stated = [*subject.stated, *markup.strays[:1], markup.open_graph]
    draft.put("name", subject.title, subject.title, subject.element)
    draft.put_beside("url", document.url, "name")
    _read_offer(draft, subject)
    read_attributes(draft)
    variant_lines = read_variants(draft, subject)
    draft.pairs = [pair for pair in draft.pairs if pair.line not in variant_lines]
    labelled.read_labelled_terms(draft)
    read_availability(draft, subject.button, variant_lines)
    quantities.read_min_quantity(draft)
    codes.read_code_remarks(draft)
    codes.read_stated_codes(draft)
    codes.read_unshown_sku(draft)
    read_rating(draft)
    texts.read_category(draft, subject)
    texts.read_stated_texts(draft)
    texts.read_brand_link(draft)
    texts.read_description(draft, subject)
    read_image(draft, subject)
    draft.record.confidence = confidence(_detail_signals(draft, subject))
    return draft.record


def _read_offer(draft: Draft, subject: Subject) -> None:
    if price := subject.price:
        pricing.read_price(draft, price, pricing.companions(draft, subject, price))
    elif not _is_on_request(draft):
        pricing.read_stated_price(draft)
    pricing.read_tax_remark(draft)
    own = set(draft.lines)
    quantities.read_tiers(draft, [one for one in draft.view.prices.all if one.line in own])
    if draft.view.options.explain:
        pricing.explain_price(draft, subject)


def _is_on_request(draft: Draft) -> bool:
    on_request = phrases("prices", "on_request")
    return any(on_request.search(line.folded) for line in draft.near if not line.hidden)


def _detail_signals(draft: Draft, subject: Subject) -> dict[str, float]:
    title = fold(subject.title)
    heading = fold(draft.view.layout.document.title)
    is_confirmed = subject.stated or title in heading or likeness(title, heading) >= SAME_NAME
    signals: dict[str, float] = {"detail": 1, "name_confirmed": bool(is_confirmed)}
    price = subject.price
    if price is None:
        signals["price_only_in_markup"] = draft.has("price")
        signals["price_on_request"] = _is_on_request(draft)
        return signals | {"unpriced": not draft.has("price") and not _is_on_request(draft)}
    stated = {one.amount for one in stated_prices(draft.stated)}
    settled = {
        str(price.amount),
        *(draft.record.fields.get(term) for term in ("regular_price", "net_price")),
    }
    rivals = [one.score for one in subject.candidates if str(one.price.amount) not in settled]
    lead = subject.candidates[0].score - max(rivals, default=0)
    return signals | {
        "price_in_markup_too": price.amount in stated,
        "price_against_markup": bool(stated) and price.amount not in stated,
        "price_by_the_button": subject.button is not None,
        "price_unrivalled": min(lead / CLEAR_LEAD, 1) * 2 - 1,
        "price_doubtful": price.role not in (Role.CURRENT, Role.NET, Role.UNIT),
    }


def read_entry(view: View, entry: Entry, schema: Schema) -> Record | None:
    """One entry of a listing, priced or not; None when it has no name."""
    if not entry.name:
        return None
    first, last = entry.elements[0], entry.elements[-1]
    lines = entry.lines
    draft = _draft(
        view, schema, first, lines, lines, view.layout.document.elements[first.index : last.end]
    )
    draft.put("name", entry.name, entry.name, entry.name_element or first)
    if entry.link and entry.anchor:
        draft.record.url = entry.link
        draft.put(
            "url",
            entry.link,
            view.layout.text(entry.anchor) or entry.anchor.attrs.get("href", ""),
            entry.anchor,
        )
    if entry.image and entry.image_element:
        put_picture(draft, entry.image, entry.image_element)
    sums = view.prices.among(entry.runs)
    if price := pricing.choose_entry_price(draft, sums, entry.name):
        pricing.read_price(draft, price, sums)
    read_attributes(draft)
    labelled.read_labelled_terms(draft)
    read_availability(draft, None, set())
    codes.read_code_remarks(draft)
    read_rating(draft)
    asked = {one.amount for one in sums if one.role is Role.CURRENT and not one.hidden}
    draft.record.confidence = confidence(
        {"several_prices": len(asked) > 1 + draft.has("regular_price")}
    )
    return draft.record


def read_fragment(view: View, schema: Schema) -> Record:
    """What the page would add to a product, were it that product's sub-page."""
    draft = _draft(view, schema, view.layout.document.body, scope.content_lines(view), [], [])
    read_attributes(draft)
    labelled.read_labelled_terms(draft)
    return draft.record


def _draft(
    view: View,
    schema: Schema,
    block: Element,
    lines: list[Line],
    near: list[Line],
    elements: list[Element],
) -> Draft:
    record = Record(schema=schema.name, url=view.layout.document.url, block=block.xpath)
    return Draft(view=view, schema=schema, record=record, lines=lines, near=near, elements=elements)
