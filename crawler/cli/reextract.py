"""`logicaldoc reextract`: new records from the stored pages."""

from collections.abc import Sequence

import click
from scrapy.settings import Settings

from crawler.analysis.analyser import AnalysisConfig
from crawler.answers.selection import Selection, database_name, select, store_location
from crawler.cli.options import selection_options
from crawler.configuration import check_settings, own_settings
from crawler.errors import Status, UsageError
from crawler.extensions.ending import after_harvest
from crawler.harvest.policy import Policy
from crawler.limits import limits_of
from crawler.reextraction import Rereader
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
        plans = [(one, _config(one, schemas, options, settings)) for one in _with_pages(selection)]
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


def _with_pages(selection: Selection) -> list[Harvest]:
    """The harvest that was named, or else the last one of each part of each site."""
    named = [selection.harvest] if selection.harvest else None
    chosen: dict[str, Harvest] = {}
    # A rereading stands for the harvest whose pages it has, unless those are older pages.
    fetching: dict[str, Harvest] = {}
    whole = [
        one
        for one in named or selection.store.harvests.find(site=selection.site)
        if one.state in ("published", "held") and not one.pruned and one.job.scope != "import"
    ]
    for one in whole:
        if not one.is_rereading:
            fetching.setdefault(one.job.territory, one)
    for one in whole:
        if one.seen_at == fetching.get(one.job.territory, one).seen_at:
            chosen.setdefault(one.job.territory, one)
    return list(reversed(chosen.values()))


def _config(
    earlier: Harvest, schemas: Sequence[str], given: Options, settings: Settings
) -> AnalysisConfig:
    sources, own = schemas or earlier.stats["schema_sources"], earlier.job.arguments
    options = Options(given.locale or own["locale"], given.currency or own["currency"])
    return AnalysisConfig.load(sources, options, limits_of(settings), own["render"])
