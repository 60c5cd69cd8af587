"""One session for all the workers of a harvest. Some shops end a session when another begins."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

import msgspec
from redis.asyncio import Redis
from redis.exceptions import RedisError

from crawler.middlewares.login.model import Session

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5
# A worker that dies while it signs in holds the others up no longer than this.
LOCK_SECONDS = 180
SESSION_SECONDS = 60 * 60
# Long enough to keep the other workers from trying too, and gone before the user tries again.
REFUSAL_SECONDS = 15


async def shared_session(
    url: str, namespace: str, ended: str | None, sign_in: Callable[[], Awaitable[Session]]
) -> Session:
    """The workers' session; or a new one, if theirs is the one that has `ended`."""
    key = f"{namespace}:session"
    async with Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS
    ) as redis:
        lock = redis.lock(f"{key}:lock", LOCK_SECONDS)
        try:
            await lock.acquire()
            held = cast(bytes | None, await redis.get(key))
        except RedisError as error:
            logger.debug("Signing in alone, as Redis does not answer: %s", error)
            return await sign_in()
        try:
            if held and (session := msgspec.msgpack.decode(held, type=Session)).id != ended:
                return session
            session = await sign_in()
            seconds = REFUSAL_SECONDS if session.error else SESSION_SECONDS
            with suppress(RedisError):
                await redis.set(key, msgspec.msgpack.encode(session), ex=seconds)
            return session
        finally:
            with suppress(RedisError):
                await lock.release()
