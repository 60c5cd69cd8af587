"""Which currency a page's sums are in, where their signs leave that open."""

import re
from collections import Counter, defaultdict

from extraction.blocks.class_names import is_named
from extraction.blocks.prices.passages import Passage
from extraction.html.document import Document
from extraction.html.markup import read_markup
from extraction.values.context import Basis, Conventions, Options, infer_conventions
from extraction.values.currencies import all_signs, named_currency
from extraction.values.locales import currency_codes, current_codes
from extraction.values.money import WRITTEN_AS_MONEY, Money, find_money
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

# Short passages are prices and measures; long ones quote numbers in anyone's manner.
MAX_SAMPLE_LENGTH = 40
STATEMENT_LENGTHS = range(8, 400)
SENTENCE_END = re.compile(r"(?<=\w{3})[.!|] |。")
# As in `"currency": "CLP"`, `data-currency-code="CLP"` and `currency = {"active": "CLP"`.
SETTING = re.compile(
    r"""urrency(?:[_-]?(?:[cC]ode|[iI]so(?:[_-]?[cC]ode)?))?[\\"']*\s*[:=]\s*
    (?:\{\s*["']?(?:active|code|iso_code)["']?\s*:\s*)?[\\"']+([A-Z]{3})[\\"']""",
    re.VERBOSE,
)
# Scripts that list all the currencies on offer name none of them this often.
MIN_SETTING_SHARE = 2 / 3
TAG = re.compile(
    r"(?<!\S)(?P<before>[^\W\d]{1,2})? ?(?P<figure>\d[\d ,.]*?) ?(?P<after>[^\W\d]{1,2})?$"
)
MIN_HABITUAL = 2
# A sale's two sums, each with its label.
MAX_TAG_LENGTH = 60
# Trackers report in this when nobody has set them up.
DEFAULT_SETTING = "USD"


def read_sums(
    layout: Layout, passages: list[Passage], options: Options
) -> tuple[Conventions, list[list[Money]]]:
    """The page's conventions, and by them the sums of each passage."""
    document, texts = layout.document, [passage.text for passage in passages]
    short = (text for text in texts if len(text) <= MAX_SAMPLE_LENGTH)
    sample = "\n".join([document.title, *short])
    conventions = infer_conventions(document.language, document.url, sample, options)
    marked = read_markup(document).currency
    if not conventions.currency and marked in currency_codes():
        conventions = conventions.counted_in(marked, Basis.MARKUP)
    sums = [find_money(text, conventions) for text in texts]
    if not options.currency and (better := _settled(layout, conventions, sums)):
        conventions = better
        sums = [find_money(text, conventions) for text in texts]
    if not conventions.currency and (habitual := _habitual(passages, sums)):
        conventions = conventions.counted_in(habitual, Basis.SHARED_SIGN)
        sums = [find_money(text, conventions) for text in texts]
    if not conventions.currency:
        conventions = _with_the_only_currency(conventions, sums)
    return conventions, sums


def _settled(layout: Layout, known: Conventions, sums: list[list[Money]]) -> Conventions | None:
    """The conventions with the currency that the page gives away, if any sum is in need of it."""
    every = [money for found in sums for money in found]
    open_sums = [money for money in every if len(money.possible) != 1]
    if every and not open_sums:
        return None
    if stated := _stated_in_words(layout, known.language):
        return known.counted_in(stated, Basis.WORDS)
    if known.currency or not sums:
        return None
    possible = {code for money in open_sums for code in money.possible}
    has_country = any(money.basis is Basis.COUNTRY for money in open_sums)
    spelt_out = {money.currency for money in every if len(money.possible) == 1} & possible
    if len(spelt_out) == 1 and not has_country:
        return known.counted_in(spelt_out.pop(), Basis.OWN_SIGN)
    setting = _set_in_scripts(layout.document)
    if setting == DEFAULT_SETTING and (has_country or not possible):
        return None
    if setting and (setting in possible or not possible):
        return known.counted_in(setting, Basis.SCRIPT)
    return None


def _stated_in_words(layout: Layout, language: str | None) -> str | None:
    """A link or a button that speaks of prices in a currency offers to change them."""
    opening = phrases("prices", "stated_in")
    for line in layout.lines:
        if (
            line.hidden
            or len(line.text) not in STATEMENT_LENGTHS
            or not opening.search(line.folded)
        ):
            continue
        if line.element.closest("a", "button", "label"):
            continue
        for sentence in SENTENCE_END.split(line.text):
            if opening.search(fold(sentence)) and (code := named_currency(sentence, language)):
                return code
    return None


def _set_in_scripts(document: Document) -> str | None:
    named = Counter(code for code in SETTING.findall(document.source) if code in current_codes())
    for code, count in named.most_common(1):
        if count >= MIN_SETTING_SHARE * named.total():
            return str(code)
    return None


def _habitual(passages: list[Passage], sums: list[list[Money]]) -> str | None:
    """The currency of a sign that is also a letter, as in `R1,149`, if it stands like a price tag.

    A Latin letter after its number is a unit, and before small whole numbers a size, `R16`,
    unless its box is named as a price.
    """
    figures: dict[str, set[str]] = defaultdict(set)
    for passage, found in zip(passages, sums, strict=True):
        text, box = passage.text, passage.runs[-1].element
        tag = TAG.search(text) if not found and len(text) <= MAX_TAG_LENGTH else None
        if tag and (tag["before"] or "") in all_signs():
            if is_named(box, phrases("prices", "price_class"), 1) and not any(sums):
                return all_signs()[tag["before"]].currencies[0]
            if WRITTEN_AS_MONEY.search(tag["figure"]):
                figures[tag["before"]].add(tag["figure"])
        elif tag and (tag["after"] or "") in all_signs() and not tag["after"].isascii():
            figures[tag["after"]].add(tag["figure"])
    least = max(MIN_HABITUAL, sum(map(len, sums)))
    signs = [sign for sign, seen in figures.items() if len(seen) >= least]
    return all_signs()[signs[0]].currencies[0] if len(signs) == 1 else None


def _with_the_only_currency(conventions: Conventions, sums: list[list[Money]]) -> Conventions:
    """Bare numbers are in the currency that all the other sums have."""
    known = [money for found in sums for money in found if money.currency]
    if len({money.currency for money in known}) != 1:
        return conventions
    surest = max(known, key=lambda money: money.basis.sureness)
    return conventions.counted_in(surest.currency, surest.basis)
