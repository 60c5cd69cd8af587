"""Reading a downloaded page, through the browser when that is called for."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.browser.choice import RenderChoice, adds_content
from crawler.browser.failure import Failure
from crawler.browser.launching import require_browser
from crawler.middlewares.errors import PageRefused
from crawler.middlewares.login import Credentials, Submitted
from extraction.blocks.obstacles import Obstacle
from extraction.summary import PageSummary

STILL_EMPTY = Obstacle("shell", "it stays empty in the browser")


@dataclass(slots=True, frozen=True)
class Outcome:
    response: Response
    summary: PageSummary
    rendered: bool = False
    # Why the listing may go on beyond what was loaded.
    cut: str | None = None


class Renderer:
    """For `render=auto` and `render=always`. It must be made before the spider opens."""

    def __init__(self, crawler: Crawler, mode: str) -> None:
        require_browser(crawler.settings)
        self._crawler = crawler
        self._choice = RenderChoice() if mode == "auto" else None
        crawler.signals.connect(self._open, signals.spider_opened)

    def _open(self) -> None:
        # scrapy-playwright needs a crawler that is set up, and whose engine is yet to start.
        from crawler.browser.chromium import Chromium

        self._chromium = Chromium(self._crawler)

    async def read(
        self, response: Response, analyse: Callable[[Response], Awaitable[PageSummary]]
    ) -> Outcome:
        """Analyse the page as it was sent, and again as the browser shows it if need be."""
        plain = await analyse(response)
        if not self._wants(plain):
            return Outcome(response, plain)
        shown = await self._chromium.render(response)
        summary = await analyse(shown.response)
        if failure := _fatal_failure(plain, summary, shown.failures):
            raise PageRefused(failure.cause)
        if _is_shell(summary):
            summary.obstacle = STILL_EMPTY
        if self._choice:
            self._choice.learn(plain, summary)
        return Outcome(shown.response, summary, rendered=True, cut=shown.cut)

    async def fill_in(self, response: Response, credentials: Credentials) -> Submitted:
        """Type the credentials into the login page's form, and press its button."""
        return await self._chromium.fill_in(response, credentials)

    def _wants(self, plain: PageSummary) -> bool:
        if self._choice:
            return self._choice.wants(plain)
        # Running a challenge's scripts would be a way round the block.
        return plain.obstacle is None or plain.obstacle.kind != "challenge"


def _fatal_failure(
    plain: PageSummary, rendered: PageSummary, failures: list[Failure]
) -> Failure | None:
    """The failed request that kept the page from being built. Many fail and do no harm."""
    if adds_content(plain, rendered):
        return None
    own = [failure for failure in failures if failure.is_own]
    # A listing keeps its sign of more to come, whether or not any other host has failed it.
    if _is_shell(rendered) or (rendered.awaits_script and rendered.kind not in ("list", "table")):
        return next(iter(own or failures), None)
    # The script may have put its error message where the content should be.
    return own[0] if own and (_is_shell(plain) or plain.awaits_script) else None


def _is_shell(page: PageSummary) -> bool:
    return page.obstacle is not None and page.obstacle.kind == "shell"
