"""What follows a site's turn: its next one is noted, and its products are exported."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path

from crawler.answers.exporting import export_to
from crawler.answers.status import SiteStatus, status
from crawler.errors import CrawlerError
from crawler.schedule.sites import ScheduledSite, SitesFile
from crawler.store import open_store
from crawler.store.appointments import Appointment
from crawler.store.models import now


def export(site: ScheduledSite) -> None:
    """Raises `CrawlerError`."""
    if site.export:
        with open_store(site.store, site.database, create=False) as store:
            export_to(site.export, store, site=site.job.site)


def left_no_trace(site: ScheduledSite, began: datetime) -> bool:
    """Whether the store has no harvest that tells how this turn went."""
    with suppress(CrawlerError), open_store(site.store, site.database, create=False) as store:
        last = store.harvests.last(site.job)
        return last is None or (last.finished or began) < began
    return True


def note_next_turn(site: ScheduledSite, file: Path, trouble: str | None = None) -> None:
    """So that `status` can tell a site that is overdue, or that failed and left no harvest."""
    # A store that cannot be had has been reported by the harvest.
    with suppress(CrawlerError), open_store(site.store, site.database) as store:
        at = now()
        appointment = Appointment(
            file=str(file.resolve()),
            name=site.name,
            site=site.job.site,
            key=site.job.key,
            due=site.timing.next_after(at),
            trouble=trouble,
            at=at,
        )
        store.appointments.put(appointment)


def drop_removed_sites(plan: SitesFile) -> None:
    """A site that the file no longer has is not overdue."""
    for location, database in {(site.store, site.database) for site in plan.sites}:
        with suppress(CrawlerError), open_store(location, database, create=False) as store:
            names = [site.name for site in plan.sites]
            store.appointments.keep_only(str(plan.file.resolve()), names)


def status_of(plan: SitesFile) -> list[SiteStatus]:
    """The status of the plan's sites, in whichever stores they are."""
    rows = []
    for location, database in dict.fromkeys((site.store, site.database) for site in plan.sites):
        names = {site.job.site for site in plan.sites if site.store == location}
        with suppress(CrawlerError), open_store(location, database, create=False) as store:
            rows += [row for row in status(store) if row.site in names]
    return sorted(rows, key=lambda row: not row.attention)
