"""`logicaldoc reextract`: new records from the stored pages."""

from collections.abc import Iterator, Sequence

import click
from scrapy.settings import Settings

from crawler.analysis.lessons import lessons_of
from crawler.analysis.model import AnalysisConfig
from crawler.answers.selection import Selection, database_name, select, store_location
from crawler.cli.options import selection_options
from crawler.configuration import check_settings, own_settings
from crawler.errors import Status, UsageError
from crawler.extensions.ending import after_harvest
from crawler.harvest.policy import Policy
from crawler.reextraction import Rereader, config_of, harvests_with_pages
from crawler.store import open_store
from crawler.store.models import Harvest
from extraction.errors import ExtractionError
from extraction.values.context import Options


@click.command("reextract")
@selection_options
@click.option(
    "--schema",
    "schemas",
    metavar="SCHEMA",
    multiple=True,
    help="product, person, any, or a file. Repeat it for several.  [default: the harvest's own]",
)
@click.option(
    "--locale", help="How the site writes numbers and dates.  [default: the harvest's own]"
)
@click.option("--currency", help="What a bare $ or number means.  [default: the harvest's own]")
@click.option("-s", "--set", "pairs", metavar="NAME=VALUE", multiple=True, help="A setting.")
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    schemas: tuple[str, ...],
    locale: str | None,
    currency: str | None,
    pairs: tuple[str, ...],
) -> None:
    """Read the stored pages with another schema, locale or currency. No request is made.

    The last harvest of each start page is read again, and the result is published as a harvest
    of its own, with the same exit statuses.
    """
    try:
        options = Options(locale, currency)
    except ExtractionError as error:
        raise UsageError(str(error)) from error
    settings = _settings(pairs)
    policy = Policy.from_settings(settings)
    with select(location, site, harvest) as selection:
        plans = list(_plans(selection, schemas, options, settings))
    if not plans:
        raise UsageError("The store has no pages of a finished harvest to extract from.")
    location, statuses = store_location(location), [Status.COMPLETE]
    for earlier, config in plans:
        with open_store(location, database_name(), patience=policy.patience) as store:
            made = Rereader(store, config, settings).reextract(earlier, policy)
        click.echo(after_harvest(made, location, database_name()), err=True)
        statuses.append(made.status)
    click.get_current_context().exit(max(statuses))


def _settings(pairs: Sequence[str]) -> Settings:
    settings = Settings(own_settings())
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"A setting is given as -s NAME=VALUE, not as {pair!r}.")
        settings.set(name, value)
    check_settings(settings)
    return settings


def _plans(
    selection: Selection, schemas: Sequence[str], given: Options, settings: Settings
) -> Iterator[tuple[Harvest, AnalysisConfig]]:
    """The harvest that was named, or else the last one of each part of each site."""
    store = selection.store
    named = [selection.harvest] if selection.harvest else store.harvests.find(site=selection.site)
    for harvest in harvests_with_pages(named):
        lessons = lessons_of(store, harvest.job.site).values()
        yield harvest, config_of(harvest, settings, schemas, given).for_site(harvest.job, lessons)
