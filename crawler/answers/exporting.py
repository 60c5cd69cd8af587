"""Sends a store's products to a database."""

from collections import Counter
from importlib.util import find_spec

from crawler.answers.records import shapes_of
from crawler.answers.selection import Location, select
from crawler.errors import UsageError


def check_database(url: str) -> None:
    if not url.startswith(("postgresql://", "postgres://")):
        raise UsageError("A database to export to must begin with postgresql://.")
    if not find_spec("psycopg"):
        raise UsageError("An export to PostgreSQL needs the extra `postgres`, which has psycopg.")


def export_to(url: str, store: Location = None, *, site: str | None = None) -> Counter[str]:
    """Bring PostgreSQL's tables up to date, and say how many rows of each were sent."""
    check_database(url)
    from crawler.export.postgres import update_tables

    with select(store, site) as selection:
        return update_tables(url, selection.store, selection.sites(), shapes_of(selection))
