"""Running the readers over a product's page, a list entry or a sub-page."""

from extraction.blocks.model import Entry, View
from extraction.blocks.prices import Role
from extraction.blocks.subject import Subject
from extraction.html.element import Element
from extraction.records import Method, Record
from extraction.schemas import Schema
from extraction.sdom.confidence import confidence
from extraction.sdom.product import codes, labelled, pricing, quantities, scope, texts, trust
from extraction.sdom.product.attributes import read_attributes
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.image import put_picture, read_image
from extraction.sdom.product.ratings import read_rating
from extraction.sdom.product.stock import read_availability
from extraction.sdom.product.variants import read_variants
from extraction.visual.areas import Line


def read_detail(view: View, schema: Schema) -> Record | None:
    """The one product that the page is about; None when it offers none."""
    subject = view.subject
    if subject is None or not subject.is_offer:
        return None
    lines = scope.product_lines(view, subject)
    near = scope.near_lines(view, subject, lines)
    elements = scope.near_elements(view, subject, near)
    draft = _draft(view, schema, subject.block, lines, near, elements)
    draft.stated = subject.claims
    method: Method = "markup" if subject.element.tag == "title" else "visual"
    draft.put("name", subject.title, subject.title, subject.element, method=method)
    draft.put_beside("url", view.layout.document.url, "name")
    _read_offer(draft, subject)
    read_attributes(draft)
    variant_lines = read_variants(draft, subject)
    draft.pairs = [pair for pair in draft.pairs if pair.line not in variant_lines]
    labelled.read_labelled_terms(draft)
    read_availability(draft, subject.button, variant_lines)
    quantities.read_min_quantity(draft)
    codes.read_codes(draft, subject)
    read_rating(draft)
    texts.read_category(draft, subject)
    texts.read_stated_texts(draft)
    texts.read_brand_link(draft)
    texts.read_description(draft, subject)
    read_image(draft, subject)
    draft.record.confidence = trust.rate_detail(draft, subject)
    return draft.record


def _read_offer(draft: Draft, subject: Subject) -> None:
    if price := subject.price:
        pricing.read_price(draft, price, pricing.companions(draft, subject, price))
    elif not pricing.is_on_request(draft):
        pricing.read_stated_price(draft)
    pricing.read_tax_remark(draft)
    own = set(draft.lines)
    quantities.read_tiers(draft, [one for one in draft.view.prices.all if one.line in own])
    if draft.view.options.explain:
        trust.explain_price(draft, subject)


def read_entry(view: View, entry: Entry, schema: Schema) -> Record | None:
    """One entry of a listing, priced or not; None when it has no name."""
    if not entry.name:
        return None
    first, last, lines = entry.elements[0], entry.elements[-1], entry.lines
    elements = view.layout.document.elements[first.index : last.end]
    draft = _draft(view, schema, first, lines, lines, elements)
    draft.put("name", entry.name, entry.name, entry.name_element or first)
    if entry.link and entry.anchor:
        draft.record.url = entry.link
        shown = view.layout.text(entry.anchor) or entry.anchor.attrs.get("href", "")
        draft.put("url", entry.link, shown, entry.anchor)
    if entry.image and entry.image_element:
        put_picture(draft, entry.image, entry.image_element)
    sums = view.prices.among(entry.runs)
    if price := pricing.choose_entry_price(view.prices, sums, entry.name):
        pricing.read_price(draft, price, sums)
    read_attributes(draft)
    labelled.read_labelled_terms(draft)
    read_availability(draft, None, set())
    codes.read_code_remarks(draft, lines)
    read_rating(draft)
    asked = {one.amount for one in sums if one.role is Role.CURRENT and not one.hidden}
    has_several = len(asked) > 1 + draft.has("regular_price")
    draft.record.confidence = confidence({"several_prices": has_several})
    return draft.record


def read_fragment(view: View, schema: Schema) -> Record:
    """What the page would add to a product, were it that product's sub-page."""
    draft = _draft(view, schema, view.layout.document.body, scope.fragment_lines(view), [], [])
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
