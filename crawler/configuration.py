"""Our own settings: their defaults, their values in the environment, and what they add up to."""

import logging
import math
import os
from collections.abc import Callable
from dataclasses import asdict

from scrapy.settings import BaseSettings, default_settings

from crawler.analysis.analyser import Recipe
from crawler.analysis.pool import AnalysisPool, default_size
from crawler.errors import UsageError
from crawler.middlewares.addon import DEFAULTS as NETWORK_DEFAULTS
from crawler.store import DEFAULT_DATABASE, DEFAULT_PATH
from extraction.limits import Limits

LIMITS = {f"LIMIT_{name.upper()}": value for name, value in asdict(Limits()).items()}
DEFAULTS: dict[str, object] = {
    "MONGO_URI": "",
    "MONGO_DATABASE": DEFAULT_DATABASE,
    "SQLITE_PATH": DEFAULT_PATH,
    "REDIS_URL": "",
    "REDIS_PATIENCE": 60.0,
    "OFFSITE_STYLESHEETS": True,
    "ANALYSIS_PROCESSES": default_size(),
    "ANALYSIS_TIMEOUT": 120.0,
    **LIMITS,
}
# Scrapy's defaults for these are whole numbers, though any number of seconds will do.
FRACTIONAL = ("DELAY", "TIMEOUT", "TIMEOUT_NO_ITEM", "_MAX", "BACKOFF_START", "BACKOFF_GIVE_UP")
SIGNED = ("PRIORITY", "PRIORITY_ADJUST", "INDENT")


def own_settings() -> dict[str, object]:
    """Our defaults, overruled by the environment variables of the same names."""
    names = DEFAULTS | NETWORK_DEFAULTS
    return DEFAULTS | {name: os.environ[name] for name in names if os.environ.get(name)}


def check_settings(settings: BaseSettings) -> None:
    """Refuse a value of the wrong type now, with its name, rather than fail on it later."""
    examples = vars(default_settings) | NETWORK_DEFAULTS | DEFAULTS
    for name, example in examples.items():
        given = settings.get(name) if isinstance(example, int | float) else None
        if isinstance(given, str) and (expected := _expected(settings, name, example)):
            raise UsageError(f"The setting {name} must be {expected}, not {given!r}.")
    level = settings["LOG_LEVEL"]
    if isinstance(level, str) and level not in logging.getLevelNamesMapping():
        raise UsageError(f"LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR, not {level!r}.")


def _expected(settings: BaseSettings, name: str, example: object) -> str | None:
    """What the setting should have been, if it is not."""
    read: Callable[[str], float]
    if isinstance(example, bool) or name.endswith("_ENABLED"):
        read, wording = settings.getbool, "1 or 0"
    elif isinstance(example, float) or (isinstance(example, int) and name.endswith(FRACTIONAL)):
        read, wording = settings.getfloat, "a number from 0 up"
    else:
        read, wording = settings.getint, "a whole number from 0 up"
    try:
        return None if 0 <= read(name) < math.inf or name.endswith(SIGNED) else wording
    except ValueError:
        return wording


def limits_of(settings: BaseSettings) -> Limits:
    return Limits(**{name.removeprefix("LIMIT_").lower(): settings.getint(name) for name in LIMITS})


def open_pool(recipe: Recipe, settings: BaseSettings) -> AnalysisPool:
    size, timeout = settings.getint("ANALYSIS_PROCESSES"), settings.getfloat("ANALYSIS_TIMEOUT")
    return AnalysisPool(recipe, size, timeout)


def store_location(settings: BaseSettings) -> str:
    return str(settings["MONGO_URI"] or settings["SQLITE_PATH"] or DEFAULT_PATH)
