"""Running the harvests that are due, each in its own process so that none can stop another."""

import signal
import subprocess
import threading
from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from time import monotonic

from crawler.errors import CrawlerError, Status
from crawler.harvest.webhook import announce_breakdown
from crawler.schedule.aftermath import export, left_no_trace, note_next_turn
from crawler.schedule.harvesting import CHILD, child_options
from crawler.schedule.sites import ScheduledSite, SitesFile
from crawler.schedule.standing import RETRY_FAILED, Standing, next_try, standing_of
from crawler.schedule.turns import claiming
from crawler.store.models import now

# A result that cannot be trusted as whole is better than none.
BEST_TO_WORST = (Status.COMPLETE, Status.PARTIAL, Status.FAILED, Status.USAGE)
OUTCOMES = {
    Status.COMPLETE: "complete",
    Status.PARTIAL: "stored, but not to be trusted as whole",
    Status.FAILED: "failed",
    Status.USAGE: "refused its arguments or settings",
}
NO_TRACE = "The harvest could not begin; the log of `run` says why."
TAKEN = Standing("running", "it is being harvested")
LOOK_SECONDS = 5


class Runner:
    """Harvests each site whose standing is among `states`, and tells of it through `say`."""

    def __init__(
        self, plan: SitesFile, states: Collection[str], say: Callable[[str], None]
    ) -> None:
        self._plan = plan
        self._states = states
        self._say = say
        self._stopping = threading.Event()
        self._children: set[subprocess.Popen[bytes]] = set()
        self._said: dict[str, str] = {}
        # When the store is next worth asking, by a clock that nobody sets.
        self._not_before: dict[str, float] = {}

    def once(self) -> Status:
        """The worst of the sites' statuses."""
        with ThreadPoolExecutor(self._plan.parallel) as pool:
            return max(pool.map(self._visit, self._plan.sites), key=BEST_TO_WORST.index)

    def forever(self) -> None:
        """Keep looking until `stop` is called."""
        visits: dict[str, Future[Status]] = {}
        with ThreadPoolExecutor(self._plan.parallel) as pool:
            while not self._stopping.is_set():
                for site in self._plan.sites:
                    if (visit := visits.get(site.name)) and visit.done():
                        visits.pop(site.name).result()
                    if (
                        site.name not in visits
                        and self._not_before.get(site.name, 0) <= monotonic()
                    ):
                        visits[site.name] = pool.submit(self._visit, site)
                self._stopping.wait(LOOK_SECONDS)

    def stop(self) -> None:
        """Begin no more, and have the running harvests stop so that they can be resumed."""
        self._stopping.set()
        for child in list(self._children):
            child.send_signal(signal.SIGTERM)

    def _visit(self, site: ScheduledSite) -> Status:
        if self._stopping.is_set():
            return Status.FAILED
        try:
            standing = standing_of(site, now())
            # The workers of a shared harvest are all welcome to it.
            if standing.state != "due" or "due" not in self._states or site.shared:
                return self._act(site, standing)
            with claiming(site) as is_ours:
                # Another runner may have harvested it since we looked.
                return self._act(site, standing_of(site, now()) if is_ours else TAKEN)
        except CrawlerError as error:
            self._break_down(site, str(error))
            return error.status

    def _act(self, site: ScheduledSite, standing: Standing) -> Status:
        if standing.state not in self._states:
            self._tell(site, f"not run; {standing.reason}")
            # Another machine may begin a shared harvest at any time.
            if standing.due and not site.shared:
                self._rest(site, standing.due)
            return Status.COMPLETE
        self._tell(site, f"harvesting {site.job.start}; {standing.reason}")
        began = now()
        status = self._harvest(site)
        self._tell(site, f"{OUTCOMES[status]} (status {status:d})")
        trouble = None
        if status in (Status.FAILED, Status.USAGE):
            trouble = NO_TRACE if left_no_trace(site, began) else None
            # One that fails early leaves no trace in the store, and would be due again at once.
            self._rest(site, next_try(site, began, failed=True))
        elif trouble := self._export(site):
            status = Status.FAILED
        note_next_turn(site, self._plan.file, trouble)
        return status

    def _rest(self, site: ScheduledSite, until: datetime) -> None:
        """For an hour at most, as the wall clock may be wrong now and put right meanwhile."""
        self._not_before[site.name] = monotonic() + min(until - now(), RETRY_FAILED).total_seconds()

    def _export(self, site: ScheduledSite) -> str | None:
        """Why it failed, if it did."""
        try:
            export(site)
        except CrawlerError as error:
            self._tell(site, f"stored, but not exported; {error}")
            return f"The records are stored, but not exported. {error}"
        return None

    def _harvest(self, site: ScheduledSite) -> Status:
        # In a session of its own, Ctrl-C reaches it once, through `stop`; twice would force it.
        with subprocess.Popen(CHILD, stdin=subprocess.PIPE, start_new_session=True) as child:
            self._children.add(child)
            if self._stopping.is_set():
                child.terminate()
            child.communicate(child_options(site.arguments, site.settings))
            self._children.discard(child)
        with suppress(ValueError):
            return Status(child.returncode)
        if not self._stopping.is_set():
            # It had no chance to say so itself.
            code = child.returncode
            how = f"signal {-code}" if code < 0 else f"status {code}"
            self._break_down(site, f"The harvest's process ended by {how}; it will be resumed.")
        return Status.FAILED

    def _break_down(self, site: ScheduledSite, cause: str) -> None:
        if self._tell(site, cause) and "due" in self._states:
            announce_breakdown(site.job, None, cause, site.policy)

    def _tell(self, site: ScheduledSite, news: str) -> bool:
        """False if that was the last thing said of the site."""
        if self._said.get(site.name) == news:
            return False
        self._said[site.name] = news
        self._say(f"{now():%Y-%m-%d %H:%M:%S} {site.name}: {news}")
        return True
