"""Changes that an outage may explain, and that a harvest is therefore slow to believe."""

from collections.abc import Callable

from crawler.store.models import Json, StoredPage
from extraction.identity import address

# Whether the site says that there is no page at a URL.
IsWithdrawn = Callable[[str], bool]
# A large site may lose some listing every night, and its records must still be able to go.
MOST_MISSES = 2


def without_asking(url: str) -> bool:
    """For those who may make no request."""
    return False


class Doubts:
    def __init__(self) -> None:
        # A listing that was read lately is unread now, and any missing record may have moved there.
        self._has_blind_spot = False
        self._silent: set[str] = set()

    def note(self, page: StoredPage, *, is_unread_listing: bool) -> None:
        self._has_blind_spot |= is_unread_listing
        if page.notes.get("fell_silent"):
            self._silent.add(address(page.url))
            # Records slide from one page of a listing to the next.
            if page.place and page.place.relation == "next":
                self._silent.add(address(page.place.parent))

    def about_change(self, record: Json) -> bool:
        """Whether a page that showed the stored record has just stopped showing any."""
        listings = (source[name] for source in record["shown_on"] for name in ("page", "listing"))
        return not self._silent.isdisjoint([address(record["url"]), *listings])

    def about_absence(self, record: Json) -> bool:
        """Whether the stored record, which its listings lack, may only be out of sight."""
        if any(source.get("misses", 0) >= MOST_MISSES for source in record["shown_on"]):
            return False
        above = (page for source in record["shown_on"] for page in source["above"])
        is_cut_off = not self._silent.isdisjoint(above)
        return self._has_blind_spot or is_cut_off or self.about_change(record)
