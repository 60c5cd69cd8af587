"""A draft schema from the labels and the kinds of value that one page shows."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.blocks.model import View
from extraction.query.typed import ValueReader
from extraction.records import Attribute
from extraction.schemas import load_schema
from extraction.schemas.labels import MAX_LABEL_LENGTH, label_key
from extraction.sdom.anything import NAME, read_anything
from extraction.sdom.context import Context
from extraction.vocabulary import fold

# The stricter types first. Each must account for this share of a value's characters.
TYPES = ("email", "url", "date", "money", "phone", "integer", "number", "boolean")
WHOLE_SHARE = 0.8
# These are worth a term even where the page gives them no label.
UNLABELLED = {"email": "email", "phone": "phone", "money": "price", "date": "date"}
# More digits than these, or a leading zero, make a code and not an amount.
CODE = re.compile(r"0\d+|\d{8,}")
PHONE_FORM = re.compile(r"[\d ()+./x-]+")
MAX_FACT_LENGTH = 100
MAX_EXAMPLE_LENGTH = 60
MAX_SAMPLES = 50
MAX_TERMS = 40
HEADER = """\
# A draft schema. It runs as it is: logicaldoc extract PAGE --schema THIS_FILE --explain
# Delete the terms that you do not want, and add the labels that other sites use to `synonyms`.
# A term may also be `required`, `repeated` or part of the record's `identity`.
"""


@dataclass(slots=True)
class DraftTerm:
    """A term to be written."""

    type: str
    example: str
    label: str | None = None
    is_title: bool = False


def suggest_schema(page: Context) -> str:
    """The text of a schema file for records like the page's."""
    view, reader = page.view, page.reader
    samples: defaultdict[str, list[str]] = defaultdict(list)
    for pair in _attributes(page):
        if len(pair.name) <= MAX_LABEL_LENGTH and label_key(fold(pair.name)):
            samples[pair.name].append(pair.value)
    drafts: dict[str, DraftTerm] = {}
    for label, values in list(samples.items())[:MAX_TERMS]:
        drafts.setdefault(_name(label), DraftTerm(_type(reader, label, values), values[0], label))
    for kind, example in _unlabelled(view, reader):
        if all(draft.type != kind for draft in drafts.values()):
            drafts.setdefault(UNLABELLED[kind], DraftTerm(kind, example))
    return "\n".join([HEADER, *map(_table, _with_title(page, drafts).items())])


def _attributes(page: Context) -> list[Attribute]:
    """The labels of the page's own content, and the headers of its tables."""
    if page.view.kind == "table":
        rows = read_anything(page, load_schema("any")).entries
        if found := [pair for row in rows[:MAX_SAMPLES] for pair in row.attributes]:
            return found
    tree = page.own_tree(load_schema("any").terminology)
    labels = (node for _, node in tree.walk() if node.label and node.children)
    return [Attribute(one.label or "", " ".join(x.text for x in one.children)) for one in labels]


def _name(label: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", fold(label))) or "value"


def _type(reader: ValueReader, label: str, values: list[str]) -> str:
    """The type that most of the values have."""
    samples = values[:MAX_SAMPLES]
    named = load_schema("person").term_for(label)
    if named and named.type == "phone" and PHONE_FORM.fullmatch(samples[0]):
        return "phone"
    kinds = Counter(_type_of(reader, value) for value in samples)
    if kinds["number"]:
        kinds["number"] += kinds.pop("integer", 0)
    [(kind, count)] = kinds.most_common(1)
    return kind if count >= WHOLE_SHARE * len(samples) else "text"


def _type_of(reader: ValueReader, value: str) -> str:
    for kind in () if CODE.fullmatch(value) else TYPES:
        found = reader.read_type(kind, value, expected=False)
        is_exact = kind in ("integer", "number")
        if found and found.end - found.start >= (1 if is_exact else WHOLE_SHARE) * len(value):
            return kind
    return "text"


def _unlabelled(view: View, reader: ValueReader) -> Iterator[tuple[str, str]]:
    for line in view.content_lines:
        if line.hidden or len(line.text) > MAX_FACT_LENGTH:
            continue
        for kind in UNLABELLED:
            if found := reader.read_type(kind, line.text, expected=False):
                yield kind, line.text[found.start : found.end]


def _with_title(page: Context, drafts: dict[str, DraftTerm]) -> dict[str, DraftTerm]:
    """The title is what is labelled as a name, or a table's first words, or else the heading."""
    schemas = (load_schema("product"), load_schema("person"))
    texts = [draft for draft in drafts.values() if draft.type == "text" and draft.label]
    named = [
        draft
        for draft in texts
        if any(schema.term_for(draft.label or "") is schema.title for schema in schemas)
    ]
    if chosen := named or (texts if page.view.kind == "table" else []):
        chosen[0].is_title = True
        return drafts
    entries = read_anything(page, load_schema("any")).entries
    names = (pair.value for entry in entries for pair in entry.attributes if pair.name == NAME)
    heading = next(names, page.view.name)
    name = next(one for one in ("name", "title", "heading", "page-title") if one not in drafts)
    return {name: DraftTerm("text", heading, is_title=True), **drafts}


def _table(term: tuple[str, DraftTerm]) -> str:
    name, draft = term
    lines = [f"# As in: {_printable(draft.example)[:MAX_EXAMPLE_LENGTH]}"] if draft.example else []
    lines.append(f"[terms.{name if name.isascii() else _string(name)}]")
    lines.append(f'type = "{draft.type}"')
    if draft.is_title:
        lines.append("title = true")
    if draft.label:
        lines.append(f"synonyms = [{_string(draft.label)}]")
    return "\n".join(lines) + "\n"


def _string(text: str) -> str:
    """JSON's escapes for printable text are TOML's too."""
    return json.dumps(_printable(text), ensure_ascii=False)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
