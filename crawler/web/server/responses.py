"""Pages, redirects and downloads, and the little that all routes need."""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import IO, Any
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse

from crawler.answers.selection import opened
from crawler.export.text import cell_text
from crawler.store import Store
from crawler.store.models import now
from crawler.web.templates import TEMPLATES

PAGE_SIZE = 50
CHUNK = 1 << 16
WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
SPANS = (("day", 86_400), ("hour", 3600), ("minute", 60))

# What a form sent: its texts, and a file as its name and content.
Form = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    count: int = 0

    @classmethod
    def of(cls, request: Request, count: int = 0) -> "Paging":
        given = request.query_params.get("page", "")
        return cls(max(int(given), 1) if given.isdecimal() and len(given) < 10 else 1, count)

    @property
    def first(self) -> int:
        return (self.number - 1) * PAGE_SIZE

    @property
    def last(self) -> int:
        return min(self.first + PAGE_SIZE, self.count)

    def part(self, rows: Sequence[Any]) -> Sequence[Any]:
        return rows[self.first : self.first + PAGE_SIZE]


def store_of(request: Request, *, create: bool = False) -> AbstractContextManager[Store]:
    """A context that has the store open for this request alone."""
    return opened(request.app.state.location, create=create)


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> Response:
    html = TEMPLATES.get_template(f"server/pages/{name}.html").render(
        path=request.url.path,
        query=request.query_params,
        here=partial(_with_query, request),
        url=url,
        text=cell_text,
        age=_age,
        is_web=lambda address: bool(WEB_ADDRESS.match(str(address))),
        **values,
    )
    return HTMLResponse(html.encode(errors="replace"), status)


def url(path: str, **parameters: object) -> str:
    given = {name: value for name, value in parameters.items() if value}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def see(target: str) -> Response:
    return RedirectResponse(target, 303)


def download(name: str, write: Callable[[IO[bytes]], None]) -> Response:
    """It is written whole first, so that a failure is a page and not half a file."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    write(file)
    file.seek(0)

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(partial(file.read, CHUNK), b"")

    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chunks(), headers=headers, media_type="application/octet-stream")


def _with_query(request: Request, path: str = "", **changes: object) -> str:
    """This page's query with some parameters changed, on the first page unless that is one."""
    kept = {name: request.query_params.getlist(name) for name in request.query_params}
    return url(path or request.url.path, **{**kept, "page": None, **changes})


def _age(moment: datetime | str | None) -> str:
    if not moment:
        return ""
    then = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    for word, seconds in SPANS:
        if (count := int((now() - then).total_seconds() // seconds)) > 0:
            return f"{count} {word}{'s' * (count > 1)} ago"
    return "just now"
