"""Publishes a catalogue as a harvest of its site, so that a second import updates the first."""

from crawler.catalogue.reading import Catalogue
from crawler.errors import UsageError
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import publish
from crawler.store import Store
from crawler.store.models import Harvest, Job
from extraction.schemas import load_schema

# The same for any file, which may have another name each time.
START = "import:"
# The user vouches for the file, however much it differs from the last.
TRUSTING = Policy(drift_tolerance=1)


def import_catalogue(store: Store, site: str, catalogue: Catalogue) -> Harvest:
    """What an earlier import had, and this one lacks, is gone."""
    if not site.strip():
        raise UsageError("--site needs a name for the catalogue, such as ours.")
    job = Job(site=site, start=START, scope="import")
    if any(one.job.key != job.key for one in store.harvests.last_of_jobs(site, ["published"])):
        raise UsageError(
            f"The site {site} is harvested, and a catalogue would mix with its records: give "
            "--site another name."
        )
    harvest = store.harvests.begin(job)
    if harvest.state != "running":
        # An earlier import was killed as it published, and its records are not these.
        store.publications.complete(site)
        harvest = store.harvests.begin(job)
    harvest.stats["file"] = catalogue.header.sheet.file
    return publish(store, harvest, catalogue.records, [load_schema("product")], TRUSTING)
