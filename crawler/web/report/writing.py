"""Puts the report together in one file: its data, its scripts and its look."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

import msgspec
from markupsafe import Markup

from crawler.batching import batches
from crawler.store import Store
from crawler.store.models import Harvest
from crawler.web.report.contents import contents
from crawler.web.templates import TEMPLATES


def write_report(store: Store, harvests: Sequence[Harvest], file: IO[bytes]) -> None:
    """The page opens at the last of the harvests, and links to the others."""
    lists = {}
    for harvest in harvests:
        for name, items in contents(store, harvest).items():
            lists[harvest.id, name] = _script_data(items)
    page = TEMPLATES.get_template("report/page/report.html").generate(
        harvests=harvests, lists=lists, nonce=secrets.token_urlsafe()
    )
    file.writelines(piece.encode() for piece in page)


def _script_data(items: Iterable[object]) -> Iterator[Markup]:
    """Arrays of JSON. With no "<" in it, nothing harvested can end the script element."""
    for batch in batches(items):
        yield Markup(msgspec.json.encode(batch).decode().replace("<", "\\u003c"))
