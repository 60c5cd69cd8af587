"""Our own settings: their defaults, their values in the environment, and what they add up to."""

import logging
import math
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from difflib import get_close_matches

from scrapy.settings import BaseSettings, default_settings

from crawler.analysis.model import AnalysisConfig
from crawler.analysis.pool import AnalysisPool, default_size
from crawler.errors import UsageError
from crawler.harvest.policy import Policy
from crawler.limits import LIMITS
from crawler.middlewares.addresses import read_networks
from crawler.store import DEFAULT_PATH, is_mongo
from crawler.store.location import check_file_name, location_in

# A value must be of its default's type. Times are in seconds unless the name says otherwise.
DEFAULTS: dict[str, object] = {
    "MONGO_URI": "",
    "MONGO_DATABASE": "",
    "SQLITE_PATH": DEFAULT_PATH,
    "REDIS_URL": "",
    "STORE_PATIENCE": Policy.patience,
    "KEEP_PAGES": Policy.keep_pages,
    "KEEP_HARVESTS": Policy.keep_harvests,
    "LOST_TOLERANCE": Policy.lost_tolerance,
    "DRIFT_TOLERANCE": Policy.drift_tolerance,
    "RESUME_HOURS": Policy.resume_within / timedelta(hours=1),
    "EXPECT_CURRENCY": "",
    "EXPECT_RECORDS": 0,
    "EXPECT_TERMS": "",
    "REFRESH_DAYS": 7.0,
    "WEBHOOK_URL": "",
    "LOGIN_USER": "",
    "LOGIN_PASSWORD": "",
    "OFFSITE_STYLESHEETS": True,
    "ALLOWED_NETWORKS": "",
    "CRAWL_DELAY_MAX": 60.0,
    "RETRY_AFTER_MAX": 60.0,
    "BACKOFF_GIVE_UP": 60.0,
    "ANALYSIS_PROCESSES": default_size(),
    "ANALYSIS_TIMEOUT": 120.0,
    "REUSE_WORK": True,
    "BROWSER_PATH": "",
    "BROWSER_PAGES": 4,
    "BROWSER_TIMEOUT": 30.0,
    "LIMIT_LOAD_MORE": 100,
    **LIMITS,
}
# Beyond these a share means nothing, and a time overflows what is to hold it.
CEILINGS = {
    "LOST_TOLERANCE": 1,
    "DRIFT_TOLERANCE": 1,
    "RESUME_HOURS": 1_000_000,
    "REFRESH_DAYS": 1_000_000,
    "STORE_PATIENCE": 1_000_000,
}
# Scrapy's defaults for these are whole numbers, though any number of seconds will do.
FRACTIONAL = ("DELAY", "TIMEOUT", "TIMEOUT_NO_ITEM")
SIGNED = ("PRIORITY", "PRIORITY_ADJUST", "INDENT")
SLIP_LIKENESS = 0.85


def own_settings() -> dict[str, object]:
    """Our defaults, overruled by the environment variables of the same names."""
    return {name: os.environ.get(name) or default for name, default in DEFAULTS.items()}


def check_settings(settings: BaseSettings) -> None:
    """Refuse a wrong value now, with its name, rather than fail on it later."""
    for name, example in (vars(default_settings) | DEFAULTS).items():
        given = settings.get(name) if isinstance(example, int | float) else None
        if isinstance(given, str) and (expected := _expected(settings, name, example)):
            raise UsageError(f"The setting {name} must be {expected}, not {given!r}.")
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and level not in logging.getLevelNamesMapping():
        raise UsageError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}.")
    _check_addresses(settings)


def slips(settings: BaseSettings) -> Iterator[str]:
    """A sentence for each name that is nearly ours. It may yet be for a user's own component."""
    for name in settings.keys() - DEFAULTS - vars(default_settings).keys():
        if meant := get_close_matches(str(name).upper(), DEFAULTS, 1, SLIP_LIKENESS):
            yield f"logicaldoc has no setting {name}; did you mean {meant[0]}?"


def _expected(settings: BaseSettings, name: str, example: object) -> str | None:
    """What the setting should have been, if it is not."""
    read: Callable[[str], float]
    most = CEILINGS.get(name, math.inf)
    span = f"from 0 to {most:,}" if name in CEILINGS else "from 0 up"
    if isinstance(example, bool) or name.endswith("_ENABLED"):
        read, wording = settings.getbool, "1 or 0"
    elif isinstance(example, float) or name.endswith(FRACTIONAL):
        read, wording = settings.getfloat, f"a number {span}"
    else:
        read, wording = settings.getint, f"a whole number {span}"
    try:
        value = read(name)
    except ValueError:
        return wording
    return None if (0 <= value <= most and value != math.inf) or name.endswith(SIGNED) else wording


def _check_addresses(settings: BaseSettings) -> None:
    """No message repeats a value here, as it may hold a secret."""
    if not (uri := settings["MONGO_URI"]):
        check_file_name(location_in(settings))
    elif not is_mongo(uri):
        raise UsageError("MONGO_URI must begin with mongodb:// or mongodb+srv://.")
    if (hook := settings["WEBHOOK_URL"]) and not hook.startswith(("http://", "https://")):
        raise UsageError("WEBHOOK_URL must begin with http:// or https://.")
    read_networks(settings.getlist("ALLOWED_NETWORKS"))


def open_pool(config: AnalysisConfig, settings: BaseSettings) -> AnalysisPool:
    size, timeout = settings.getint("ANALYSIS_PROCESSES"), settings.getfloat("ANALYSIS_TIMEOUT")
    return AnalysisPool(replace(config, reuses_work=settings.getbool("REUSE_WORK")), size, timeout)
