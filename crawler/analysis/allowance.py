"""A semaphore whose holders each take a share of it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Allowance:
    """First come, first served, so that small shares cannot keep a large one waiting for ever."""

    def __init__(self, total: int) -> None:
        self._total = self._left = total
        self._line = asyncio.Lock()
        self._returned = asyncio.Event()

    @asynccontextmanager
    async def taking(self, share: int) -> AsyncIterator[None]:
        """A share that exceeds the total takes all of it."""
        share = min(share, self._total)
        async with self._line:
            while self._left < share:
                self._returned.clear()
                await self._returned.wait()
            self._left -= share
        try:
            yield
        finally:
            self._left += share
            self._returned.set()
