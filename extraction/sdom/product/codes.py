"""A product's codes, where no plain label gives them: from remarks and from markup."""

import re
from collections.abc import Iterator
from itertools import pairwise

from extraction.blocks.class_names import is_named
from extraction.blocks.measures import element_of
from extraction.blocks.subject import Subject
from extraction.html.markup import Value, read_product
from extraction.sdom.product.addressed import code_in_address
from extraction.sdom.product.draft import Draft
from extraction.sdom.product.unshown import read_unshown_sku
from extraction.values.characters import has_digit, without_colon
from extraction.values.codes import is_gtin, parse_code, parse_gtin
from extraction.visual.areas import Line, Run
from extraction.vocabulary import fold, phrases

CODE_TERMS = ("gtin", "mpn", "sku")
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


def read_codes(draft: Draft, subject: Subject) -> None:
    """The codes of a product's own page that no pair gave, the surest source first."""
    read_code_remarks(draft, draft.near)
    _read_labelled_runs(draft)
    if not draft.has("sku"):
        # The last step of a breadcrumb may be the code.
        above = draft.view.layout.lines[max(subject.line.index - 1, 0) : subject.line.index]
        read_code_remarks(draft, [*above, *draft.lines])
    if not draft.has("sku"):
        _read_unlabelled_sku(draft, subject.title)
    for term, code, stated in _stated_codes(draft):
        draft.put_stated(term, code, stated)
    part = draft.record.evidence.get("mpn")
    if part and phrases("offers", "part_label").is_all_of(fold(part.label or "")):
        draft.put_beside("sku", draft.record.fields["mpn"], "mpn")
    if not draft.has("sku"):
        read_unshown_sku(draft, subject)


def read_code_remarks(draft: Draft, lines: list[Line]) -> None:
    """Codes after a label with no colon, as in `Item #4471` or `Art.-Nr. 12-A`."""
    for line in lines:
        if len(line.text) > MAX_REMARK_LENGTH or line.hidden:
            continue
        for code in LABELLED_CODE.finditer(line.text):
            if found := _label_before(draft, line.text[: code.start()]):
                term, label = found
                rest = line.text[code.start() :]
                value = parse_gtin(rest) if term == "gtin" else parse_code(code[0])
                runs = line.runs_between(*code.span())
                element = element_of(runs)
                draft.put(term, value, code[0], element, without_colon(label))


def _read_labelled_runs(draft: Draft) -> None:
    """A label and its code in neighbouring elements, which only a style would set apart."""
    runs = [run for line in draft.near if not line.hidden for run in line.runs]
    for label, run in pairwise(runs):
        is_code = run.index == label.index + 1 and LABELLED_CODE.fullmatch(run.text)
        if is_code and code_term(draft, label.text) == "sku":
            draft.put("sku", parse_code(run.text), run.text, run.element, without_colon(label.text))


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
    return found.meaning.name if found and found.meaning.name in CODE_TERMS else None


def _read_unlabelled_sku(draft: Draft, name: str) -> None:
    """A code with no known label counts if the address, the markup or its class confirms it."""
    url = draft.view.layout.document.url or ""
    addressed = code_in_address(url, name)
    for pair in draft.pairs:
        if pair.value == addressed and not is_gtin(pair.value):
            draft.put("sku", addressed, pair.value, pair.element, pair.label)
    stated = [code for term, code, _ in _stated_codes(draft) if term == "sku" and code]
    witnesses = " ".join(map(_bare, (*url.split("/"), *stated)))
    paired = {run for pair in draft.pairs for run in pair.runs}
    lines = (one for one in draft.near if not one.hidden and not draft.view.prices.among(one.runs))
    for run in (run for line in lines for run in line.runs):
        if run not in paired and run.text not in name:
            draft.put("sku", _lone_code(run, witnesses), run.text, run.element)


def _lone_code(run: Run, witnesses: str) -> str | None:
    if " " in run.text or not has_digit(run.text):
        return None
    lone = LONE_CODE.fullmatch(run.text)
    if lone and not is_gtin(lone[1]) and (run.text[0] == "#" or _bare(lone[1]) in witnesses):
        return lone[1]
    return parse_code(run.text) if is_named(run.element, phrases("offers", "code_class")) else None


def _bare(code: str) -> str:
    return NOT_ALPHANUMERIC.sub("", code).upper()


def _stated_codes(draft: Draft) -> Iterator[tuple[str, str | None, Value]]:
    """Each code of a product in the markup, with its term."""
    for item in draft.stated:
        terms = read_product(item, draft.view.layout.document).terms
        for term in CODE_TERMS:
            if stated := terms.get(term):
                yield term, stated.value, Value(stated.text, stated.element)
