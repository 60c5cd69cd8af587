"""Puts the report together in one file: its data, its scripts and its look."""

import secrets
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec
from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from crawler.batching import batches
from crawler.store import Store
from crawler.store.models import Harvest
from crawler.web.report.contents import contents


def write_report(store: Store, harvest: Harvest, file: IO[bytes]) -> None:
    templates = Environment(loader=PackageLoader("crawler.web.report", "page"), autoescape=True)
    lists = {name: _script_data(items) for name, items in contents(store, harvest).items()}
    page = templates.get_template("report.html").generate(
        site=harvest.job.site, lists=lists, nonce=secrets.token_urlsafe()
    )
    file.writelines(piece.encode() for piece in page)


def _script_data(items: Iterable[object]) -> Iterator[Markup]:
    """Arrays of JSON. With no "<" in it, nothing harvested can end the script element."""
    for batch in batches(items):
        yield Markup(msgspec.json.encode(batch).decode().replace("<", "\\u003c"))
