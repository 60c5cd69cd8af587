"""The library's limits as settings. Commands that read one file need them without Scrapy."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from crawler.errors import UsageError
from extraction.limits import Limits

LIMITS = {f"LIMIT_{name.upper()}": value for name, value in asdict(Limits()).items()}


def limits_of(settings: Mapping[str, Any]) -> Limits:
    """Read Scrapy's settings, or the environment."""
    limits = {}
    for name in LIMITS:
        if (given := settings.get(name)) in (None, ""):
            continue
        if not str(given).isdecimal():
            raise UsageError(f"The setting {name} must be a whole number from 0 up, not {given!r}.")
        limits[name.removeprefix("LIMIT_").lower()] = int(given)
    return Limits(**limits)
