"""Keeps the log short, and free of passwords and of control characters from pages."""

import logging
import re
from pathlib import Path

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.errors import UsageError
from crawler.export.text import printable
from crawler.redaction import MASK, redact

# As Scrapy lists the settings that were changed.
SECRET_SETTING = re.compile(r"('[A-Z_]*(?:PASS|PASSWORD|SECRET|TOKEN)[A-Z_]*':\s+)(['\"]).*\2")
# They describe every command and byte, which costs time even when no handler takes it.
TALKATIVE = ("pymongo", "asyncio", "redis", "scrapy-playwright")


class SafeRecord(logging.LogRecord):
    """Cleans itself for any handler, since Scrapy replaces its own several times."""

    def getMessage(self) -> str:
        if self.exc_info and not self.exc_text:
            self.exc_text = _clean(logging.Formatter().formatException(self.exc_info))
        return _clean(super().getMessage())


def _clean(text: str) -> str:
    masked = SECRET_SETTING.sub(rf"\1'{MASK}'", redact(text))
    return "\n".join(map(printable, masked.split("\n")))


def guard_logs() -> None:
    logging.setLogRecordFactory(SafeRecord)
    for name in TALKATIVE:
        logging.getLogger(name).setLevel(logging.WARNING)


def check_log_file(settings: BaseSettings) -> None:
    if name := settings["LOG_FILE"]:
        try:
            Path(name).open("a").close()
        except OSError as error:
            raise UsageError(f"The log file {name} cannot be written: {error.strerror}.") from None


def quieten_scrapy(settings: BaseSettings, *, show_stats: bool) -> None:
    """Scrapy's account of its own parts is for those who ask for a log level."""
    if (settings.getpriority("LOG_LEVEL") or 0) > SETTINGS_PRIORITIES["project"]:
        logging.getLogger("scrapy").setLevel(settings["LOG_LEVEL"])
        return
    logging.getLogger("scrapy").setLevel(logging.WARNING)
    stats_level = logging.INFO if show_stats else logging.WARNING
    logging.getLogger("scrapy.statscollectors").setLevel(stats_level)
