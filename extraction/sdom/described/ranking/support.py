"""Whether what was found is enough to say that a page, or an entry, is about such a thing."""

from extraction.schemas import Schema
from extraction.sdom.described.candidates import Signal
from extraction.sdom.described.page.sheet import Sheet
from extraction.sdom.described.page.wording import is_greeting, is_site_page
from extraction.sdom.described.ranking.choosing import Choice
from extraction.vocabulary import fold

# What a value adds, by how it was found. The title adds nothing: every page has one.
SUPPORT = {
    Signal.OVERRIDDEN: 1.5,
    Signal.STATED: 1.5,
    Signal.LABELLED: 1.0,
    Signal.HEADED: 1.0,
    Signal.LED_IN: 0.75,
    Signal.RECOGNISED: 0.75,
    Signal.LOOSELY_LABELLED: 0.5,
    Signal.NAMED_IN_CODE: 0.5,
    Signal.MENTIONED: 0.5,
    Signal.LIKE_OTHERS: 0.5,
    Signal.BYLINE: 0.25,
    Signal.TITLED: 0.25,
}
# A title adds this when it has the shape that the schema asks for.
TELLING = frozenset({Signal.WELL_SHAPED, Signal.STATED, Signal.OVERRIDDEN})
TELLING_TITLE = 1.0
# Any page has some bold words in the shape of a name; a title has more that speaks for it.
MIN_TELLING_SCORE = 2.5
FULL_SUPPORT_SCORE = 1.5
SUBJECT_WORD = 0.25
MAX_SUBJECT_WORDS = 3
NO_SUBJECT_WORD = -0.6
# An entry says less than a page does, but its neighbours say the same.
REPEATED = 0.5
ENOUGH = 1.5
# A page that says this much is about such a thing, whatever it is called.
PLAIN_SUPPORT = 3.0
# A schema of few terms, and no `about` words, cannot show as much.
ENOUGH_PER_TERM = 0.5


def count_about_words(sheet: Sheet) -> int:
    """How many of the schema's `about` words the page's own text uses, as far as they count."""
    if not sheet.subject_words.all:
        return 0
    text = " | ".join(
        [fold(sheet.document.title), *(line.folded for line in sheet.view.content_lines)]
    )
    words: set[str] = set()
    while len(words) < MAX_SUBJECT_WORDS and (found := sheet.subject_words.search(text)):
        words.add(found[0])
        text = text[found.end() :].replace(found[0], "")
    return len(words)


def value_support(choice: Choice) -> float:
    return sum(_support(one.source, choice.score(one)) for one in choice.values)


def _support(source: Signal, score: float) -> float:
    """A value that barely won counts for less; one with much for it counts as if labelled."""
    least = SUPPORT[Signal.LABELLED] if score >= Signal.HEADED.weight else 0.0
    return max(SUPPORT[source] * min(score / FULL_SUPPORT_SCORE, 1), least)


def is_enough(schema: Schema, choice: Choice, about_words: int, is_repeated: bool = False) -> bool:
    """Whether the choice is a record, on a page with so many of the schema's `about` words."""
    title = choice.title
    if schema.title and (title is None or is_site_page(title.text) or is_greeting(title.text)):
        return False
    others = [term for term in schema.terms.values() if not term.title]
    required = [term.name for term in others if term.required]
    if required and all(name in choice.winners for name in required):
        return True
    total = value_support(choice) + SUBJECT_WORD * about_words + REPEATED * is_repeated
    if is_telling(choice):
        total += TELLING_TITLE
    elif schema.about and not about_words:
        total += NO_SUBJECT_WORD
    enough = ENOUGH if schema.about else min(ENOUGH, ENOUGH_PER_TERM * len(others))
    return bool(choice.winners) and total >= enough


def is_off_subject(sheet: Sheet, choice: Choice) -> bool:
    """A page that any site has, such as its contact page, shows the odd address and date too."""
    # "About Acme"
    page, _, site = (choice.title.text if choice.title else "").partition(" ")
    is_named_so = is_site_page(page) and sheet.title.names_site(site)
    says_little = not is_telling(choice) and value_support(choice) < PLAIN_SUPPORT
    return says_little and (sheet.title.is_site_page or is_named_so)


def is_telling(choice: Choice) -> bool:
    """Whether the title itself shows what kind of thing it names, as a person's name does."""
    title = choice.title
    if title is None or Signal.ILL_SHAPED in title.signals:
        return False
    has_shape = title.term.type != "text" or not TELLING.isdisjoint(title.signals)
    return has_shape and choice.score(title) >= MIN_TELLING_SCORE
