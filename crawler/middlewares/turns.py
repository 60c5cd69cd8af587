"""Turn-taking between the workers of one harvest: a server's key in Redis means "wait"."""

import logging
import math

from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
LONGEST_PAUSE_SECONDS = 24 * 60 * 60
# Both take milliseconds. The keys expire by themselves, so a dead worker leaves nothing behind.
TAKE = """
local left = redis.call('PTTL', KEYS[1])
if left > 0 then return left end
if tonumber(ARGV[1]) > 0 then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end
return 0
"""
PAUSE = """
if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then
    redis.call('SET', KEYS[1], 1, 'PX', ARGV[1])
end
return 0
"""


class SharedTurns:
    """While Redis is away, every turn is granted and each worker keeps its own pace."""

    def __init__(self, url: str, namespace: str) -> None:
        self._namespace = namespace
        self._redis = Redis.from_url(
            url,
            socket_timeout=TIMEOUT_SECONDS,
            socket_connect_timeout=TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), retries=1),
        )

    async def take(self, server: str, gap: float) -> float:
        """Take the next turn, and keep the others away for `gap`; or give the seconds to wait."""
        return await self._run(TAKE, server, gap)

    async def pause(self, server: str, seconds: float) -> None:
        """Keep every worker away from the server for at least so long."""
        await self._run(PAUSE, server, seconds)

    async def close(self) -> None:
        await self._redis.aclose()

    async def _run(self, script: str, server: str, seconds: float) -> float:
        key = f"{self._namespace}:pace:{server}"
        try:
            left = await self._redis.eval(
                script, 1, key, math.ceil(min(seconds, LONGEST_PAUSE_SECONDS) * 1000)
            )
        except RedisError as error:
            logger.debug("Pacing alone, as Redis does not answer: %s", error)
            return 0
        return int(left) / 1000
