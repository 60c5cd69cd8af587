"""What a job inherits from the jobs that it was, before the user changed its arguments."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import urljoin

from crawler.harvest.coverage import Sighting
from crawler.store import Store
from crawler.store.models import Harvest
from extraction.discovery.scope import compile_patterns
from extraction.identity import Shape, address


class Lineage:
    def __init__(self, store: Store, harvest: Harvest) -> None:
        self._job = job = harvest.job
        self._sources = harvest.stats.get("schema_sources", ())
        self._deny = compile_patterns(job.deny)
        # The site's other published harvests, the newest first.
        others = (one for one in store.harvests.find(site=job.site) if one.id != harvest.id)
        self.published = [one for one in others if one.state == "published"]
        # It reads a published harvest's pages anew, and so has no news of the site.
        self.is_correction = any(one.id == job.rereads for one in self.published)
        build = job.arguments.get("version")
        self.by_other_builds = {
            one.id for one in self.published if one.job.arguments.get("version") != build
        }
        self._territories = {job.territory, *self._forerunners(harvest)}

    def _forerunners(self, harvest: Harvest) -> set[str]:
        """Jobs with this start page and other patterns, which have not run since this one began."""
        job = self._job
        ours = (one.seq for one in self.published if one.job.territory == job.territory)
        began = min(ours, default=harvest.seq)
        alike, living = set(), set()
        for one in self.published:
            same_start = (address(one.job.start), one.job.scope) == (address(job.start), job.scope)
            if same_start and (one.job.follow, one.job.deny) != (job.follow, job.deny):
                alike.add(one.job.territory)
                if one.seq > began and not one.is_rereading:
                    living.add(one.job.territory)
        return alike - living

    def is_ours(self, sighting: Sighting) -> bool:
        """Whether this job's own walk once led to the page."""
        return sighting.territory in self._territories

    def denies(self, url: str | None) -> bool:
        absolute = urljoin(self._job.start, url) if url and self._deny else self._job.start
        return absolute != self._job.start and any(one.search(absolute) for one in self._deny)

    def denies_the_way_to(self, sighting: Sighting) -> bool:
        pages: Iterable[str | None] = (sighting.page, sighting.listing, *sighting.above)
        return self.is_ours(sighting) and any(map(self.denies, pages))

    def names_of(self, shape: Shape) -> list[str]:
        """The names that a schema's records may be stored under, the one last used first.

        A file that only adds overrides to a schema once gave the records its own name.
        """
        files = {Path(source).stem for source in self._sources} - set(self._job.schemas)
        names: dict[str, None] = {}
        for harvest in self.published:
            read_from = {Path(source).stem for source in harvest.stats.get("schema_sources", ())}
            for one in harvest.shapes:
                is_former = one.name in files & read_from and set(one.terms) <= set(shape.terms)
                if one.name == shape.name or is_former:
                    names[one.name] = None
        return [*names] if shape.name in names else [*names, shape.name]
