"""What stops a command, with the exit status that it gives. A message is one sentence."""

from enum import IntEnum


class Status(IntEnum):
    """The exit statuses."""

    COMPLETE = 0
    FAILED = 1
    USAGE = 2
    PARTIAL = 3


class CrawlerError(Exception):
    """A fault that the user can act on, shown without a traceback."""

    status = Status.FAILED


class UsageError(CrawlerError):
    """The command, an argument or a setting is wrong."""

    status = Status.USAGE


class HarvestError(CrawlerError):
    """The harvest cannot go on: its start page cannot be had, or Redis."""


class AlreadyRunning(HarvestError):
    """Another process holds the harvest, and will tell how it ends."""


class StoreError(CrawlerError):
    """The store cannot be opened, read or written."""


class NoStore(StoreError):
    """No harvest has made the store yet."""
