"""One open page: waiting until it is built, and loading its listing to the end."""

import asyncio
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import Page

from crawler.browser.relay import Relay
from extraction.vocabulary import phrases

# A page is at rest when its text has stood still this long, with nothing under way.
QUIET_MILLISECONDS = 150
# A page with a clock or a ticker never rests; it is read as it is after so many looks.
MOST_LOOKS = 40
# So many clicks or scrolls in a row that add nothing end the search for more.
IDLE_STEPS = 4


@cache
def script(name: str) -> str:
    return files("crawler.browser").joinpath(f"{name}.js").read_text("utf-8")


class Tab:
    """Each call into the page has `timeout` seconds. Waiting for downloads is not counted."""

    def __init__(self, page: Page, relay: Relay, timeout: float) -> None:
        self._page = page
        self._relay = relay
        self._timeout = timeout

    async def settle(self) -> None:
        """Wait until the page's scripts have done their work."""
        failures = len(self._relay.failures)
        for _ in range(MOST_LOOKS):
            # After a failure, waiting on could mean a timeout for each turn of a long poll.
            may_wait = len(self._relay.failures) == failures
            if self._relay.pending and may_wait:
                await asyncio.wait(self._relay.pending)
            busy = await self._run("activity", QUIET_MILLISECONDS)
            if not busy and not self._relay.pending:
                return

    async def load_more(self, limit: int) -> str | None:
        """Scroll and click for more until nothing comes. Gives the cause if that was cut short."""
        words = {name: sorted(phrases("shells", name).all) for name in ("load_more", "more")}
        size = await self._run("size")
        loads = idle = 0
        while idle < IDLE_STEPS:
            failures = len(self._relay.failures)
            self._relay.expect_repeats()
            action = await self._run("more", {**words, "grew": not idle})
            if action is None:
                break
            await self.settle()
            previous, size = size, max(size, await self._run("size"))
            if size > previous:
                loads, idle = loads + 1, 0
            elif cause := self._failure_since(failures, action):
                return cause
            else:
                idle += 1
            if loads > limit:
                return f"it goes on past the limit of {limit} loads (LIMIT_LOAD_MORE)"
        return None

    async def snapshot(self, leads_to: str | None, continues_at: str | None) -> str:
        """The page's HTML as it now stands, with the styles that scripts have added."""
        html: str = await self._run("snapshot", {"leadsTo": leads_to, "continuesAt": continues_at})
        return html

    def _failure_since(self, known: int, action: str) -> str | None:
        """A failure that followed the step. Other hosts' counters fire on any scroll."""
        new = self._relay.failures[known:]
        return next((one.cause for one in new if one.is_own or action == "click"), None)

    async def _run(self, name: str, argument: object = None) -> Any:
        async with asyncio.timeout(self._timeout):
            return await self._page.evaluate(script(name), argument)
