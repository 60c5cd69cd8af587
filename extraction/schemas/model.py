"""A schema as plain data, so that it can be sent to other processes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256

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
    def class_names(self) -> Phrases:
        """How a page's code may name it: "jobtitle". A bare "title" is any box's."""
        return Phrases(synonym.replace(" ", "") for synonym in self.synonyms if " " in synonym)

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

    def fits(self, site: str) -> bool:
        """Whether it is for a host, that host's subdomain, or a site of that name."""
        return self.site == "*" or f".{site.lower().partition(':')[0]}".endswith(f".{self.site}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson:
    """What one correction taught about a template."""

    # None when it is about whether its things are records.
    term: str | None
    # Where the term's value stands, or else the title of such a record; None when there is none.
    slot: str | None
    # "page", "entry" or "row".
    scope: str
    # By which things of the template are known: a page's shape, or the slot of an entry's title.
    shape: tuple[int, ...] = ()
    title_slot: str = ""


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
    # The terms that it adds to those of `product`.
    added_terms: tuple[str, ...] = ()
    # They belong to a site, and a harvest adds them with `taught`.
    lessons: tuple[Lesson, ...] = ()

    def is_built_in(self, term: Term) -> bool:
        """Whether it is one of the product's own terms, which have finders of their own."""
        is_added = term.name in self.added_terms or self.terms.get(term.name) is not term
        return self.base == "product" and not is_added

    def for_site(self, *names: str) -> Schema:
        """With only the overrides whose keys fit one of a site's names, for all its pages."""
        fitting = [one for one in self.overrides if any(map(one.fits, names))]
        fitting.sort(key=lambda one: one.site == "*")
        if not self.overrides:
            return self
        fingerprint = sha256(f"{self.fingerprint}{fitting!r}".encode()).hexdigest()[:16]
        overrides = tuple(replace(one, site="*") for one in fitting)
        return replace(self, overrides=overrides, fingerprint=fingerprint)

    def taught(self, lessons: Sequence[Lesson]) -> Schema:
        if not lessons:
            return self
        fingerprint = sha256(f"{self.fingerprint}{lessons!r}".encode()).hexdigest()[:16]
        return replace(self, lessons=tuple(lessons), fingerprint=fingerprint)

    @cached_property
    def corrected_terms(self) -> tuple[str, ...]:
        """Those whose place a lesson or an override gives."""
        taught = (lesson.term for lesson in self.lessons if lesson.slot and lesson.term)
        return tuple(sorted({*taught, *(one.term for one in self.overrides)}))

    @cached_property
    def labels_fingerprint(self) -> int:
        """The same for schemas that know the same labels, and so see the same tree."""
        labels = [
            (one.name, one.type, one.synonyms, one.unlike) for _, one in _walk(self.terms, ())
        ]
        return hash((self.base, *labels))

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

    @cached_property
    def all_labels(self) -> Terminology[Term]:
        """Those of the nested terms too, which shape the tree as the others do."""
        nested = {path[-1]: term for path, term in _walk(self.terms, ()) if path[1:]}
        is_flat = self.base == "product" or not nested
        return self.terminology if is_flat else _terminology(nested | self.terms)

    @property
    def lenient_tolerances(self) -> Tolerances:
        """What a linked page may yet supply is not missing: `admits` judges after the join."""
        paths = len(self.query.paths()) if self.query else 0
        return replace(self.tolerances, diff=max(self.tolerances.diff, paths))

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
