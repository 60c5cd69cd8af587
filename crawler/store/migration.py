"""Brings the rows of an older store up to the present format, once its columns are there.

Each step fills only what is empty, so a migration that was killed, or that two processes run at
once, ends the same.
"""

from crawler.batching import batches
from crawler.store.backends.base import Backend
from crawler.store.findings import END
from crawler.store.layout import CHANGES, COUNTERS, FINDINGS, HARVESTS, PAGES, RECORDS, SEQUENCE
from crawler.store.respelling import respell


def migrate(backend: Backend) -> None:
    """Format 1 ordered all things by the ids of harvests. Give them numbers in that order."""
    harvests = list(backend.scan(HARVESTS, {}, columns=["job", "started", "seq", "state"]))
    backend.add(COUNTERS, [{"_id": SEQUENCE, "value": len(harvests)}])
    last_to_find = {row["harvest"] for row in backend.scan(RECORDS, {}, columns=["harvest"])}
    # By harvest: when its pages were fetched, which for a rereading was in another harvest.
    fetches: dict[str, tuple[int, object]] = {}
    for number, harvest in enumerate(harvests, 1):
        key, origin = harvest["_id"], harvest["job"]["arguments"].get("pages_from")
        seq, fetched = fetches[key] = fetches.get(origin, (number, harvest["started"]))
        if harvest["seq"] is not None:
            continue
        unnumbered = {"harvest": key, "seq": None}
        backend.update(PAGES, unnumbered, {"seq": seq, "fetched": fetched, "summary": None})
        backend.update(FINDINGS, unnumbered, {"seq": seq})
        if harvest["state"] == "held":
            _set_apart(backend, key)
        if key in last_to_find:
            active = {"site": harvest["job"]["site"], "status": "active"}
            backend.update(RECORDS, active | unnumbered, {"seq": seq})
        gone = backend.scan(CHANGES, {"harvest": key, "change": "gone"}, ["seq"], ["record"])
        for batch in batches(change["record"] for change in gone):
            backend.update(RECORDS, {"_id": {"$in": batch}, "status": "gone"}, {"seq": seq})
        if origin:
            backend.update(CHANGES, {"harvest": key, "cause": None}, {"cause": "reading"})
        backend.patch(HARVESTS, [{"_id": key, "seq": number, "fetched": fetched}])
    backend.update(CHANGES, {"cause": None}, {"cause": "site"})
    respell(backend)


def _set_apart(backend: Backend, harvest: str) -> None:
    """Move a held harvest's findings to the positions that held ones now have."""
    where = {"harvest": harvest, "position": {"$gte": 0}}
    for batch in batches(backend.scan(FINDINGS, where, ["position"])):
        moved = [row | {"position": row["position"] - END} for row in batch]
        backend.put(FINDINGS, [row | {"_id": f"{harvest}:{row['position']}"} for row in moved])
    backend.delete(FINDINGS, where)
