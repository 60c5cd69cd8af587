"""The records: a list to search and download, and each one with its evidence and history."""

from collections.abc import Iterator
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from crawler.answers.records import shapes_of
from crawler.answers.selection import Selection
from crawler.batching import batches
from crawler.export.records import records_table
from crawler.export.sheets import write_csv, write_xlsx
from crawler.export.variants import variant_records
from crawler.store import Store
from crawler.store.models import Json
from crawler.web.server.guard import POLICY
from crawler.web.server.index import FILTERS, Search, title_of
from crawler.web.server.responses import PAGE_SIZE, Paging, download, page, store_of

MOST_PAGES = 100


def listing(request: Request) -> Response:
    first = Paging.of(request).first
    with store_of(request) as store:
        ids, count = request.app.state.index.find(store, _search(request), first, PAGE_SIZE)
        found, sites = list(_stored(store, ids)), store.harvests.sites()
    paging = Paging.of(request, count)
    values = {"records": found, "sites": sites, "filters": FILTERS, "paging": paging}
    return _with_pictures(request, page(request, "records", title_of=title_of, **values))


def selection_file(request: Request) -> Response:
    is_workbook = request.url.path.endswith(".xlsx")
    with store_of(request) as store:
        ids, _ = request.app.state.index.find(store, _search(request))
        shapes = shapes_of(Selection(store, None, None))
        with store.publications.steady(store.harvests.sites()):
            table = records_table(_stored(store, ids), shapes, (), typed=is_workbook)
            if is_workbook:
                return download("records.xlsx", partial(write_xlsx, [table]))
            return download("records.csv", partial(write_csv, table, for_excel=True))


def one_record(request: Request) -> Response:
    with store_of(request) as store:
        record = record_of(request, store)
        steps = []
        for change in store.changes.find(record=record["_id"], kinds=("changed", "back")):
            before, after = change["before"].get("price"), change["after"].get("price")
            if before != after:
                steps.append([record["_id"], change["at"], before, after])
    if not steps and (price := record["fields"].get("price")):
        steps = [[record["_id"], record["last_seen"], price, price]]
    variants = [one["fields"] for one in variant_records(record)]
    values = {"record": record, "title": title_of(record), "steps": steps, "variants": variants}
    return _with_pictures(request, page(request, "record", **values))


def record_of(request: Request, store: Store) -> Json:
    if record := store.records.get(key := request.path_params["id"]):
        return record
    raise HTTPException(404, f"The store has no record {key}.")


def _search(request: Request) -> Search:
    query = request.query_params
    return Search(
        words=query.get("q", ""),
        site=query.get("site", ""),
        only=query.get("only", ""),
        pages=query.getlist("on")[:MOST_PAGES],
        sort=query.get("sort", "name"),
        descending=bool(query.get("down")),
    )


def _stored(store: Store, ids: list[str]) -> Iterator[Json]:
    for batch in batches(ids):
        yield from store.records.get_many(batch)


def _with_pictures(request: Request, response: Response) -> Response:
    """Pictures come from the shops, which then see the visit. So they are shown only on request."""
    if request.query_params.get("pictures"):
        response.headers["Content-Security-Policy"] = POLICY.replace("data:", "data: http: https:")
    return response
