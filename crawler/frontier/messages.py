"""The scheduler's entries and pages, to and from Scrapy's requests."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

from scrapy import Request

from crawler.frontier.queue import Entry
from crawler.frontier.request import PageRequest
from crawler.store.models import Json, QueuedLink

# What we and Scrapy's own spider middlewares put into the meta of a link's request.
OWN_META = frozenset({"entry", "url", "depth", "referrer_policy", "is_start_request"})
_slots = count()


class Callbacks(NamedTuple):
    """The spider's methods: for a page's response and its failure, and for `NextStep`'s two."""

    parse: Callable[..., Any]
    failed: Callable[..., Any]
    plan: Callable[..., Any]
    help: Callable[..., Any]


def link_request(entry: Entry) -> Request:
    """What the spider yields for a link. Raises `ValueError` for a malformed address."""
    # The Referer is set when the page is fetched, from the link's own referrer.
    meta = {"entry": entry, "referrer_policy": "no-referrer"}
    request = Request(entry.link.url, priority=entry.link.priority, meta=meta)
    request.meta["url"] = request.url
    return request


def entry_of(request: Request) -> Entry:
    """A link's entry, with all that spider middlewares have done to its request."""
    entry: Entry = request.meta.get("entry") or Entry(QueuedLink(request.url))
    changes: Json = {
        "url": request.url != request.meta.get("url", request.url) and request.url,
        "headers": request.headers and dict(request.headers.to_unicode_dict()),
        "cookies": request.cookies,
        "meta": {name: value for name, value in request.meta.items() if name not in OWN_META},
    }
    entry.changes = {name: value for name, value in changes.items() if value} or None
    if request.priority != entry.link.priority:
        entry.link = replace(entry.link, priority=request.priority)
    return entry


def page_request(asked: PageRequest, headers: dict[str, str], callbacks: Callbacks) -> Request:
    """What is downloaded. Raises `ValueError` for a malformed address."""
    changes = asked.entry.changes or {}
    meta = {
        **changes.get("meta", {}),
        "purpose": "start" if asked.is_start else "page",
        "may_switch": asked.may_switch,
        "handle_httpstatus_all": True,
        "redirect_urls": asked.trail[:-1],
        "depth": asked.link.depth,
    }
    if asked.carried:
        meta |= {"carried": True, "dont_cache": True}
    return Request(
        asked.url,
        callbacks.parse,
        errback=callbacks.failed,
        headers=headers | changes.get("headers", {}),
        cookies=changes.get("cookies"),
        meta=meta,
        cb_kwargs={"asked": asked},
        dont_filter=True,
    )


def local_request(callback: Callable[..., Any]) -> Request:
    """A request to no server, so that a callback can yield. Even Ctrl-C lets a callback end."""
    meta = {
        "allow_offsite": True,
        "dont_obey_robotstxt": True,
        "dont_cache": True,
        # A slot that was used before would have it wait out the download delay.
        "download_slot": f"local-{next(_slots)}",
    }
    return Request("data:,", callback, meta=meta, dont_filter=True)
