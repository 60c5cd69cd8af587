"""What an analyser is told and what it answers. Importing this loads none of the analysis."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from crawler.analysis.lessons import Taught
from crawler.store.models import Job, Json, StoredPage, content_hash
from extraction.discovery.model import Role
from extraction.errors import SchemaError
from extraction.limits import Limits
from extraction.schemas import BUILT_IN, Schema, load_schema
from extraction.summary import PageSummary, decode
from extraction.values.context import Options
from extraction.version import build

# A page's tree is many small objects that die together; collecting sooner only walks them.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


@dataclass(frozen=True)
class AnalysisConfig:
    """All that decides a page's summary, besides the page and its stylesheets."""

    schemas: tuple[Schema, ...]
    options: Options
    limits: Limits
    render: str = "never"
    # The schemas' names or absolute paths, by which `reextract` finds them again.
    sources: tuple[str, ...] = ()
    taught_currency: str | None = None
    # Whether work that was done for one page may stand for another's. It changes no result.
    reuses_work: bool = True

    @classmethod
    def load(cls, names: Sequence[str], options: Options, limits: Limits, render: str) -> Self:
        schemas: dict[str, Schema] = {}
        for schema in map(load_schema, names):
            if schemas.setdefault(schema.name, schema).fingerprint != schema.fingerprint:
                raise SchemaError(f"Two of the schemas are named {schema.name!r}; rename one.")
        sources = (name if name in BUILT_IN else str(Path(name).absolute()) for name in names)
        return cls(tuple(schemas.values()), options, limits, render, tuple(sources))

    def for_site(self, job: Job, lessons: Iterable[Taught]) -> Self:
        """With the site's own overrides, and what it has been taught."""
        lessons, names = list(lessons), (job.site, urlsplit(job.start).hostname or "")
        schemas = tuple(
            schema.for_site(*names).taught(
                [one.lesson for one in lessons if one.lesson and one.schema == schema.name]
            )
            for schema in self.schemas
        )
        currency = next((one.currency for one in reversed(lessons) if one.currency), None)
        return replace(self, schemas=schemas, taught_currency=currency)

    @property
    def page_options(self) -> Options:
        return replace(self.options, currency=self.options.currency or self.taught_currency)

    @cached_property
    def key(self) -> str:
        """Summaries made under the same key are interchangeable."""
        return content_hash(repr((self.arguments(), self.limits)).encode())

    def arguments(self) -> Json:
        """What the workers of a harvest must agree on, by the names that the user knows."""
        return {
            "schema": sorted(f"{schema.name} {schema.fingerprint}" for schema in self.schemas),
            "locale": self.options.locale,
            "currency": self.options.currency,
            "render": self.render,
            "version": build(),
        } | ({"taught_currency": self.taught_currency} if self.taught_currency else {})


@dataclass(frozen=True, slots=True)
class PageSource:
    """A page as it was sent, with the stylesheets that an analyser has asked for."""

    url: str
    body: bytes
    encoding: str | None
    sheets: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Analysis:
    summary: bytes
    sheets: list[str]


@dataclass(frozen=True, slots=True)
class NeedsSheets:
    urls: list[str]


@dataclass(frozen=True, slots=True)
class Unreadable:
    """`trace` is set when the fault is ours, not the page's."""

    cause: str
    trace: str = ""


Answer = Analysis | NeedsSheets | Unreadable


def note_summary(page: StoredPage, encoded: bytes, config: AnalysisConfig) -> PageSummary:
    """Put a summary into its page, with what the store's readers need to know of it."""
    summary = decode(encoded)
    page.summary, page.analysis_key = encoded, config.key
    page.kind, page.title = summary.kind, summary.title
    page.listing = summary.navigation.role in (Role.CATALOGUE, Role.LISTING) or any(summary.entries)
    page.notes["warnings"] = summary.warnings
    return summary


def our_fault(error: BaseException) -> str:
    return f"a fault in logicaldoc ({type(error).__name__}: {error})"
