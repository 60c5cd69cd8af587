"""How many requests to keep in Scrapy's downloader at a time."""

from scrapy.settings import BaseSettings

# Requests beyond the connections, so that none of those waits for us. More would keep pages from
# other workers, and from the frontier's latest judgement.
SPARE_REQUESTS = 4
LONGEST_WAIT_SECONDS = 1.0


class Window:
    """It narrows while requests wait out a delay, since Scrapy sends them all before it stops."""

    def __init__(self, settings: BaseSettings) -> None:
        # To Scrapy's settings, 0 is no limit.
        limits = map(settings.getint, ("CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"))
        connections = min(filter(None, limits), default=1)
        self.widest = connections + min(connections, SPARE_REQUESTS)
        is_delayed = settings.getfloat("DOWNLOAD_DELAY") or settings.getbool("AUTOTHROTTLE_ENABLED")
        self.size = 1 if is_delayed else self.widest

    def note_wait(self, seconds: float) -> None:
        """A request was sent so long after it was handed over."""
        step = -1 if seconds > LONGEST_WAIT_SECONDS else 1
        self.size = min(max(self.size + step, 1), self.widest)
