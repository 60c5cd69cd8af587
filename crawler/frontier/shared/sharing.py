"""Whether a harvest is shared. The Redis client is imported only when it is."""

import logging
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from scrapy.settings import BaseSettings

from crawler.errors import UsageError
from crawler.frontier.queue import LinkQueue
from crawler.store.writer import StoreWriter

if TYPE_CHECKING:
    from crawler.frontier.shared.tasks import Tasks

logger = logging.getLogger(__name__)


class Sharing:
    def __init__(self, settings: BaseSettings, name: str) -> None:
        from crawler.frontier.shared.connection import Connection

        self._name = name
        self._connection = Connection(settings["REDIS_URL"], settings.getfloat("STORE_PATIENCE"))
        # What the harvest's keys in Redis begin with, once it has an id.
        self.namespace: str | None = None

    @classmethod
    def if_asked(cls, settings: BaseSettings, name: str | None) -> Self | None:
        if not settings["REDIS_URL"]:
            return None
        if not settings["MONGO_URI"]:
            raise UsageError("REDIS_URL needs MONGO_URI too: workers share their store in MongoDB.")
        if name is None:
            logger.warning("Harvesting alone: REDIS_URL is used only with -a harvest=NAME")
            return None
        if find_spec("redis") is None:
            raise UsageError("REDIS_URL needs an extra: pip install 'logicaldoc[workers]'.")
        return cls(settings, name)

    def open(self, writer: StoreWriter) -> tuple[LinkQueue, "Tasks"]:
        """The pages to fetch, and the batches to read after that."""
        from crawler.frontier.shared.queue import SharedQueue
        from crawler.frontier.shared.streams import Streams
        from crawler.frontier.shared.tasks import Tasks

        redis = self._connection.redis
        streams = Streams(redis, self._name, writer.harvest.id, writer.store.workers.id)
        self.namespace = streams.namespace
        tasks = Tasks(redis, streams.namespace, writer)
        return SharedQueue(self._connection, streams, tasks, writer), tasks
