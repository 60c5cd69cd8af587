"""A product's codes, where no plain label gives them: from remarks, markup and the address."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.blocks.class_names import is_named
from extraction.blocks.subject import Subject
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.markup import Value
from extraction.html.markup.offers import offers_of
from extraction.sdom.product.addressed import code_in_address, is_id, key_kind
from extraction.sdom.product.draft import Draft
from extraction.values.codes import is_gtin, parse_code, parse_gtin
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

STATED_NAMES = {
    "gtin": ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc"),
    "mpn": ("mpn",),
    "sku": ("sku",),
}
MAX_REMARK_LENGTH = 80
# A word with a digit in it, after something that may be its label.
LABELLED_CODE = re.compile(
    r"""
    (?: (?<![^ :：\#№(\[]) | (?<=[^\W\d]\.) ) (?![^\W\d]{2,4}\.\d)    # not the "No." of No.123
    (?: \d+ (?:[ ]\d+){1,2} (?=$|[ ][-|(])                            # 350 123 456
      | (?=[\w./-]*\d) [^\W_] [\w./-]{2,} )
    """,
    re.VERBOSE,
)
WORD_BREAK = re.compile(r"[\s(•·|]+")
MAX_LABEL_WORDS = 3
# A word on its own must have this many digits to pass for a code, and not be a measure or a sum.
LONE_CODE = re.compile(r"[#(\[]?((?=(?:\D*\d){5})[A-Z\d]+(?:[./-][A-Z\d]+)*)[)\]]?")
NOT_ALPHANUMERIC = re.compile(r"[\W_]")
# One in ten shorter numbers has a right check digit by chance, and few of them are GTINs.
UPC_LENGTH = 12
# The product, a summary of its offers, and the first of those.
MAX_HOLDERS = 3
ID_ATTRIBUTES = ("data-product-id", "data-productid", "data-product_id", "data-pid")
SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku", "data-product-code")


def read_codes(draft: Draft, subject: Subject) -> None:
    """The codes of a product's own page that no pair gave, the surest source first."""
    read_code_remarks(draft, draft.near)
    _read_labelled_runs(draft)
    if not draft.has("sku"):
        # The last step of a breadcrumb may be the code.
        above = draft.view.layout.lines[max(subject.line.index - 1, 0) : subject.line.index]
        read_code_remarks(draft, [*above, *draft.lines])
    if not draft.has("sku"):
        _read_unlabelled_sku(draft)
    for term, code, stated in _stated_codes(draft):
        draft.put_stated(term, code, stated)
    if not draft.has("sku"):
        _read_unshown_sku(draft, subject)


def read_code_remarks(draft: Draft, lines: list[Line]) -> None:
    """Codes after a label with no colon, as in `Item #4471` or `Art.-Nr. 12-A`."""
    for line in lines:
        if len(line.text) > MAX_REMARK_LENGTH or line.hidden:
            continue
        for code in LABELLED_CODE.finditer(line.text):
            if found := _label_before(draft, line.text[: code.start()]):
                term, label = found
                is_gtin_label = term == "gtin"
                value = (
                    parse_gtin(line.text[code.start() :]) if is_gtin_label else parse_code(code[0])
                )
                runs = line.runs_between(*code.span())
                element = runs[0].element.common_ancestor(runs[-1].element)
                draft.put(term, value, code[0], element, label.rstrip(" :："))


def _read_labelled_runs(draft: Draft) -> None:
    """A label and its code in neighbouring elements, which only a style would set apart."""
    runs = [run for line in draft.near if not line.hidden for run in line.runs]
    for label, run in pairwise(runs):
        is_code = run.index == label.index + 1 and LABELLED_CODE.fullmatch(run.text)
        if is_code and code_term(draft, label.text) == "sku":
            draft.put("sku", parse_code(run.text), run.text, run.element, label.text.rstrip(" :："))


def _label_before(draft: Draft, text: str) -> tuple[str, str] | None:
    """The kind of code that the last words announce, and those words."""
    words = [word for word in WORD_BREAK.split(text) if word]
    for count in range(min(len(words), MAX_LABEL_WORDS), 0, -1):
        label = " ".join(words[-count:])
        is_whole = count == len(words) or not text.rpartition(label)[0].rstrip()[-1:].isalpha()
        if is_whole and (term := code_term(draft, label)):
            return term, label
    return None


def code_term(draft: Draft, label: str) -> str | None:
    """The kind of code that a label announces."""
    folded, exact = fold(label), draft.schema.terminology.exact
    if phrases("offers", "code_label").is_all_of(folded.rstrip(" #№")):
        return "sku"
    found = exact(folded) or exact(folded.rstrip("#"))
    words = folded.split()
    if not found and len(words) == MAX_LABEL_WORDS:
        # The shop's name may lead: "Hearth item number".
        found = exact(" ".join(words[1:]))
    return found.meaning.name if found and found.meaning.name in STATED_NAMES else None


def _read_unlabelled_sku(draft: Draft) -> None:
    """A code with no known label counts if the address, the markup or its class confirms it."""
    url, name = draft.view.layout.document.url or "", draft.record.fields["name"]
    stated = [code for term, code, _ in _stated_codes(draft) if term == "sku" and code]
    witnesses = " ".join(
        NOT_ALPHANUMERIC.sub("", one) for one in (*url.split("/"), *stated)
    ).upper()
    addressed = code_in_address(url, name)
    for pair in draft.pairs:
        if pair.value == addressed and not is_gtin(pair.value):
            draft.put("sku", addressed, pair.value, pair.element, pair.label)
    paired = {run for pair in draft.pairs for run in pair.runs}
    for line in draft.near:
        if line.hidden or draft.view.prices.among(line.runs):
            continue
        for run in (run for run in line.runs if run not in paired and run.text not in name):
            lone = LONE_CODE.fullmatch(run.text)
            is_confirmed = lone and (
                run.text[0] == "#" or NOT_ALPHANUMERIC.sub("", lone[1]) in witnesses
            )
            if lone and is_confirmed and not is_gtin(lone[1]):
                draft.put("sku", lone[1], run.text, run.element)
            elif " " not in run.text and is_named(run.element, phrases("offers", "code_class")):
                code = parse_code(run.text) if any(map(str.isdigit, run.text)) else None
                draft.put("sku", code, run.text, run.element)


def _stated_codes(draft: Draft) -> Iterator[tuple[str, str | None, Value]]:
    """Each code of a product in the markup or of its first offer, with its term."""
    for term, names in STATED_NAMES.items():
        parse = parse_gtin if term == "gtin" else parse_code
        for offer in (offer for item in draft.stated for offer in offers_of(item)[:MAX_HOLDERS]):
            if stated := offer.value(*names):
                yield term, parse(stated.text), stated
    for stated in draft.stated_values("productid"):
        kind, _, code = stated.text.rpartition(":")
        if kind.lower() in STATED_NAMES["gtin"]:
            yield "gtin", parse_gtin(code), stated
        else:
            yield "sku", parse_code(code), stated


def _read_unshown_sku(draft: Draft, subject: Subject) -> None:
    """The last resorts: the order form's code, the address, and the number that scripts go by."""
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
