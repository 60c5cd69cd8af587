"""The sites: their status and doubts, and starting and watching a harvest."""

import threading
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

import msgspec
from scrapy.settings import Settings
from starlette.requests import Request
from starlette.responses import Response

from crawler.answers.changes import ENDED
from crawler.answers.selection import select
from crawler.answers.status import status
from crawler.errors import CrawlerError, NoStore, UsageError
from crawler.extensions.progress import Progress
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import accept
from crawler.limits import limits_of
from crawler.redaction import redact
from crawler.schedule.harvesting import harvest
from crawler.spiders.arguments import read_arguments
from crawler.store import Store
from crawler.store.models import Harvest, Json
from crawler.web.server.responses import Form, page, see, store_of

# Arguments that a harvest's job records, and that can be given again as they are.
REPEATED = ("max_pages", "locale", "currency", "render")


class Starter:
    """The harvests that this server has begun, each in a process of its own."""

    def __init__(self, location: str, settings: Mapping[str, str]) -> None:
        self._location, self._settings = location, settings
        self.starting: set[str] = set()
        # By site, why a harvest that left nothing in the store could not begin.
        self.failures: dict[str, str] = {}

    def start(self, arguments: Json) -> None:
        """Raises `UsageError` for a bad argument."""
        defaults = Settings()
        defaults.setmodule("crawler.settings")
        site = read_arguments(arguments, limits_of(defaults)).job.site
        if site in self.starting:
            raise UsageError(f"{site} is being harvested already.")
        self.starting.add(site)
        self.failures.pop(site, None)
        threading.Thread(target=self._run, args=[site, arguments], daemon=True).start()

    def _run(self, site: str, arguments: Json) -> None:
        try:
            run = harvest(store=self._location, settings=self._settings, **arguments)
            if not run.harvests:
                self.failures[site] = run.message
        except CrawlerError as error:
            self.failures[site] = str(error)
        finally:
            self.starting.discard(site)


def sites(request: Request, typed: Form | None = None, error: str = "") -> Response:
    starter: Starter = request.app.state.starter
    # Before the store is read, or a harvest that ends meanwhile would be neither here nor there.
    progress = dict.fromkeys(list(starter.starting), "starting")
    rows, latest = [], defaultdict(list)
    repeatable: set[str] = set()
    with suppress(NoStore), store_of(request) as store:
        rows = status(store)
        progress |= _progress(store)
        scheduled = {one.key for one in store.appointments.all()}
        for last in store.harvests.last_of_jobs(states=ENDED, rereadings=True):
            latest[last.job.site].append(last)
            if last.job.key not in scheduled and _arguments_of(last):
                repeatable.add(last.id)
    return page(
        request,
        "sites",
        400 if error else 200,
        rows=rows,
        latest=latest,
        repeatable=repeatable,
        progress=progress,
        failures=dict(starter.failures),
        typed=typed or {},
        error=error,
    )


def add_site(request: Request, form: Form) -> Response:
    try:
        if not form.get("start", "").strip():
            raise UsageError("Give the address of the shop, or of one of its categories.")
        request.app.state.starter.start({name: form.get(name, "") for name in ("start", "site")})
    except UsageError as error:
        return sites(request, form, redact(str(error)))
    return see("/")


def harvest_again(request: Request, form: Form) -> Response:
    with select(request.app.state.location, harvest=form.get("harvest", "")) as selection:
        [last] = selection.latest()
    if not (arguments := _arguments_of(last)):
        raise UsageError("That harvest needs settings that the store lacks: run its own command.")
    request.app.state.starter.start(arguments)
    return see("/")


def accept_held(request: Request, form: Form) -> Response:
    with select(request.app.state.location, harvest=form.get("harvest", "")) as selection:
        [held] = selection.latest()
        # The harvest's own settings are not known here, so nothing is pruned.
        accept(selection.store, held, Policy(keep_pages=0, keep_harvests=0))
    return see("/")


def _arguments_of(last: Harvest) -> Json | None:
    """Those that repeat its job; None if it needs a secret, a file or a login that is not kept."""
    job = last.job
    is_plain = job.scope in ("document", "site") and job.schemas == ("product",)
    if not is_plain or "***" in job.start or job.arguments.get("login"):
        return None
    if list(last.stats.get("schema_sources", job.schemas)) != ["product"]:
        return None
    given = {name: job.arguments[name] for name in REPEATED if job.arguments.get(name)}
    patterns = {"follow": " ".join(job.follow), "deny": " ".join(job.deny)}
    return {"start": job.start, "site": job.site, "scope": job.scope} | patterns | given


def _progress(store: Store) -> dict[str, str]:
    found = {}
    for running in store.harvests.unfinished():
        for worker in store.workers.live(running.id):
            found[running.job.site] = str(msgspec.convert(worker.progress, Progress))
    return found
