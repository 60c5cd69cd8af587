"""A record on the pages that it was read from."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from crawler.web.inspector.stored import rivals_of, sights_of
from crawler.web.inspector.writing import inspector_html
from crawler.web.server.index import title_of
from crawler.web.server.records import record_of
from crawler.web.server.responses import store_of
from extraction.schemas import BUILT_IN, load_schema


def stored_page(request: Request) -> Response:
    with store_of(request) as store:
        record = record_of(request, store)
        sights = sights_of(store, record)
    schema = load_schema(record["schema"]) if record["schema"] in BUILT_IN else None
    rivals = rivals_of(record, sights, schema) if schema else []
    html = inspector_html(title_of(record), sights, [(record, rivals)])
    # The page states its own, stricter policy.
    headers = {"Content-Security-Policy": "base-uri 'none'"}
    return HTMLResponse(html.encode(errors="replace"), headers=headers)
