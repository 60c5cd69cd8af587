"""`logicaldoc reextract`: new records from the stored pages."""

from collections.abc import Iterator, Sequence

import click
from scrapy.settings import Settings

from crawler.analysis.analyser import AnalysisConfig
from crawler.answers.selection import Selection, database_name, select, store_location
from crawler.cli.options import selection_options
from crawler.configuration import check_settings, open_pool, own_settings
from crawler.errors import Status, UsageError
from crawler.extensions.ending import after_harvest
from crawler.harvest.policy import Policy
from crawler.limits import limits_of
from crawler.reextraction import reextract
from crawler.store import open_store
from crawler.store.models import Harvest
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
@click.option("-s", "--set", "pairs", metavar="NAME=VALUE", multiple=True, help="A setting.")
def command(
    location: str | None,
    site: str | None,
    harvest: str | None,
    schemas: tuple[str, ...],
    pairs: tuple[str, ...],
) -> None:
    """Apply a new or changed schema to the stored pages. No request is made.

    The last harvest of each start page is read again, and the result is published as a harvest
    of its own, with the same exit statuses.
    """
    settings = _settings(pairs)
    policy = Policy.from_settings(settings)
    with select(location, site, harvest) as selection:
        plans = [(one, _config(one, schemas, settings)) for one in _with_pages(selection)]
    if not plans:
        raise UsageError("The store has no pages of a finished harvest to extract from.")
    location, statuses = store_location(location), [Status.COMPLETE]
    for earlier, config in plans:
        with open_store(location, database_name(), patience=policy.patience) as store:
            made = reextract(store, earlier, open_pool(config, settings), policy)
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


def _with_pages(selection: Selection) -> Iterator[Harvest]:
    """The harvest that was named, or else the last one of each part of each site."""
    named = [selection.harvest] if selection.harvest else None
    territories = set()
    for one in named or selection.store.harvests.find(site=selection.site):
        is_whole = one.state in ("published", "held") and not one.pruned
        if is_whole and one.job.territory not in territories:
            territories.add(one.job.territory)
            yield one


def _config(earlier: Harvest, schemas: Sequence[str], settings: Settings) -> AnalysisConfig:
    sources, given = schemas or earlier.stats["schema_sources"], earlier.job.arguments
    options = Options(given["locale"], given["currency"])
    return AnalysisConfig.load(sources, options, limits_of(settings), given["render"])
