"""Teaching: click the right value on a page, see what would change, and keep or undo that."""

from scrapy.settings import Settings
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from crawler.analysis.lessons import lessons_of
from crawler.configuration import own_settings
from crawler.errors import UsageError
from crawler.harvest.policy import Policy
from crawler.teaching import Teacher
from crawler.web.inspector.stored import rivals_of, sights_of
from crawler.web.inspector.writing import inspector_html
from crawler.web.server.index import title_of
from crawler.web.server.records import record_of
from crawler.web.server.responses import Form, page, see, store_of
from extraction.schemas import BUILT_IN, load_schema
from extraction.site.teaching import UNTEACHABLE

DIFFERENCES_SHOWN = 200


def stored_page(request: Request, typed: Form | None = None, error: str = "") -> Response:
    with store_of(request) as store:
        record = record_of(request, store)
        sights = sights_of(store, record)
        last = store.harvests.last_of_jobs(record["site"], ["published"], rereadings=True)
    schema = load_schema(record["schema"]) if record["schema"] in BUILT_IN else None
    rivals = rivals_of(record, sights, schema) if schema else []
    shapes = [shape for one in last for shape in one.shapes if shape.name == record["schema"]]
    terms = [term for term in (shapes[-1].terms if shapes else ()) if term not in UNTEACHABLE]
    chosen = {"term": request.query_params.get("term", "price")}
    lesson = {"record": record["_id"], "terms": terms, "error": error, "typed": typed or chosen}
    html = inspector_html(title_of(record), sights, [(record, rivals)], lesson)
    # The page states its own policy, which lets only its own script run.
    headers = {"Content-Security-Policy": "base-uri 'none'"}
    return HTMLResponse(html.encode(errors="replace"), 400 if error else 200, headers)


def teach(request: Request, form: Form) -> Response:
    """Shows what the lesson would change; it is kept only when that page is answered."""
    key, settings = request.path_params["id"], _settings(request)
    term = None if form.get("none") else form.get("term", "")
    values = {term: form.get("value", "").strip() if term else ""}
    with store_of(request) as store:
        teacher = Teacher(store, settings)
        try:
            correction = teacher.correction(key, values)
        except UsageError as error:
            return stored_page(request, form, str(error))
        if form.get("keep"):
            teacher.keep(correction, Policy.from_settings(settings))
            return see(f"/records/{key}")
        found = list(teacher.differences(correction))
    return page(
        request,
        "lesson",
        record=key,
        form=form,
        said=correction.new[0].said,
        count=len({(one.url, one.name) for one in found}),
        differences=found[:DIFFERENCES_SHOWN],
        unshown=max(len(found) - DIFFERENCES_SHOWN, 0),
    )


def lessons(request: Request) -> Response:
    with store_of(request) as store:
        by_site = {site: lessons_of(store, site) for site in store.harvests.sites()}
    return page(request, "lessons", by_site={site: some for site, some in by_site.items() if some})


def undo(request: Request, form: Form) -> Response:
    settings = _settings(request)
    with store_of(request) as store:
        teacher = Teacher(store, settings)
        correction = teacher.forgetting(form.get("lesson", ""), store.harvests.sites())
        teacher.keep(correction, Policy.from_settings(settings))
    return see("/lessons")


def _settings(request: Request) -> Settings:
    return Settings(own_settings() | request.app.state.settings)
