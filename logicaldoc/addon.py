"""Gives someone's own Scrapy project the spider."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scrapy.settings import BaseSettings


class Addon:
    """It only makes the spider known. The spider brings its own settings, for itself alone."""

    @classmethod
    def update_pre_crawler_settings(cls, settings: "BaseSettings") -> None:
        settings.add_to_list("SPIDER_MODULES", "logicaldoc.spider")
