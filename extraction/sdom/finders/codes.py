"""A product's codes, where no label of the terminology gives them."""

import re
from collections.abc import Iterator

from extraction.blocks.class_names import is_named
from extraction.html.element import Element
from extraction.html.markup import Value
from extraction.sdom.candidate import Candidate, Features, key_of
from extraction.sdom.finders.addressed import code_in_address, is_id, key_kind
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.excerpt import Excerpt
from extraction.values.characters import has_digit, without_colon
from extraction.values.codes import is_gtin, parse_code
from extraction.visual.areas import Line
from extraction.vocabulary import fold, phrases

MAX_REMARK_LENGTH, MAX_CODE_LINES = 80, 60
# A word with a digit in it, after something that may announce it.
CODE = re.compile(
    r"""
    (?: (?<![^ :：\#№(\[]) | (?<=[^\W\d]\.) ) (?![^\W\d]{2,4}\.\d)    # not the "No." of No.123
    (?: \d+ (?:[ ]\d+){1,2} (?=$|[ ][-|(])                            # 350 123 456
      | (?=[\w./-]*\d) [^\W_] [\w./-]{2,} )
    """,
    re.VERBOSE,
)
WORD_BREAK = re.compile(r"[\s(•·|]+")
MAX_LEAD_WORDS = 3
# A word on its own must have this many digits to pass for a code, and not be a measure or a sum.
LONE_CODE = re.compile(r"[#(\[]?((?=(?:\D*\d){5})[A-Z\d]+(?:[./-][A-Z\d]+)*)[)\]]?")
BRACKETED_CODE = re.compile(r"\[([A-Z]+-?\d{2,}[A-Z\d-]*)\]")
MEASURE = re.compile(r"[\d.,/ ]+ ?(?:mm|cm|m|in|inch|inches|kg|g|l|ml|\"|″)\b.*", re.IGNORECASE)
# One in ten shorter numbers has a right check digit by chance, and few of them are GTINs.
UPC_LENGTH = 12
ID_ATTRIBUTES = ("data-product-id", "data-productid", "data-product_id", "data-pid")
SKU_ATTRIBUTES = ("data-sku", "data-product-sku", "data-product_sku", "data-product-code")


def find_codes(scope: Scope) -> Iterator[Candidate]:
    line = scope.title_line if scope.kind == PAGE else None
    # The last step of a breadcrumb may be the code.
    above = scope.page.lines[line - 1 : line] if line else []
    for one in dict.fromkeys([*above, *scope.own_lines]):
        if len(one.text) <= MAX_REMARK_LENGTH and not one.hidden and has_digit(one.text):
            yield from _led_in(scope, one)
    for part in scope.candidates.get("mpn", ()):
        if phrases("offers", "part_label").is_all_of(fold(part.label or "")):
            features = {"part_number": 1.0}
            yield Candidate(
                "sku",
                part.value,
                part.text,
                part.element,
                features,
                part.line,
                part.method,
                part.label,
            )
    if scope.kind == PAGE:
        yield from _unlabelled(scope)
        yield from _unshown(scope)
        yield from _of_the_first_variant(scope)


def code_features(scope: Scope, found: Candidate) -> Features:
    """What a code has, however it was found."""
    code, url = found.words, key_of(scope.page.document.url or "")
    stated = [one.terms["sku"].value for one in scope.stated if "sku" in one.terms]
    is_shown = found.method != "markup"
    return {
        "a_measure": MEASURE.fullmatch(found.text) is not None,
        "a_gtin": len(code) >= UPC_LENGTH and is_gtin(code),
        "no_digit": not has_digit(code),
        "an_option": not _option_keys(scope).isdisjoint((found.key, key_of(found.label or ""))),
        "in_address_too": is_shown and len(found.key) > 3 and found.key in url,
        "stated_too": is_shown and any(found.key in key_of(one) for one in stated),
    }


def _option_keys(scope: Scope) -> set[str]:
    """Under "Style:" may stand an article's number, or the style that is chosen."""
    variants = (one for found in scope.candidates.get("variants", ()) for one in found.value)
    options = (option for one in variants for option in one["options"])
    return {key_of(option[part]) for option in options for part in ("name", "value")}


def _led_in(scope: Scope, line: Line) -> Iterator[Candidate]:
    """A code after words that are no synonym of it, but often announce one: `Ad ID 4471`."""
    text, words = line.text, phrases("offers", "code_label")
    places = [found.span() for found in CODE.finditer(text)]
    places += [
        (one.start, one.end) for one in map(Excerpt.of, line.runs[1:]) if CODE.fullmatch(one.text)
    ]
    for start, end in dict.fromkeys(places):
        before = text[:start]
        if not before and (node := scope.tree.node_at(Excerpt(line, start, end))):
            before = scope.tree.label_of(node) or ""
        lead = [word for word in WORD_BREAK.split(before) if word]
        for count in range(min(len(lead), MAX_LEAD_WORDS), 0, -1):
            label = " ".join(lead[-count:])
            # The shop's name may lead: "Hearth item number".
            named = scope.schema.terminology.exact(fold(label)) if count > 1 else None
            is_whole = not before.rpartition(label)[0].rstrip()[-1:].isalpha()
            is_known = is_whole and words.is_all_of(fold(label).rstrip(" #№"))
            if is_known or (named and named.meaning.name == "sku" and len(lead) <= MAX_LEAD_WORDS):
                if code := parse_code(text[start:end]):
                    found = Candidate(
                        "sku", code, text[start:], Excerpt(line, start, len(text)).element
                    )
                    found.features, found.line = {"led_in": 1}, line.index
                    found.label = without_colon(label)
                    yield found
                break


def _unlabelled(scope: Scope) -> Iterator[Candidate]:
    """A word near the title that looks like a code. The address or the markup may confirm it."""
    prices, addressed = scope.page.view.prices, _addressed(scope)
    for line in dict.fromkeys([*scope.near, *scope.own_lines[:MAX_CODE_LINES]]):
        if line.hidden or prices.among(line.runs) or line in scope.variant_lines:
            continue
        words = [(run.text, run.element) for run in line.runs if " " not in run.text]
        words += [(code, line.element) for code in addressed if line.text.endswith(f" {code}")]
        for text, element in words:
            if not has_digit(text) or text in scope.name:
                continue
            is_next = 0 <= line.index - (scope.title_line or 0) <= 1
            bracketed = BRACKETED_CODE.fullmatch(text) if is_next else None
            lone = LONE_CODE.fullmatch(text) or bracketed
            is_called_so = is_named(element, phrases("offers", "code_class"))
            if code := lone[1] if lone else is_called_so and parse_code(text):
                features = {"lone_code": 1.0, "class_named": is_called_so}
                features["bracketed_by_the_title"] = bracketed is not None
                features["after_a_number_sign"] = text[0] == "#"
                yield Candidate("sku", code, text, element, features, line.index)
    if scope.kind == PAGE and (chosen := _in_chosen_option(scope)):
        yield chosen


def _in_chosen_option(scope: Scope) -> Candidate | None:
    """An option may give its code in brackets: "Studio kit (M2-STUDIO)"."""
    for control in scope.elements:
        if "checked" in control.attrs or "selected" in control.attrs:
            holder = control.closest("label", "option") or control
            found = re.search(
                r"\(((?=\S*\d)[A-Z\d]+(?:-[A-Z\d]+)+)\)", scope.page.layout.text(holder)
            )
            if found:
                return Candidate("sku", found[1], found[1], holder, {"of_the_chosen_option": 1})
    return None


def _of_the_first_variant(scope: Scope) -> Iterator[Candidate]:
    """A page opens with one variant chosen, and shows that one's price."""
    variants, price = scope.winner("variants"), scope.winner("price")
    if variants and price:
        priced = (one for one in variants.value if key_of(one.get("price", "")) == price.key)
        if code := next((one.get("sku") for one in priced), None):
            yield from _hidden(code, Value(code, variants.place), "of_its_first_variant")


def _addressed(scope: Scope) -> dict[str, Element]:
    """The codes of the page's address, and of the one that it calls its own."""
    document = scope.page.document
    addresses = [(document.url or "", document.root)]
    for link in document.all("link"):
        if link.attrs.get("rel") == "canonical":
            addresses.append((link.attrs.get("href", ""), link))
    found: dict[str, Element] = {}
    for address, element in addresses:
        if code := code_in_address(address, scope.name):
            found.setdefault(code, element)
    return found


def _hidden(code: str | None, value: Value, feature: str) -> Iterator[Candidate]:
    if code:
        yield Candidate("sku", code, value.text, value.element, {feature: 1}, method="markup")


def _in_the_order_form(scope: Scope) -> Iterator[Candidate]:
    for element in scope.elements:
        attrs = element.attrs
        if not attrs:
            continue
        # Where each option has a code, the chosen one's; the price is that of the same.
        is_chosen = "selected" in attrs or "checked" in attrs
        if is_chosen or not (scope.winner("variants") or element.tag == "option"):
            for code in filter(None, map(attrs.get, SKU_ATTRIBUTES)):
                yield from _hidden(parse_code(code), Value(code, element), "in_the_order_form")
        if element.tag == "input" and (kind := key_kind(attrs.get("name", ""))):
            value = Value(attrs.get("value", ""), element)
            if kind == "code_key":
                yield from _hidden(parse_code(value.text), value, "in_the_order_form")
            elif is_id(value.text):
                yield from _hidden(value.text, value, "id_for_scripts")


def _unshown(scope: Scope) -> Iterator[Candidate]:
    """What the order form, the address and the scripts go by."""
    yield from _in_the_order_form(scope)
    for code, element in _addressed(scope).items():
        term = "gtin" if len(code) >= UPC_LENGTH and is_gtin(code) else "sku"
        yield Candidate(term, code, code, element, {"in_the_address": 1}, None, "markup", "URL")
    for product in scope.stated:
        if stated := product.item.value("identifier"):
            yield from _hidden(parse_code(stated.text.rpartition(":")[2]), stated, "id_for_scripts")
    inmost = scope.button.element if scope.button else scope.title_element
    for holder in (inmost, *inmost.ancestors()):
        for number in filter(None, map(holder.attrs.get, ID_ATTRIBUTES)):
            if is_id(number):
                yield from _hidden(number, Value(number, holder), "id_for_scripts")
