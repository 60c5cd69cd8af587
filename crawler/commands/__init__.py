"""Our replacements for commands of `scrapy`."""
