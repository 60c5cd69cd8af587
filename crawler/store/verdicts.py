"""What the user has said of pairs of products: that they are the same, or that they are not."""

from crawler.store.backends.base import Backend
from crawler.store.layout import VERDICTS
from crawler.store.models import now


class Verdicts:
    """A verdict is kept under both sites, so that it holds whichever is compared."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def give(self, sites: dict[str, str], same: bool) -> None:
        """`sites` has the two products' ids, each with its site."""
        first, second = sites
        rows = [
            {"_id": f"{ours}:{theirs}", "site": sites[ours], "other_site": sites[theirs]}
            for ours, theirs in ((first, second), (second, first))
        ]
        self._backend.put(VERDICTS, [row | {"same": same, "at": now()} for row in rows])

    def withdraw(self, ours: str, theirs: str) -> None:
        self._backend.delete(VERDICTS, {"_id": {"$in": [f"{ours}:{theirs}", f"{theirs}:{ours}"]}})

    def between(self, site: str, other_site: str) -> dict[tuple[str, str], bool]:
        """Whether each judged pair of a product of `site` and one of `other_site` is the same."""
        verdicts = {}
        for row in self._backend.scan(VERDICTS, {"site": site, "other_site": other_site}):
            ours, _, theirs = row["_id"].partition(":")
            verdicts[ours, theirs] = row["same"]
        return verdicts
