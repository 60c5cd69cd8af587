"""Harvest sites and ask the store, from a program or a notebook. docs/library.md shows how."""

from crawler.answers.changes import Change, changes
from crawler.answers.comparison import Comparison, Offer, compare
from crawler.answers.moves import PriceMove, prices
from crawler.answers.records import StoredRecord, records
from crawler.answers.status import SiteStatus, status
from crawler.errors import CrawlerError, StoreError, UsageError
from crawler.schedule.harvesting import Run, harvest
from extraction.version import VERSION
from logicaldoc.addon import Addon

__version__ = VERSION
__all__ = [
    "Addon",
    "Change",
    "Comparison",
    "CrawlerError",
    "Offer",
    "PriceMove",
    "Run",
    "SiteStatus",
    "StoreError",
    "StoredRecord",
    "UsageError",
    "changes",
    "compare",
    "harvest",
    "prices",
    "records",
    "status",
]
