"""Reading a downloaded page, through the browser when that is called for."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.browser.choice import RenderChoice, adds_records
from crawler.browser.launching import require_browser
from crawler.middlewares.errors import PageRefused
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
    """For `render=auto` and `render=always`. It must be made before the engine starts."""

    def __init__(self, crawler: Crawler, mode: str) -> None:
        require_browser(crawler.settings)
        from crawler.browser.chromium import Chromium

        self._chromium = Chromium(crawler)
        self._choice = RenderChoice() if mode == "auto" else None

    async def read(
        self, response: Response, analyse: Callable[[Response], Awaitable[PageSummary]]
    ) -> Outcome:
        """Analyse the page as it was sent, and again as the browser shows it if need be."""
        plain = await analyse(response)
        if not self._wants(plain):
            return Outcome(response, plain)
        shown = await self._chromium.render(response)
        summary = await analyse(shown.response)
        is_empty = summary.obstacle is not None and summary.obstacle.kind == "shell"
        if shown.failure and (is_empty or summary.awaits_script):
            raise PageRefused(shown.failure)
        if is_empty:
            summary.obstacle = STILL_EMPTY
        if self._choice:
            self._choice.learn(plain, summary)
        # A script that failed may have left its own error message in place of the content.
        unfilled = (plain.obstacle or plain.awaits_script) and not adds_records(plain, summary)
        cut = shown.cut or (shown.failure if unfilled else None)
        return Outcome(shown.response, summary, rendered=True, cut=cut)

    def _wants(self, plain: PageSummary) -> bool:
        if self._choice:
            return self._choice.wants(plain)
        # Running a challenge's scripts would be a way round the block.
        return plain.obstacle is None or plain.obstacle.kind != "challenge"
