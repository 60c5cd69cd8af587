"""What the pipelines of one harvest share."""

from dataclasses import dataclass

from crawler.analysis.model import AnalysisConfig
from crawler.frontier.scheduler import Scheduler
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import Reread
from crawler.middlewares.component import Component
from crawler.pipelines.reading import Reader
from crawler.store.writer import StoreWriter


@dataclass(frozen=True, kw_only=True)
class Context:
    config: AnalysisConfig
    policy: Policy
    reader: Reader
    reread: Reread
    scheduler: Scheduler
    writer: StoreWriter


class Pipeline(Component):
    @property
    def context(self) -> Context:
        """The spider has one before it yields any item."""
        context: Context = self.crawler.spider.context  # type: ignore[union-attr]
        return context
