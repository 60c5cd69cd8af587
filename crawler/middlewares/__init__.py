"""Safe and polite downloading, as one Scrapy add-on."""

from crawler.middlewares.addon import NetworkAddon

__all__ = ["NetworkAddon"]
