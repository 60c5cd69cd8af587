"""The Scrapy project: all input and output."""
