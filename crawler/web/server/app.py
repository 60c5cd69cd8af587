"""The routes, and what a failure looks like."""

from collections.abc import Awaitable, Callable, Mapping

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from crawler.errors import CrawlerError, NoStore, UsageError
from crawler.redaction import redact
from crawler.web.server import comparison, documents, moves, records, sites, teaching
from crawler.web.server.guard import Guard
from crawler.web.server.index import RecordIndex
from crawler.web.server.responses import Form, page, see
from extraction.errors import ExtractionError

PAGES = {
    "/": sites.sites,
    "/records": records.listing,
    "/records.csv": records.selection_file,
    "/records.xlsx": records.selection_file,
    "/records/{id}": records.one_record,
    "/records/{id}/page": teaching.stored_page,
    "/lessons": teaching.lessons,
    "/moves": moves.moves,
    "/morning.xlsx": moves.workbook,
    "/compare": comparison.comparison,
    "/comparison.xlsx": comparison.comparison_file,
    "/hierarchy": documents.hierarchy,
    "/tree": documents.tree,
}
CHANGES = {
    "/": sites.add_site,
    "/again": sites.harvest_again,
    "/accept": sites.accept_held,
    "/compare": comparison.upload,
    "/records/{id}/page": teaching.teach,
    "/lessons": teaching.undo,
    "/verdict": comparison.verdict,
}


def make_app(location: str, settings: Mapping[str, str]) -> Starlette:
    """`settings` are for the harvests that it starts."""
    app = Starlette(
        routes=[
            *(Route(path, show) for path, show in PAGES.items()),
            *(
                Route(path, _with_form(change), methods=["POST"])
                for path, change in CHANGES.items()
            ),
            Mount("/static", StaticFiles(packages=[("crawler.web", "static")])),
        ],
        middleware=[Middleware(Guard)],
        exception_handlers=dict.fromkeys((CrawlerError, ExtractionError, HTTPException), _failure),
    )
    app.state.location, app.state.settings = location, settings
    app.state.index = RecordIndex()
    app.state.starter = sites.Starter(location, settings)
    app.state.comparer = comparison.Comparer()
    return app


def _with_form(
    change: Callable[[Request, Form], Response],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        form: Form = {}
        async with request.form() as sent:
            for name, value in sent.items():
                if not isinstance(value, UploadFile):
                    form[name] = value
                elif value.filename:
                    form[name] = value.filename, await value.read()
        return await run_in_threadpool(change, request, form)

    return endpoint


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, NoStore):
        # The first page says what to do.
        return see("/")
    if isinstance(error, HTTPException):
        return page(request, "base", error.status_code, error=error.detail)
    status = 400 if isinstance(error, UsageError | ExtractionError) else 503
    return page(request, "base", status, error=redact(str(error)))
