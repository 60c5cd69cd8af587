"""Whether a page or an entry shows enough of a schema's terms to be about such a thing."""

from collections import defaultdict

from extraction.sdom.candidate import Candidate, Features
from extraction.sdom.names import is_site_page
from extraction.sdom.ranking import score
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.vocabulary import fold, phrases

TABLES = ("thing",)
# How a value was found, and what it then adds. The title adds nothing: every page has one.
SUPPORT = {
    "chosen_by_the_user": "stated_values",
    "stated": "stated_values",
    "labelled": "labelled_values",
    "in_its_column": "labelled_values",
    "headed": "labelled_values",
    "after_its_name": "announced_values",
    "led_in": "announced_values",
    "recognised": "announced_values",
    "plain_price": "announced_values",
    "byline": "bylines",
    "only_in_page_title": "bylines",
}
# A value that barely won counts for less; one with this much for it counts as if labelled.
FULL_SCORE, PLAIN_SCORE = 1.5, 4.5
MAX_SUBJECT_WORDS = 3
# A schema of fewer other terms than this, and no `about` words, cannot show as much.
MANY_TERMS = 3


def values_of(scope: Scope) -> list[Candidate]:
    """The winners other than the title."""
    return [one for one in map(scope.winner, scope.rankings) if one and one is not scope.title]


def of_values(scope: Scope) -> Features:
    counts: Features = defaultdict(float)
    for one in values_of(scope):
        pooled = scope.rankings[one.term].values[0].score
        name = next((SUPPORT[how] for how in SUPPORT if one.features.get(how)), "guessed_values")
        if one.features.get("loose_label"):
            name = "guessed_values"
        if pooled >= PLAIN_SCORE and name != "stated_values" and one.term != "price":
            name = "labelled_values"
        counts[name] += min(pooled / FULL_SCORE, 1)
    return dict(counts)


def value_support(scope: Scope) -> float:
    """What its values alone are worth, where a labelled one counts as one."""
    values, one = (
        Candidate("", "", "", features=x) for x in (of_values(scope), {"labelled_values": 1.0})
    )
    none = Candidate("", "", "")
    score([values, one, none], TABLES)
    return (values.score - none.score) / (one.score - none.score)


def of_a_thing(scope: Scope, about_words: int) -> Features:
    """`about_words` is how many of the schema's `about` words the page uses."""
    schema, title, names = scope.schema, scope.title, scope.page.names
    others = [term for term in schema.terms.values() if not term.title]
    required = [term.name for term in others if term.required]
    is_greeting = phrases("described", "greetings").is_all_of(fold(scope.name))
    # "About Acme"
    page, _, site = scope.name.partition(" ")
    is_any_sites = names.is_site_page or (is_site_page(page) and names.is_site(site))
    return of_values(scope) | {
        "no_title": bool(schema.title)
        and (title is None or is_site_page(scope.name) or is_greeting),
        "nothing_found": title is None and not values_of(scope),
        "all_required_terms": bool(required) and all(map(scope.winner, required)),
        "subject_words": about_words,
        "no_subject_word": bool(schema.about) and not about_words and not is_telling(scope),
        "telling_title": is_telling(scope),
        "few_terms": 0 if schema.about else max(MANY_TERMS - len(others), 0),
        "any_sites_page": scope.kind == PAGE and is_any_sites and not is_telling(scope),
    }


def is_telling(scope: Scope) -> bool:
    """Whether the title itself shows what kind of thing it names, as a person's name does."""
    title = scope.title
    if title is None or title.features.get("ill_shaped"):
        return False
    has_shape = any(map(title.features.get, ("well_shaped", "chosen_by_the_user")))
    same = (one for one in scope.candidates[title.term] if one.key == title.key)
    is_stated = any(one.features.get("stated") for one in same)
    return (has_shape or is_stated) and scope.rankings[title.term].values[0].score >= FULL_SCORE


def count_about_words(scope: Scope) -> int:
    """How many of the schema's `about` words the page's own text uses, as far as they count."""
    known, page = scope.schema.subject_words, scope.page
    if not known.all:
        return 0
    text = " | ".join(
        [fold(page.document.title), *(line.folded for line in page.view.content_lines)]
    )
    words: set[str] = set()
    while len(words) < MAX_SUBJECT_WORDS and (found := known.search(text)):
        words.add(found.text)
        text = text[found.end :].replace(found.text, "")
    return len(words)
