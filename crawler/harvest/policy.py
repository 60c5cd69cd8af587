"""The settings that say when to trust a harvest, what to keep, and whom to tell."""

import math
import os
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Protocol, Self

from crawler.errors import UsageError
from crawler.store import PATIENCE
from crawler.store.harvests import RESUME_WITHIN

HOUR = timedelta(hours=1)
MOST_HOURS = 24 * 365 * 100


class Settings(Protocol):
    def get(self, name: str, /) -> Any: ...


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

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        """Read Scrapy's settings, or a dict. What they lack may come from the environment."""

        def number(name: str, default: float, most: float = math.inf) -> float:
            given = _given(settings, name)
            return default if given is None else _number(name, given, most)

        webhook_url = str(_given(settings, "WEBHOOK_URL") or "")
        if webhook_url and not webhook_url.startswith(("http://", "https://")):
            raise UsageError("WEBHOOK_URL must begin with http:// or https://.")
        return cls(
            lost_tolerance=number("LOST_TOLERANCE", cls.lost_tolerance, 1),
            drift_tolerance=number("DRIFT_TOLERANCE", cls.drift_tolerance, 1),
            keep_pages=math.ceil(number("KEEP_PAGES", cls.keep_pages)),
            keep_harvests=math.ceil(number("KEEP_HARVESTS", cls.keep_harvests)),
            webhook_url=webhook_url,
            resume_within=HOUR * number("RESUME_HOURS", cls.resume_within / HOUR, MOST_HOURS),
            patience=number("STORE_PATIENCE", cls.patience),
        )


def _given(settings: Settings, name: str) -> Any:
    value = settings.get(name)
    if value is None:
        value = os.environ.get(name)
    return None if value == "" else value


def _number(name: str, given: Any, most: float) -> float:
    try:
        value = float(given)
    except (TypeError, ValueError):
        value = math.nan
    if not (math.isfinite(value) and 0 <= value <= most):
        wanted = "0 or more" if math.isinf(most) else f"from 0 to {most:g}"
        raise UsageError(f"{name} must be a number, {wanted}, not {given!r}.")
    return value
