"""The settings that say when to trust a harvest, what to keep, and whom to tell."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import TYPE_CHECKING, Self

from crawler.store import PATIENCE
from crawler.store.harvests import RESUME_WITHIN

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings


@dataclass(frozen=True, kw_only=True)
class Expectations:
    """What the user knows of a site. A harvest that misses any of it is held."""

    currency: str = ""
    records: int = 0
    terms: tuple[str, ...] = ()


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
