"""The last resorts for a product's code: what its order form, address and scripts go by."""

from collections.abc import Iterator

from extraction.blocks.subject import Subject
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.sdom.product.addressed import code_in_address, is_id, key_kind
from extraction.sdom.product.draft import Draft
from extraction.values.codes import is_gtin, parse_code

# One in ten shorter numbers has a right check digit by chance, and few of them are GTINs.
UPC_LENGTH = 12
ID_ATTRIBUTES = ("data-product-id", "data-productid", "data-product_id", "data-pid")
SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku", "data-product-code")


def read_unshown_sku(draft: Draft, subject: Subject) -> None:
    """Take a code from the order form, or else from the address, or else a mere id."""
    for code, element in _form_codes(draft):
        draft.put("sku", parse_code(code), code, element, method="markup")
    for address, element in _addresses(draft.view.layout.document):
        if found := code_in_address(address, subject.title):
            term = "gtin" if len(found) >= UPC_LENGTH and is_gtin(found) else "sku"
            draft.put(term, found, found, element, "URL", "markup")
    if draft.has("sku") or draft.has("gtin"):
        return
    for stated in draft.stated_values("identifier"):
        draft.put_stated("sku", parse_code(stated.text.rpartition(":")[2]), stated)
    inmost = subject.button or subject.element
    holders = (inmost, *inmost.ancestors())
    numbered = (
        (one.attrs[key], one) for one in holders for key in ID_ATTRIBUTES if key in one.attrs
    )
    for number, element in (*_fields(draft, "id_key"), *numbered):
        if is_id(number):
            draft.put("sku", number, number, element, method="markup")


def _addresses(document: Document) -> Iterator[tuple[str, Element]]:
    """The page's address, and the one that it calls its own."""
    yield document.url or "", document.root
    for link in document.all("link"):
        if link.attrs.get("rel") == "canonical":
            yield link.attrs.get("href", ""), link


def _form_codes(draft: Draft) -> Iterator[tuple[str, Element]]:
    """Where each option has a code, the chosen one's; the price is that of the same."""
    is_varied = draft.has("variants")
    for element in draft.elements:
        attrs = element.attrs
        is_chosen = "selected" in attrs or "checked" in attrs
        if attrs and (is_chosen or not (is_varied or element.tag == "option")):
            yield from ((attrs[key], element) for key in SKU_ATTRIBUTES if key in attrs)
    yield from _fields(draft, "code_key")


def _fields(draft: Draft, kind: str) -> Iterator[tuple[str, Element]]:
    for element in draft.elements:
        if element.tag == "input" and key_kind(element.attrs.get("name", "")) == kind:
            yield element.attrs.get("value", ""), element
