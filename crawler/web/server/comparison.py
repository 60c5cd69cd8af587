"""One's own catalogue: uploading it, comparing it, and judging its matches."""

import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from crawler.answers.comparison import Comparison, compare, judge
from crawler.answers.tables import comparison_table
from crawler.catalogue.feeds import catalogue_sheets
from crawler.catalogue.importing import import_catalogue
from crawler.catalogue.reading import Choices, column_choice, read_catalogue
from crawler.errors import NoStore, UsageError
from crawler.export.sheets import write_xlsx
from crawler.harvest.outcome import tally
from crawler.store import Store
from crawler.web.server.index import searchable
from crawler.web.server.responses import Form, Paging, download, page, see, store_of

SURE = 0.9
FILTERS: dict[str, Callable[[Comparison], bool]] = {
    "where we are dearer": lambda row: (row.rank or 1) > 1,
    "with a match to check": lambda row: any(one.confidence < SURE for one in row.offers),
    "without offers": lambda row: not row.offers,
}
VERDICTS = {"confirm": True, "reject": False, "undo": None}


class Comparer:
    """Keeps the last comparison while nothing that it rests on changes, and the last upload."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last: tuple[object, list[Comparison]] = None, []
        # A browser cannot fill in a file again after an error, so it waits here under a token.
        self.upload: dict[str, tuple[str, bytes]] = {}

    def rows(self, store: Store, site: str) -> list[Comparison]:
        sites = store.harvests.sites()
        verdicts = [store.verdicts.between(site, other) for other in sites]
        basis = site, store.harvests.published(sites), verdicts
        with self._lock:
            if basis != self._last[0]:
                self._last = basis, compare(store, site=site)
            return self._last[1]


def comparison(request: Request, site: str = "", status: int = 200, **upload: object) -> Response:
    rows, sites = [], []
    with suppress(NoStore), store_of(request) as store:
        sites = store.harvests.sites()
        imported = [one for one in store.harvests.last_of_jobs() if one.job.scope == "import"]
        site = (
            site or request.query_params.get("site") or (imported[-1].job.site if imported else "")
        )
        rows = _chosen(request, store, site) if site else []
    paging = Paging.of(request, len(rows))
    values = {"site": site, "sites": sites, "filters": FILTERS, "paging": paging, "typed": {}}
    return page(request, "compare", status, rows=paging.part(rows), **values | upload)


def comparison_file(request: Request) -> Response:
    with store_of(request) as store:
        rows = _chosen(request, store, request.query_params.get("site", ""))
    return download("comparison.xlsx", partial(write_xlsx, [comparison_table(rows)]))


def upload(request: Request, form: Form) -> Response:
    comparer: Comparer = request.app.state.comparer
    name, content = form.get("file") or comparer.upload.get(form.get("kept", ""), ("", b""))
    site = form.get("site", "").strip()
    try:
        if not name:
            raise UsageError("Choose a CSV or xlsx file.")
        columns = dict(map(column_choice, filter(str.strip, form.get("column", "").splitlines())))
        said = {one: form.get(one, "").strip() or None for one in ("sheet", "locale", "currency")}
        sheets = catalogue_sheets(content, name, form.get("encoding", "").strip() or None)
        catalogue = read_catalogue(sheets, Choices(columns=columns, **said))
        with store_of(request, create=True) as store:
            counts = import_catalogue(store, site, catalogue).counts
    except UsageError as error:
        token = secrets.token_hex()
        comparer.upload = {token: (name, content)}
        return comparison(request, "", 400, error=str(error), typed=form, kept=token, file=name)
    comparer.upload = {}
    done = f"Imported {counts['records']:,} products as {site} ({tally(counts) or 'no changes'})."
    return comparison(request, site, account=[done, *catalogue.account()])


def verdict(request: Request, form: Form) -> Response:
    ours, theirs, said = (form.get(name, "") for name in ("ours", "theirs", "verdict"))
    if said not in VERDICTS:
        raise UsageError(f"A verdict is one of {', '.join(VERDICTS)}.")
    judge(request.app.state.location, ours, theirs, VERDICTS[said])
    undoable = {"ours": ours, "theirs": theirs} if said == "reject" else {}
    kept = request.url.remove_query_params(["ours", "theirs"]).include_query_params(**undoable)
    return see(f"/compare?{kept.query}#p{ours}")


def _chosen(request: Request, store: Store, site: str) -> list[Comparison]:
    words = searchable(request.query_params.get("q", "")).split()
    wanted = FILTERS.get(request.query_params.get("only", ""), lambda _: True)
    rows = []
    for row in filter(wanted, request.app.state.comparer.rows(store, site)):
        if all(word in searchable(f"{row.name} {row.sku}") for word in words):
            rows.append(row)
    return rows
