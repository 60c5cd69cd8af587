"""What counts as a change in a record: its values, and never where or how they were read."""

from crawler.store.models import Json
from crawler.store.values import ATTRIBUTES, typed, values_of
from extraction.identity import Shape
from extraction.values.ages import find_age
from extraction.vocabulary import LANGUAGES

Pair = tuple[str, str]

# A shorter text may stand in a value by chance.
SHORTEST_QUOTE = 4
LONGEST_AGE = 30


def differences(old: Json, new: Json, shape: Shape) -> tuple[Json, Json]:
    """The values that differ, before and after. One that came or went is on one side only."""
    names = []
    if old["fields"] != new["fields"]:
        was, now = typed(old["fields"], shape), typed(new["fields"], shape)
        names = [name for name in was | now if not _same(was.get(name), now.get(name))]
    if _attributes_differ(old, new):
        names.append(ATTRIBUTES)
    before, after = values_of(old), values_of(new)
    return (
        {name: before[name] for name in names if name in before},
        {name: after[name] for name in names if name in after},
    )


def _same(was: object, now: object) -> bool:
    """MongoDB gives back as text a whole number that is too large for it."""
    return was == now or (isinstance(now, int) and was == str(now))


def _attributes_differ(old: Json, new: Json) -> bool:
    """Those that are relabelled, or only repeat a field, come and go with the design."""
    if old[ATTRIBUTES] == new[ATTRIBUTES]:
        return False
    was, now = ({(p["name"], p["value"]) for p in one[ATTRIBUTES]} for one in (old, new))
    return _says_more(old, was - now, now) or _says_more(new, now - was, was)


def _says_more(record: Json, pairs: set[Pair], others: set[Pair]) -> bool:
    labels, values = {label for label, _ in others}, {value for _, value in others}
    proofs = record["evidence"].values()
    field_labels = {*record["fields"], *(proof.get("label", "").casefold() for proof in proofs)}
    field_texts = [proof["text"] for proof in proofs]
    for label, value in pairs:
        if value in field_texts or (label and label.casefold() in field_labels):
            continue
        if _is_an_age(value) and any(_is_an_age(text) for name, text in others if name == label):
            continue
        if label in labels:
            return True
        quotes_a_field = any(len(text) >= SHORTEST_QUOTE and text in value for text in field_texts)
        if value not in values and not quotes_a_field:
            return True
    return False


def _is_an_age(text: str) -> bool:
    """Such as "3 days ago", which is another text each night though nothing has changed."""
    if len(text) > LONGEST_AGE:
        return False
    ages = filter(None, (find_age(text, language) for language in LANGUAGES))
    return any(2 * (age.end - age.start) > len(text) for age in ages)
