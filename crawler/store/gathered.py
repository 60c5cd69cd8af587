"""A harvest's records as workers have read them, a batch a row, until they are published."""

from crawler.store.backends.base import Backend
from crawler.store.layout import GATHERED
from crawler.store.models import Harvest, Json
from crawler.store.packing import pack, unpack


class Gathered:
    """A batch's name says which pages it was read from, so it is as good after a kill."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def put(self, harvest: Harvest, name: str, batch: object) -> None:
        row = {"_id": f"{harvest.id}:{name}", "harvest": harvest.id, "content": pack(batch)}
        self._backend.put(GATHERED, [row])

    def get(self, harvest: Harvest, name: str) -> Json | None:
        rows = self._backend.get(GATHERED, [f"{harvest.id}:{name}"]).values()
        return next((unpack(row["content"]) for row in rows), None)

    def clear(self, harvest: Harvest) -> None:
        self._backend.delete(GATHERED, {"harvest": harvest.id})
