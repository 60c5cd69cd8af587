"""The project's defaults. docs/settings.md explains each."""

from crawler.configuration import own_settings
from crawler.pipelines import PIPELINES
from extraction.version import VERSION

BOT_NAME = "logicaldoc"
USER_AGENT = f"logicaldoc/{VERSION} (Scrapy; a crawler that obeys robots.txt)"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"
# The spider adds these beside any that a user sets.
ITEM_PIPELINES = PIPELINES
ADDONS = {"crawler.middlewares.NetworkAddon": 10_000}

AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0.5
AUTOTHROTTLE_TARGET_CONCURRENCY = 2.0
DOWNLOAD_TIMEOUT = 60
# The default one knows no IPv6.
TWISTED_DNS_RESOLVER = "scrapy.resolver.CachingHostnameResolver"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False

# Our middleware supplies `Accept` and `Accept-Language`, also beside headers that a user sets.
DEFAULT_REQUEST_HEADERS: dict[str, str] = {}
# A page's `<meta>` refresh is one of its links.
METAREFRESH_ENABLED = False
# Scrapy starts this many tasks for each response, whether or not it gives items.
CONCURRENT_ITEMS = 1

FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "crawler.export.csv_feed.CsvRecordExporter"}
FEED_STORAGES = dict.fromkeys(("", "file"), "crawler.extensions.feeds.WholeFileStorage")
LOG_LEVEL = "INFO"
LOG_VERSIONS: list[str] = []
LOGSTATS_INTERVAL = 0

# The store, the limits and the rest of ours, which the environment may set too.
globals().update(own_settings())
