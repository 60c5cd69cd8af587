"""What a walk cost. It is summed from the stored pages, so it covers all workers and restarts."""

from http import HTTPStatus

from crawler.store import Store
from crawler.store.models import Harvest, Json


def effort_of(store: Store, harvest: Harvest) -> Json:
    """How many of the pages read were downloaded and analysed, and their size once unpacked."""
    pages = carried = not_modified = reused = size = 0
    for page in store.pages.scan(harvest, state="read", heavy=()):
        if "carried" in page.notes:
            carried += 1
            continue
        pages += 1
        not_modified += page.status == HTTPStatus.NOT_MODIFIED
        reused += page.notes.get("reused", False)
        size += page.notes.get("bytes", 0)
    return {
        "downloaded": pages - not_modified,
        "not_modified": not_modified,
        "analysed": pages - reused,
        "reused": reused,
        "carried": carried,
        "bytes": size,
    }
