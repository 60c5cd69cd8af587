"""robots.txt as RFC 9309 has it. Scrapy's own middleware crawls on when the file is unreachable."""

import asyncio
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from http import HTTPStatus
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, NotConfigured
from scrapy.http.request import NO_CALLBACK
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached
from scrapy.utils.misc import build_from_crawler, load_object

from crawler.middlewares.answers import is_outage
from crawler.middlewares.component import WEB_SCHEMES, Component
from crawler.middlewares.errors import Interrupted, PageRefused, describe_failure

# The RFC asks that at least 500 KiB be read, and that rules be kept for a day at most.
PARSED_BYTES = 2**20
FRESH_SECONDS = 24 * 60 * 60
UNREACHABLE_SECONDS = 60
# A crawler that passes for a browser gives its own name after "compatible".
PRODUCT_TOKEN = re.compile(r"(?:.*compatible; *)?([\w-]*)")


@dataclass(frozen=True, slots=True)
class _Answer:
    """An origin's rules, or else the reason why nothing may be fetched from it."""

    rules: RobotParser | PageRefused
    expires: float
    content: bytes = b""


class RobotsMiddleware(Component):
    """Refuses what robots.txt forbids, and hands its `Crawl-delay` on to the pacing."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings = crawler.settings
        if not settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        self._agent = settings["ROBOTSTXT_USER_AGENT"] or _product_token(
            settings["USER_AGENT"] or ""
        )
        self._longest_delay = settings.getfloat("CRAWL_DELAY_MAX")
        self._answers: dict[str, _Answer] = {}
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith(WEB_SCHEMES):
            return
        rules = (await self._answer(request)).rules
        if isinstance(rules, PageRefused):
            raise PageRefused(rules.cause)
        # The login page is the user's own way in, and most shops keep crawlers from it.
        if "signing_in" not in request.meta and not rules.allowed(request.url, self._agent):
            self.crawler.stats.inc_value("robotstxt/forbidden")
            raise PageRefused("robots.txt forbids it", lost=False)
        delay = rules.crawl_delay(self._agent) or 0
        if delay > self._longest_delay:
            raise PageRefused(
                f"robots.txt asks for {delay:g} s between requests, and the limit is "
                f"{self._longest_delay:g} s (CRAWL_DELAY_MAX)"
            )
        request.meta["crawl_delay"] = delay if delay > 0 else 0

    async def content(self, url: str) -> bytes:
        """The robots.txt that rules the address; empty when there is none to be had."""
        return (await self._answer(Request(url))).content

    async def _answer(self, request: Request) -> _Answer:
        url = urlparse_cached(request)
        origin = f"{url.scheme}://{url.netloc.rpartition('@')[2]}"
        async with self._locks[origin]:
            known = self._answers.get(origin)
            if known is None or known.expires < monotonic():
                known = self._answers[origin] = await self._ask(origin, known)
        return known

    async def _ask(self, origin: str, known: _Answer | None) -> _Answer:
        try:
            body = await self._download(origin)
        except PageRefused as refusal:
            # Rules that we once had still stand while the file cannot be had.
            expires = monotonic() + UNREACHABLE_SECONDS
            if known and isinstance(known.rules, RobotParser):
                return replace(known, expires=expires)
            return _Answer(refusal, expires)
        if len(body) > PARSED_BYTES:
            body = body[:PARSED_BYTES].rpartition(b"\n")[0]
        parser = load_object(self.crawler.settings["ROBOTSTXT_PARSER"])
        rules = build_from_crawler(parser, self.crawler, body)
        return _Answer(rules, monotonic() + FRESH_SECONDS, body)

    async def _download(self, origin: str) -> bytes:
        """The file's content; empty when the site has none."""
        meta = {
            "dont_obey_robotstxt": True,
            "allow_offsite": True,
            "purpose": "robots",
            "max_retry_times": self.crawler.settings.getint("RETRY_TIMES"),
        }
        request = Request(f"{origin}/robots.txt", callback=NO_CALLBACK, meta=meta)
        self.crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await self.crawler.engine.download_async(request)
        except Interrupted:
            raise
        except Exception as error:
            if type(error) is IgnoreRequest:
                # Endless redirects, which the RFC counts as having no file.
                return b""
            raise PageRefused(f"{describe_failure(error)} (asking for robots.txt)") from error
        status = response.status
        if is_outage(status):
            raise PageRefused(f"robots.txt answered {status}, which forbids all fetching")
        return response.body if status < HTTPStatus.MULTIPLE_CHOICES else b""


def _product_token(user_agent: str) -> str:
    found = PRODUCT_TOKEN.match(user_agent)
    return found[1] if found else user_agent
