"""The settings that say when to trust a harvest, what to keep, and whom to tell."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from difflib import get_close_matches
from typing import TYPE_CHECKING, Self

from babel.numbers import is_currency

from crawler.errors import UsageError
from crawler.store import PATIENCE
from crawler.store.harvests import RESUME_WITHIN
from extraction.schemas import Schema

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings


@dataclass(frozen=True, kw_only=True)
class Expectations:
    """What the user knows of a site. A harvest that misses any of it is held."""

    currency: str = ""
    records: int = 0
    terms: tuple[str, ...] = ()

    def check(self, schemas: Sequence[Schema]) -> None:
        """Refuse what no harvest could meet."""
        if self.currency and not is_currency(self.currency):
            raise UsageError(f"The expected currency {self.currency!r} is no code such as EUR.")
        known = [term for schema in schemas for term in schema.terms]
        for term in self.terms:
            if term not in known:
                near = get_close_matches(term.lower(), known, 1)
                hint = f"; did you mean {near[0]!r}?" if near else "."
                raise UsageError(f"The expected term {term!r} is not in the schema{hint}")


@dataclass(frozen=True, kw_only=True)
class Policy:
    # The share of pages that may be lost in a complete harvest, if none is a listing.
    lost_tolerance: float = 0.01
    # The share by which the records, or those with some field, may fall; 1 turns drift off.
    drift_tolerance: float = 0.4
    # Of each job, how many harvests keep their pages, and how many stay listed; 0 keeps all.
    keep_pages: int = 2
    keep_harvests: int = 400
    webhook_url: str = field(default="", repr=False)
    resume_within: timedelta = RESUME_WITHIN
    patience: float = PATIENCE
    expected: Expectations = field(default_factory=Expectations)

    @classmethod
    def from_settings(cls, settings: "BaseSettings") -> Self:
        return cls(
            lost_tolerance=settings.getfloat("LOST_TOLERANCE"),
            drift_tolerance=settings.getfloat("DRIFT_TOLERANCE"),
            keep_pages=settings.getint("KEEP_PAGES"),
            keep_harvests=settings.getint("KEEP_HARVESTS"),
            webhook_url=settings["WEBHOOK_URL"],
            resume_within=timedelta(hours=settings.getfloat("RESUME_HOURS")),
            patience=settings.getfloat("STORE_PATIENCE"),
            expected=Expectations(
                currency=settings["EXPECT_CURRENCY"].strip().upper(),
                records=settings.getint("EXPECT_RECORDS"),
                terms=tuple(term.strip() for term in settings.getlist("EXPECT_TERMS") if term),
            ),
        )
