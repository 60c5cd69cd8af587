"""Every concept and every built-in term has words in every language, or a gap that is known."""

import tomllib
from importlib.resources import files

import pytest

from extraction.vocabulary import LANGUAGES, topic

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
