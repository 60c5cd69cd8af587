"""Reaching Redis, and doing without it for a while."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from redis import RedisError
from redis.asyncio import Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.retry import Retry as BlockingRetry

from crawler.errors import HarvestError, UsageError
from crawler.redaction import redact

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 5


class Connection:
    def __init__(self, url: str, patience: float) -> None:
        self._shown = redact(url)
        self._patience = patience
        self._away_since: float | None = None
        self._warned = False
        timeouts: dict[str, Any] = dict.fromkeys(
            ("socket_timeout", "socket_connect_timeout"), TIMEOUT_SECONDS
        )
        try:
            # Before the harvest begins in the store, when no download can be kept waiting.
            with redis.Redis.from_url(
                url, retry=BlockingRetry(NoBackoff(), 0), **timeouts
            ) as probe:
                probe.ping()
            self.redis = Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts)
        except (ValueError, TypeError):
            raise UsageError("REDIS_URL must be written like redis://host:6379/0.") from None
        except RedisError as error:
            raise HarvestError(
                f"Redis at {self._shown} cannot be reached: {_cause(error)}."
            ) from None

    @contextmanager
    def best_effort(self) -> Iterator[None]:
        """Skip the rest of the block when Redis fails. The store makes up for it later."""
        try:
            yield
        except RedisError as error:
            if not self._warned:
                logger.warning("Waiting for Redis at %s: %s", self._shown, _cause(error))
                self._warned = True

    def is_back(self) -> None:
        self._away_since, self._warned = None, False

    def is_away(self) -> None:
        """Nothing can be done without Redis now. Raises once that has lasted too long."""
        self._away_since = self._away_since or time.monotonic()
        if time.monotonic() - self._away_since > self._patience:
            raise HarvestError(
                f"Redis at {self._shown} has failed for {self._patience:g} s (STORE_PATIENCE); "
                "the same command resumes the harvest."
            )


def _cause(error: RedisError) -> str:
    return str(error).rstrip(".").rpartition(". ")[2]
