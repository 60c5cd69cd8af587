"""What the user has taught about each site. The store keeps a lesson, and does not read it."""

import msgspec

from crawler.store.backends.base import Backend
from crawler.store.layout import LESSONS
from crawler.store.models import Json, now


class Lessons:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def add(self, site: str, lesson: Json) -> str:
        """Keep a JSON object, and give its id."""
        seq = self._backend.advance()
        # As text, since a label from a page may be one of its keys.
        content = msgspec.json.encode(lesson).decode()
        row = {"_id": str(seq), "site": site, "seq": seq, "at": now(), "content": content}
        self._backend.add(LESSONS, [row])
        return str(seq)

    def of_site(self, site: str) -> dict[str, Json]:
        """The site's lessons by their ids, the oldest first."""
        rows = self._backend.scan(LESSONS, {"site": site}, ["seq"])
        return {row["_id"]: msgspec.json.decode(row["content"]) for row in rows}

    def remove(self, site: str, lesson: str) -> bool:
        """False if the site has no lesson with this id."""
        where = {"_id": lesson, "site": site}
        existed = self._backend.count(LESSONS, where) > 0
        self._backend.delete(LESSONS, where)
        return existed
