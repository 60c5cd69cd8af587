"""Opens the store that a question is put to, and narrows it to a site, a harvest or a time."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from crawler.errors import UsageError
from crawler.store import Store, open_store
from crawler.store.location import location_in
from crawler.store.models import Harvest, now

# A file, a MongoDB URI or an open store; None is the one that the spider would use.
Location = str | os.PathLike[str] | Store | None
Since = str | date | None

SPAN = re.compile(r"(\d{1,5}) ?([hdw])", re.IGNORECASE)
SPAN_UNITS = {"h": "hours", "d": "days", "w": "weeks"}


@dataclass(frozen=True)
class Selection:
    """An open store, narrowed to a site or a harvest if one was named."""

    store: Store
    site: str | None
    harvest: Harvest | None

    def sites(self) -> list[str]:
        return [self.site] if self.site else self.store.harvests.sites()

    def latest(self, states: tuple[str, ...] = ("published", "held")) -> list[Harvest]:
        """The harvest that was named, or else each site's last one in one of these states."""
        if self.harvest:
            return [self.harvest]
        found = (
            next((h for h in self.store.harvests.find(site=site) if h.state in states), None)
            for site in self.sites()
        )
        return [harvest for harvest in found if harvest]


@contextmanager
def select(
    location: Location, site: str | None = None, harvest: str | None = None
) -> Iterator[Selection]:
    """Open a store that must exist. A site or harvest that it lacks is wrong usage."""
    with opened(location) as store:
        if site is not None:
            check_site(store, site)
        named = None if harvest is None else _find_harvest(store, site, harvest)
        yield Selection(store, named.job.site if named else site, named)


def opened(location: Location, *, create: bool = False) -> Store | nullcontext[Store]:
    """A context that closes the store, unless it was given open."""
    if isinstance(location, Store):
        return nullcontext(location)
    return open_store(store_location(location), database_name(), create=create)


def store_location(given: str | os.PathLike[str] | None) -> str:
    """The store that was named, or else the one that the spider would use."""
    return os.fspath(given) if given else location_in(os.environ)


def database_name() -> str:
    return os.environ.get("MONGO_DATABASE", "")


def check_site(store: Store, site: str) -> None:
    sites = {*store.harvests.sites(), *(one.site for one in store.appointments.all())}
    if site not in sites:
        listed = ", ".join(sorted(sites)) or "none"
        raise UsageError(f"The store has no site {site!r}; it has {listed}.")


def moment_of(since: str | date) -> datetime:
    """A date, a time or a span such as `24h`. A time without an offset is in UTC."""
    text = since.strip() if isinstance(since, str) else since.isoformat()
    try:
        if span := SPAN.fullmatch(text):
            return now() - timedelta(**{SPAN_UNITS[span[2].lower()]: int(span[1])})
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(
            "--since takes a date or a time such as 2026-01-05T02:00:00Z, or a span such as 24h "
            f"or 7d, not {since!r}."
        ) from None


def _find_harvest(store: Store, site: str | None, name: str) -> Harvest:
    found = store.harvests.get(name) or next(store.harvests.find(site=site, name=name), None)
    if found is None or site not in (None, found.job.site):
        owner = f"The site {site}" if site else "The store"
        raise UsageError(f"{owner} has no harvest {name!r}; `logicaldoc harvests` lists them.")
    return found
