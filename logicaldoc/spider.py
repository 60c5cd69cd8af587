"""The spider as a guest in another project, which has neither our settings nor our `crawl`."""

import logging

from scrapy.settings import BaseSettings

from crawler import settings as ours
from crawler.spiders.logicaldoc import LogicalDocSpider

logger = logging.getLogger(__name__)

THE_HOSTS_OWN = ("BOT_NAME", "SPIDER_MODULES", "COMMANDS_MODULE", "ITEM_PIPELINES")
# These list components, so ours go beside the project's.
MERGED = ("ADDONS", "FEED_EXPORTERS", "FEED_STORAGES")


class GuestSpider(LogicalDocSpider):
    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        """Our defaults go under the project's settings, in this crawler's own copy of them."""
        for name, value in vars(ours).items():
            if name in MERGED:
                settings[name].update(value, "addon")
            elif name.isupper() and name not in THE_HOSTS_OWN:
                settings.set(name, value, "addon")
        super().update_settings(settings)

    async def closed(self, reason: str) -> None:
        await super().closed(reason)
        if self.ending:
            logger.log(logging.ERROR if self.ending.status else logging.INFO, "%s", self.ending)
