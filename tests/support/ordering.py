"""Pages in an order that a seed decides, and not the race between their requests."""

import random
from unittest.mock import patch

from crawler.frontier.queue import LocalQueue, NextStep

# So many requests would be on their way at once, and any of them may be the first to be answered.
WIDTH = 8


def seeded_order(seed):
    """A context for the harvests of this process."""
    chance = random.Random(seed)
    return patch("crawler.spiders.harvesting.LocalQueue", lambda: SeededQueue(chance.random()))


class SeededOrder:
    """The same for a harvest in another process, as an extension with the setting ORDER_SEED."""

    @classmethod
    def from_crawler(cls, crawler):
        seeded_order(crawler.settings["ORDER_SEED"]).start()
        return cls()


class SeededQueue(LocalQueue):
    """It gives one entry each time that the scheduler has nothing left in hand."""

    def __init__(self, seed):
        super().__init__()
        self._chance = random.Random(seed)
        self._racing = []
        self._is_at_rest = False

    async def take(self, most):
        if not (most and self._is_at_rest):
            return []
        self._is_at_rest = False
        self._racing += await super().take(WIDTH - len(self._racing))
        return [self._racing.pop(self._chance.randrange(len(self._racing)))]

    async def next_step(self):
        step = NextStep.GO_ON if self._racing else await super().next_step()
        self._is_at_rest = step is NextStep.GO_ON
        return step
