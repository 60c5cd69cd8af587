"""How each site stands, and why it needs attention."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice, pairwise
from statistics import median

from crawler.answers.answer import Answer
from crawler.answers.changes import ENDED
from crawler.answers.selection import Location, select
from crawler.store import Store
from crawler.store.appointments import Appointment
from crawler.store.models import UNFINISHED, Harvest, now

# What a reason begins with, the gravest first.
REASONS = ("failed", "held", "expectation missed", "overdue", "partial", "stale", "doubt")
MANY_STALE = 0.1
# Cron may start `run` only once a night, so a site is not overdue the moment that it is due.
GRACE = timedelta(hours=2)
# With no sites file, a site is overdue when it has missed two of its usual turns.
RHYTHM_HARVESTS, SHORTEST_RHYTHM, MISSED_TURNS = 5, timedelta(hours=1), 2
# A job that no sites file has, and that the site's other jobs have long outlived, was given up.
GIVEN_UP = timedelta(days=7)


class SiteStatus(Answer, kw_only=True):
    site: str
    # The worst outcome of its jobs' last harvests, and when that harvest ended.
    outcome: str | None
    finished: datetime | None
    harvest: str | None
    # Its active records, and those of them that have a price.
    records: int
    priced: int
    running: bool
    # A reason begins with one of `REASONS` and a colon.
    attention: list[str]


def status(store: Location = None, *, site: str | None = None) -> list[SiteStatus]:
    """A row a site, those that need attention first."""
    with select(store, site) as selection:
        appointments = selection.store.appointments.all()
        sites = {site} if site else {*selection.sites(), *(one.site for one in appointments)}
        rows = []
        for name in sites:
            own = [one for one in appointments if one.site == name]
            rows.append(_status(selection.store, name, own))
    return sorted(rows, key=lambda row: (_gravity(*row.attention[:1]), row.site))


def _status(store: Store, site: str, appointments: list[Appointment]) -> SiteStatus:
    latest = _jobs_in_use(store, site, {one.key for one in appointments})
    running = {
        one.job.key
        for one in store.harvests.unfinished()
        if one.job.site == site and store.workers.live(one.id)
    }
    reasons = []
    for last in latest:
        job = f" ({last.job.start})" if len(latest) > 1 else ""
        reasons += [reason + job for reason in _faults(store, last, last.job.key in running)]
    reasons += _lateness(store, latest, [one for one in appointments if one.key not in running])
    ended = [store.harvests.last(one.job, ENDED, rereadings=True) for one in latest]
    worst = max(filter(None, ended), key=_badness, default=None)
    records = store.records.count(site)
    return SiteStatus(
        site=site,
        outcome=worst.outcome if worst else None,
        finished=worst.finished.replace(microsecond=0) if worst and worst.finished else None,
        harvest=worst.id if worst else None,
        records=records,
        priced=_priced(store, site, records),
        running=bool(running),
        attention=sorted(dict.fromkeys(reasons), key=_gravity),
    )


def _priced(store: Store, site: str, records: int) -> int:
    """To count them is to read every record, which is spared if one harvest found them all."""
    published = store.harvests.last_of_jobs(site, ["published"], rereadings=True)
    counts = published[0].counts if len(published) == 1 else {}
    if "priced" in counts and counts["records"] == records and not counts.get("kept"):
        return counts["priced"]
    return store.records.count(site, having="price")


def _jobs_in_use(store: Store, site: str, scheduled: set[str]) -> list[Harvest]:
    """The last harvest of each. A mistyped address is forgiven once another has been tried."""
    latest = store.harvests.last_of_jobs(site, rereadings=True)
    kept = []
    for one in latest[:-1]:
        has_worked = one.outcome != "failed" or store.harvests.last(one.job, ["published"])
        if one.job.key in scheduled or (has_worked and latest[-1].started - one.started < GIVEN_UP):
            kept.append(one)
    return kept + latest[-1:]


def _faults(store: Store, last: Harvest, is_running: bool) -> Iterator[str]:
    if last.state in UNFINISHED:
        if not is_running:
            yield "failed: the harvest was interrupted; the same command resumes it."
        if not (earlier := store.harvests.last(last.job, ENDED, rereadings=True)):
            return
        last = earlier
    # To read stored pages anew mends no failure to fetch them.
    fetching = store.harvests.last(last.job, ENDED) if last.is_rereading else None
    if fetching and fetching.outcome == "failed":
        last = fetching
    if word := {"failed": "failed", "drift": "held", "partial": "partial"}.get(last.outcome or ""):
        yield f"{word}: {' '.join(last.reasons)}"
    for doubt in last.doubts:
        word = "expectation missed" if doubt.kind == "expectation" else "doubt"
        yield f"{word}: {doubt.message} {doubt.advice}".rstrip()
    stale, records = last.counts.get("stale", 0), last.counts.get("records", 0)
    if stale and stale >= MANY_STALE * records:
        yield f"stale: {stale:,} of {records:,} records keep values from pages that were not read."


def _lateness(
    store: Store, latest: list[Harvest], appointments: list[Appointment]
) -> Iterator[str]:
    began = {one.job.key: one.started for one in latest}
    for one in appointments:
        # A harvest that was begun by hand since then has taken its place.
        missed = max(one.due, began.get(one.key, one.at) + (one.due - one.at))
        if one.trouble and began.get(one.key, one.at) <= one.at:
            yield f"failed: {one.trouble}"
        elif now() > missed + GRACE:
            yield f"overdue: it was due at {missed:%Y-%m-%d %H:%M} UTC; was `run` started?"
    for last in latest if not appointments else ():
        fetched = (h.started for h in store.harvests.find(key=last.job.key) if not h.is_rereading)
        times = list(islice(fetched, RHYTHM_HARVESTS))
        gaps = [later - earlier for later, earlier in pairwise(times)]
        usual = timedelta(seconds=median(gap.total_seconds() for gap in gaps)) if gaps else None
        is_harvested = last.job.scope != "import"
        if is_harvested and usual and SHORTEST_RHYTHM <= usual < (now() - times[0]) / MISSED_TURNS:
            yield (
                f"overdue: it was last harvested at {times[0]:%Y-%m-%d %H:%M} UTC, and before that "
                f"about every {usual / timedelta(hours=1):.0f} hours."
            )


def _badness(harvest: Harvest) -> tuple[int, int]:
    return ("complete", "partial", "drift", "failed").index(harvest.outcome), harvest.seq


def _gravity(reason: str = "") -> int:
    return REASONS.index(reason.partition(":")[0]) if reason else len(REASONS)
