"""The night's moves, as a page and as the morning's workbook."""

from functools import partial
from itertools import islice

from starlette.requests import Request
from starlette.responses import Response

from crawler.answers.selection import select
from crawler.answers.tables import morning_tables
from crawler.errors import UsageError
from crawler.export.sheets import write_xlsx
from crawler.web.server.responses import PAGE_SIZE, Paging, download, page


def moves(request: Request) -> Response:
    query, first = request.query_params, Paging.of(request).first
    with select(request.app.state.location, query.get("site") or None) as selection:
        _, *tables = morning_tables(selection, query.get("since") or None)
        shown = next((one for one in tables if one.name == query.get("show")), tables[0])
        values = {"names": [one.name for one in tables], "sites": selection.store.harvests.sites()}
        try:
            # One more than is shown tells whether there is a next page.
            rows, error = list(islice(shown.rows, first, first + PAGE_SIZE + 1)), ""
        except UsageError as wrong:
            rows, error = [], str(wrong).replace("--since", "Since")
    paging = Paging.of(request, first + len(rows))
    values |= {"columns": [one for one in shown.columns([]) if one not in ("url", "_id", "parent")]}
    status = 400 if error else 200
    return page(
        request,
        "moves",
        status,
        shown=shown.name,
        rows=rows[:PAGE_SIZE],
        paging=paging,
        error=error,
        **values,
    )


def workbook(request: Request) -> Response:
    query = request.query_params
    with select(request.app.state.location, query.get("site") or None) as selection:
        tables = morning_tables(selection, query.get("since") or None)
        return download("morning.xlsx", partial(write_xlsx, tables))
