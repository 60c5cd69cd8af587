"""Downloads through the project's network add-on alone, in a process of their own.

Names are resolved from the test's own table, which holds only loopback addresses.
"""

import asyncio
import json
import sys
from ipaddress import ip_address

from scrapy import Request, Spider
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.resolver import CachingThreadedResolver
from twisted.internet import defer
from twisted.internet.error import DNSLookupError

from crawler.configuration import DEFAULTS
from crawler.middlewares import pacing
from crawler.middlewares.errors import describe_failure
from tests.support.commands import Running

SETTINGS = {
    **DEFAULTS,
    "ADDONS": {"crawler.middlewares.NetworkAddon": 10_000},
    "TWISTED_DNS_RESOLVER": "tests.support.probe.TableResolver",
    "USER_AGENT": "logicaldoc/1.0",
    "LOG_LEVEL": "ERROR",
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
}


def start_probe(*steps, names=None, env=None, spider=None, first_pause=0.01, **settings):
    """Each step is a URL, a (URL, meta) tuple, or a list of URLs to ask for at once."""
    plan = {
        "steps": [_requests(step) for step in steps],
        "spider": spider or {},
        "first_pause": first_pause,
        "settings": {**SETTINGS, "NAMES": names or {}, **settings},
    }
    return Running([sys.executable, "-m", "tests.support.probe", json.dumps(plan)], env=env)


def probe(*steps, **options):
    """For each URL in turn, its status, or the cause of its failure after "lost: " or "left: "."""
    with start_probe(*steps, **options) as running:
        return answers(running)


def answers(running):
    result = running.wait()
    assert (result.status, result.stderr) == (0, ""), result.stderr
    return json.loads(result.stdout)


def _requests(step):
    if isinstance(step, list):
        return [(url, {}) for url in step]
    return [step if isinstance(step, tuple) else (step, {})]


class TableResolver(CachingThreadedResolver):
    """A name with several addresses gives the next one each time, and then keeps to the last."""

    @classmethod
    def from_crawler(cls, crawler, reactor):
        resolver = super().from_crawler(crawler, reactor)
        resolver.names = crawler.settings.getdict("NAMES")
        return resolver

    def getHostByName(self, name, timeout=()):
        addresses = [name] if name.startswith("127.") else self.names.get(name)
        if not addresses:
            return defer.fail(DNSLookupError(name))
        address = addresses.pop(0) if len(addresses) > 1 else addresses[0]
        assert ip_address(address).is_loopback
        return defer.succeed(address)


class PluginHandler(HTTP11DownloadHandler):
    """As a proxy's plug-in installs one."""

    async def download_request(self, request):
        request.headers["Via"] = "plug-in"
        return await super().download_request(request)


class Probe(Spider):
    name = "probe"

    async def start(self):
        found = []
        for step in self.steps:
            found += await asyncio.gather(*(self._ask(*request) for request in step))
        print(json.dumps(found))
        return
        yield

    async def _ask(self, url, meta):
        try:
            request = Request(url, meta={"purpose": "page", **meta})
            return (await self.crawler.engine.download_async(request)).status
        except Exception as error:
            verdict = "lost" if getattr(error, "lost", True) else "left"
            return f"{verdict}: {describe_failure(error)}"


if __name__ == "__main__":
    plan = json.loads(sys.argv[1])
    pacing.FIRST_PAUSE_SECONDS = plan["first_pause"]
    process = AsyncCrawlerProcess(plan["settings"])
    attributes = {"start_url": plan["steps"][0][0][0], **plan["spider"]}
    process.crawl(Probe, steps=plan["steps"], **attributes)
    process.start()
