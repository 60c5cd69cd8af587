"""A product's codes, where no plain label gives them: from remarks, markup and the address."""

import re
from functools import lru_cache
from itertools import pairwise
from urllib.parse import parse_qsl, urlsplit

from extraction.html.markup.offers import offers_of
from extraction.sdom.product.draft import Draft
from extraction.values.codes import is_gtin, parse_code, parse_gtin
from extraction.vocabulary import fold, phrases

STATED_NAMES = {
    "gtin": ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc"),
    "mpn": ("mpn",),
    "sku": ("sku",),
}
MAX_REMARK_LENGTH = 80
# A word with a digit in it, after something that may be its label.
LABELLED_CODE = re.compile(r"(?<![^ :#(])(?=[\w./-]*\d)[A-Za-z0-9][\w./-]{2,}")
MAX_LABEL_WORDS = 3
# Shorter numbers in an address are as often pages, years and sizes.
PATH_NUMBER = re.compile(r"(?:^|[-_,.]|(?<![a-z]{2})(?<=[a-z]))(\d{5,})(?=$|[-_,.])", re.IGNORECASE)
MIN_ID_LENGTH = 4
# One in ten shorter numbers has a right check digit by chance, and few of them are GTINs.
UPC_LENGTH = 12
NOT_A_LETTER = re.compile("[^a-z]")


def read_code_remarks(draft: Draft) -> None:
    """Codes after a label with no colon, as in `Item #4471` or `Art.-Nr. 12-A`."""
    for line in draft.near:
        if len(line.text) > MAX_REMARK_LENGTH or line.hidden:
            continue
        for code in LABELLED_CODE.finditer(line.text):
            words = line.text[: code.start()].replace("(", " ").split()
            for count in range(min(len(words), MAX_LABEL_WORDS), 0, -1):
                label = " ".join(words[-count:])
                is_whole = count == len(words) or not words[-count - 1][-1].isalpha()
                if is_whole and (term := code_term(draft, label)):
                    value = (
                        parse_gtin(line.text[code.start() :])
                        if term == "gtin"
                        else parse_code(code[0])
                    )
                    runs = line.runs_between(*code.span())
                    element = runs[0].element.common_ancestor(runs[-1].element)
                    draft.put(term, value, code[0], element, label.rstrip(" :："))
                    break


def code_term(draft: Draft, label: str) -> str | None:
    """The kind of code that a label announces."""
    folded = fold(label)
    if phrases("offers", "code_label").is_all_of(folded.rstrip(" #№")):
        return "sku"
    found = draft.schema.terminology.exact(folded) or draft.schema.terminology.exact(
        folded.rstrip("#")
    )
    words = folded.split()
    if not found and len(words) == MAX_LABEL_WORDS:
        # The shop's name may lead: "Hearth item number".
        found = draft.schema.terminology.exact(" ".join(words[1:]))
    return found.meaning.name if found and found.meaning.name in STATED_NAMES else None


def read_addressed_code(draft: Draft) -> None:
    """A number that is in the address and stands under a label is a code, in any language."""
    code = code_in_address(draft.view.layout.document.url or "", draft.record.fields["name"])
    for pair in draft.pairs if code and not draft.has("sku") and not is_gtin(code) else ():
        if pair.value == code:
            draft.put("sku", code, code, pair.element, pair.label)


def read_stated_codes(draft: Draft) -> None:
    for term, names in STATED_NAMES.items():
        for item in draft.stated:
            for offer in offers_of(item)[:2]:
                if stated := offer.value(*names):
                    code = parse_gtin(stated.text) if term == "gtin" else parse_code(stated.text)
                    draft.put_stated(term, code, stated)
    for stated in draft.stated_values("productid"):
        kind, _, code = stated.text.rpartition(":")
        is_trade_number = kind.lower() in STATED_NAMES["gtin"]
        if is_trade_number:
            draft.put_stated("gtin", parse_gtin(code), stated)
        elif not draft.has("sku"):
            draft.put_stated("sku", parse_code(code), stated)


def read_unshown_sku(draft: Draft) -> None:
    """The last resorts: the order form's fields, and then the address."""
    if draft.has("sku"):
        return
    for element in draft.elements:
        attrs = element.attrs
        code = (
            attrs.get("data-sku") or attrs.get("data-product-sku") or attrs.get("data-product_sku")
        )
        if element.tag == "input" and _key_kind(attrs.get("name", "")) == "code_key":
            code = attrs.get("value")
        if code and element.tag != "option" and not draft.has("variants"):
            draft.put("sku", parse_code(code), code, element, method="markup")
            return
    document = draft.view.layout.document
    if code := code_in_address(document.url or "", draft.record.fields.get("name", "")):
        term = "gtin" if len(code) >= UPC_LENGTH and is_gtin(code) else "sku"
        draft.put(term, code, code, document.root, "URL", "markup")


@lru_cache(maxsize=512)
def _key_kind(key: str) -> str | None:
    letters = NOT_A_LETTER.sub("", key.lower())
    return next(
        (kind for kind in ("code_key", "id_key") if letters in phrases("offers", kind).all), None
    )


def code_in_address(url: str, name: str) -> str | None:
    """A parameter that is called a code; else a product's number that is no part of its name."""
    try:
        address = urlsplit(url)
    except ValueError:
        return None
    steps = [step for step in address.path.split("/") if step]
    named = [*parse_qsl(address.query), *pairwise(steps)]
    for kind in ("code_key", "id_key"):
        for key, value in named:
            is_long = kind == "code_key" or (len(value) >= MIN_ID_LENGTH and value.isdigit())
            if _key_kind(key) == kind and is_long and (code := parse_code(value)):
                return code
    numbers = [found[1] for step in steps[:-3:-1] for found in PATH_NUMBER.finditer(step)]
    return next((number for number in numbers if number not in name), None)
