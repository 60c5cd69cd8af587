"""A schema as plain data, so that it can be sent to other processes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from extraction.schemas.labels import CLOSE, LabelMatch, Terminology
from extraction.vocabulary import Phrases

TYPES = (
    *("text", "integer", "number", "money", "date", "url", "email", "phone"),
    *("choice", "pattern", "boolean", "person", "address"),
)


@dataclass(frozen=True, kw_only=True)
class Term:
    """One field of a record. docs/schemas.md explains each key."""

    name: str
    type: str = "text"
    # The labels that pages give it, in all its languages, the best first.
    synonyms: tuple[str, ...] = ()
    required: bool = False
    repeated: bool = False
    title: bool = False
    identity: bool = False
    pattern: str | None = None
    # Each value of a choice, with its other spellings.
    choices: dict[str, tuple[str, ...]] = field(default_factory=dict)
    after: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()
    not_under: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    looks_like: str | None = None
    labelled: bool = False
    byline: bool = False
    markup: tuple[str, ...] = ()
    terms: dict[str, Term] = field(default_factory=dict)

    @cached_property
    def labels(self) -> Phrases:
        return Phrases(self.synonyms)

    @cached_property
    def lead_ins(self) -> Phrases:
        return Phrases(self.after)

    @cached_property
    def false_friends(self) -> Phrases:
        return Phrases(self.unlike)

    @cached_property
    def other_subjects(self) -> Phrases:
        return Phrases(self.not_under)

    @cached_property
    def known_values(self) -> Phrases:
        spellings = (spelling for listed in self.choices.values() for spelling in listed)
        return Phrases([*self.examples, *self.choices, *spellings])

    @cached_property
    def terminology(self) -> Terminology[Term]:
        """The labels of the terms nested in this one."""
        return _terminology(self.terms)


@dataclass(frozen=True)
class Query:
    """A node of a query tree: a pattern for a label or, with `capture`, for data to keep."""

    pattern: str = ""
    children: Sequence[Query] = ()
    capture: str | None = None
    # The kind of value that the text must hold, as a term's `type` names it.
    type: str = "text"

    def nodes(self) -> list[Query]:
        """This node and all beneath it."""
        return [self, *(node for child in self.children for node in child.nodes())]

    def paths(self) -> list[tuple[Query, ...]]:
        """The ways from just beneath this node down to each leaf."""
        return [(child, *rest) for child in self.children for rest in child.paths() or [()]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tolerances:
    """How far a match may stray from its query. The skips are the published settings."""

    # Query paths that may be missing altogether.
    diff: int = 0
    # Nodes of a query path that may match nothing.
    qskip: int = 0
    # Nodes of the document's path that the query need not mention.
    mskip: int = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Override:
    """A selector that overrules one term on one site, or on all when `site` is `*`."""

    site: str
    term: str
    # "css" or "xpath".
    language: str
    selector: str


@dataclass(frozen=True, kw_only=True)
class Schema:
    """What a record is made of."""

    name: str
    terms: dict[str, Term]
    # The built-in schema that this one is or extends.
    base: str | None = None
    # Changes whenever what the schema says does.
    fingerprint: str = ""
    # Words that pages about such a thing use.
    about: tuple[str, ...] = ()
    # Its schema.org types.
    markup: tuple[str, ...] = ()
    query: Query | None = None
    tolerances: Tolerances = field(default_factory=Tolerances)
    overrides: tuple[Override, ...] = ()

    @cached_property
    def title(self) -> Term | None:
        """The term that names the record."""
        return next((term for term in self.terms.values() if term.title), None)

    @cached_property
    def identity(self) -> tuple[Term, ...]:
        """The terms that tell one record from another."""
        return tuple(term for term in self.terms.values() if term.identity)

    @cached_property
    def subject_words(self) -> Phrases:
        return Phrases(self.about)

    @cached_property
    def terminology(self) -> Terminology[Term]:
        return _terminology(self.terms)

    def match(self, label: str) -> LabelMatch[Term] | None:
        """The term closest to a label as shown, and how close it is."""
        return self.terminology.closest(label)

    def term_for(self, label: str, closeness: float = CLOSE) -> Term | None:
        """The term that a label stands for. `LOOSE` accepts one that merely holds a synonym."""
        found = self.terminology.closest(label)
        return found.meaning if found and found.closeness >= closeness else None

    def admits(self, fields: Mapping[str, object]) -> bool:
        """Whether a record, once joined, has what is required and what the query asks for."""
        if any(term.required and name not in fields for name, term in self.terms.items()):
            return False
        wanted = (path[-1].capture for path in self.query.paths()) if self.query else ()
        missing = sum(name is not None and name not in fields for name in wanted)
        return self.tolerances.qskip > 0 or missing <= self.tolerances.diff

    def paths_of(self, type: str) -> list[tuple[str, ...]]:
        """Where values of a type stand in `fields`, such as `("variants", "price")`."""
        return [path for path, term in _walk(self.terms, ()) if term.type == type]


def _terminology(terms: dict[str, Term]) -> Terminology[Term]:
    return Terminology((term, term.synonyms, term.false_friends) for term in terms.values())


def _walk(terms: dict[str, Term], above: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Term]]:
    for name, term in terms.items():
        yield (*above, name), term
        yield from _walk(term.terms, (*above, name))
