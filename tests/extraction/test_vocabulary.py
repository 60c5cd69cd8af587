"""Every concept and every built-in term has words in every language, or a gap that is known."""

import tomllib
from importlib.resources import files

import pytest

from extraction.vocabulary import LANGUAGES, Phrases, fold, phrases, topic

# The languages that a concept or a term has no words in. Some have no such word at all.
GAPS = {
    "described.section_words": "zh it pt nl pl cs ru ja ko vi id",
    "described.section_openings": "zh de fr es it pt nl pl cs ru ja ko vi id",
    "described.first_person": "it cs ru ja ko vi id",
    "described.and": "zh ja ko",
    "described.minor_words": "zh pl cs ru ja ko vi id",
    "described.at": "zh pt ja ko vi id",
    "described.dot": "zh it ja ko vi id",
    "described.placeholders": "zh pt nl pl cs ru ja ko vi id",
    "described.honorifics": "zh ja ko id",
    "described.name_preambles": "ja ko vi id",
    "described.name_trailers": "de fr es it pt nl pl cs ru vi id",
    "described.after_names": "zh de fr es it pt nl pl cs ru ja ko vi id",
    "described.not_name_endings": "zh nl pl cs ru ja ko vi id",
    "described.street_after": "zh de fr es it pt nl pl cs ru ja ko vi id",
    "described.house_numbers": "zh de fr es it pt nl pl cs ru ja ko vi id",
    "described.street_before": "zh de nl ja ko",
    "described.street_glued": "en zh fr es it pt pl cs ru ja ko vi id",
    "listings.category_folder": "en zh cs ru ja ko",
    "navigation.filter_parameter": "zh ru ja ko vi id",
    "navigation.section_parameter": "zh it pt nl cs ru ja ko vi",
    "navigation.cross_listing": "zh pt ru ja ko vi",
    "offers.quantity_range": "ja ko",
    "prices.usual": "zh ko vi",
    "prices.multibuy": "zh ja ko vi id",
    "prices.each": "zh de nl pl cs ru ja ko vi id",
    "prices.thousand": "en zh de fr es it pt nl ja ko",
    "prices.million": "zh cs ja ko",
    "prices.billion": "zh es it pt nl pl cs ja ko",
    "regions.related_alone": "zh fr es it pt nl pl cs ja ko vi id",
    "regions.related_opening": "fr es it pt vi id",
    "stopwords.words": "zh ja ko",
    "stopwords.particles": "en de fr es it pt nl pl cs ru vi id",
    "tables.price_ending": "en fr es it pt pl cs ru ko vi id",
    "product.tax_included": "de fr es it pt nl pl cs ru ja ko vi id",
}

# These languages need only the concepts that a shop is read by.
SHOP_LANGUAGES = "ro tr uk sv da nb fi hu el bg sk hr sl lt ar he fa th"
SHOP_CONCEPTS = {
    "product": """name brand description color size sku gtin mpn category price regular_price
        net_price availability rating material origin""",
    "offers": """buy buy_alone in_stock available sold_out unavailable pre_order back_order
        discontinued negation conditional soon stock_label left reviews rating choose variant
        not_a_variant asides code_label search_title""",
    "prices": """price noun former reduced saving instalment instalment_after delivery free from
        total tax_excluded tax_included piece on_request""",
    "listings": "onward trimming selling counted totals starting service_page toolbar",
    "regions": "related featured filter basket",
    "navigation": "home you_are_here act ask sign_out account",
    "pagers": "next previous more onward",
    "obstacles": "login_topic not_found_says",
}


def words_by_name():
    found = {}
    for file in files("extraction.vocabulary").iterdir():
        name, _, ending = file.name.partition(".")
        # A currency has names only in the languages of those who pay in it.
        # Traits and a catalogue's headers are listed by what they mean, not by language.
        if ending == "toml" and name not in ("currencies", "traits", "catalogues"):
            found |= {f"{name}.{concept}": words for concept, words in topic(name).items()}
    for name in ("product", "person"):
        text = files("extraction.schemas").joinpath(f"{name}.toml").read_text("utf-8")
        terms = tomllib.loads(text)["terms"]
        found |= {f"{name}.{term}": table.get("synonyms", {}) for term, table in terms.items()}
    return {name: words for name, words in found.items() if words.keys() - {"any"}}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_is_missing_only_where_that_is_known(language):
    lacking = {name for name, words in words_by_name().items() if not words.get(language)}
    known = {name for name, languages in GAPS.items() if language in languages.split()}
    assert not lacking - known, f"no words in {language}: {', '.join(sorted(lacking - known))}"
    assert not known - lacking, f"no longer gaps: {', '.join(sorted(known - lacking))}"


@pytest.mark.parametrize("language", SHOP_LANGUAGES.split())
def test_a_further_language_has_the_words_of_a_shop(language):
    words = words_by_name()
    needed = [f"{name}.{one}" for name, listed in SHOP_CONCEPTS.items() for one in listed.split()]
    assert [name for name in needed if not words[name].get(language)] == []


@pytest.mark.parametrize(
    ("name", "concept", "text", "is_found"),
    [
        ("offers", "buy", "ADAUGA IN COS", True),
        ("offers", "buy", "Dodaj u kosaricu", True),
        ("offers", "buy", "SATIN AL", True),
        ("offers", "buy", "ΠΡΟΣΘΗΚΗ ΣΤΟ ΚΑΛΑΘΙ", True),
        ("offers", "buy", "Προσθήκη στα αγαπημένα", False),
        ("prices", "saving", "İNDİRİM", True),
        ("prices", "total", "COS", False),
        ("prices", "noun", "τιμόνι, τιμής", False),
        ("offers", "negation", "לאחר", False),
        ("offers", "negation", "nu op voorraad", False),
        ("offers", "negation", "sat nav", False),
        ("offers", "sold_out", "ขออภัยสินค้าหมดค่ะ", True),
    ],
)
def test_a_phrase_is_found_in_any_spelling_but_only_whole(name, concept, text, is_found):
    assert bool(phrases(name, concept).search(fold(text))) == is_found


@pytest.mark.parametrize(
    ("text", "first"), [("цена net", "цена"), ("net цена", "net"), ("net φπα", "net φπα")]
)
def test_the_first_and_longest_phrase_wins_whatever_its_alphabet(text, first):
    known = Phrases(["net", "цена", "net φπα"])
    assert known.search(text)[0] == known.starts(text)[0] == first
