"""The options that commands share, and what they select in the store."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from crawler.errors import UsageError
from crawler.store import DEFAULT_DATABASE, DEFAULT_PATH, Store, open_store
from crawler.store.location import location_in
from crawler.store.models import Harvest

Command = TypeVar("Command", bound=Callable[..., Any])

store_option = click.option(
    "--store",
    "location",
    metavar="STORE",
    help=f"A MongoDB URI or a file.  [default: $MONGO_URI, $SQLITE_PATH or {DEFAULT_PATH}]",
)


def selection_options(command: Command) -> Command:
    """--store, --site and --harvest, passed as `location`, `site` and `harvest`."""
    site = click.option("--site", metavar="SITE", help="Only this site.")
    harvest = click.option("--harvest", metavar="ID", help="Only this harvest, by id or name.")
    return store_option(site(harvest(command)))


def format_option(*formats: str) -> Callable[[Command], Command]:
    """--format, passed as `form`: None unless given."""
    return click.option(
        "--format",
        "form",
        type=click.Choice(formats or ("table", "jsonl")),
        help="[default: table on a terminal, else jsonl]",
    )


def store_location(given: str | None) -> str:
    """The store that was named, or else the one that the spider would use."""
    return given or location_in(os.environ)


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
    location: str | None, site: str | None = None, harvest: str | None = None
) -> Iterator[Selection]:
    """Open a store that must exist. A site or harvest that it lacks is wrong usage."""
    location = store_location(location)
    with open_store(location, database_name(), create=False) as store:
        if site is not None and site not in (sites := store.harvests.sites()):
            raise UsageError(
                f"The store has no site {site!r}; it has {', '.join(sites) or 'none'}."
            )
        named = None if harvest is None else _find_harvest(store, site, harvest)
        yield Selection(store, named.job.site if named else site, named)


def database_name() -> str:
    return os.environ.get("MONGO_DATABASE") or DEFAULT_DATABASE


def _find_harvest(store: Store, site: str | None, name: str) -> Harvest:
    found = store.harvests.get(name) or next(store.harvests.find(site=site, name=name), None)
    if found is None or site not in (None, found.job.site):
        owner = f"The site {site}" if site else "The store"
        raise UsageError(f"{owner} has no harvest {name!r}; `logicaldoc harvests` lists them.")
    return found
