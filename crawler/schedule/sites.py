"""The sites file. All of it is checked before any harvest runs."""

from dataclasses import dataclass, field, replace
from datetime import UTC, tzinfo
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from scrapy.settings import Settings

from crawler.answers.exporting import check_database
from crawler.browser import require_browser
from crawler.configuration import check_settings
from crawler.harvest.policy import Policy
from crawler.limits import limits_of
from crawler.middlewares.login import read_credentials
from crawler.schedule.harvesting import setting_text
from crawler.schedule.tables import Table
from crawler.schedule.timing import Cron, Interval, read_cron, read_interval
from crawler.spiders import arguments as spider_arguments
from crawler.store.location import is_mongo, location_in, settings_for
from crawler.store.models import Job

FILE_KEYS = ("store", "export", "parallel", "timezone", "settings", "sites")
SITE_KEYS = (
    *("start", "urls", "every", "cron"),
    *("schema", "expect", "export", "arguments", "settings"),
)
ARGUMENTS = [name for name in spider_arguments.DEFAULTS if name not in SITE_KEYS]
# Stands in for the start URL while another argument is checked by itself.
ANY_START = "https://example.com/"
ANOTHER_SHOP = "; another shop on the same host needs its own `arguments.site`"


@dataclass(frozen=True, kw_only=True)
class ScheduledSite:
    name: str
    timing: Interval | Cron
    job: Job
    policy: Policy
    # Whether workers on other machines may share its harvests.
    shared: bool
    database: str
    # These may hold passwords.
    store: str = field(repr=False)
    # The database that is brought up to date after each harvest.
    export: str = field(default="", repr=False)
    arguments: dict[str, str] = field(repr=False)
    settings: dict[str, str] = field(repr=False)


@dataclass(frozen=True, slots=True)
class SitesFile:
    sites: list[ScheduledSite]
    parallel: int
    file: Path


def read_plan(file: Path, store: str | None = None) -> SitesFile:
    """Raises `UsageError` with the key and the cause. `store` overrules the file's own."""
    top = Table.read(file)
    top.allow_only(FILE_KEYS)
    parallel = top.get("parallel", int, 1)
    if parallel < 1:
        raise top.error("parallel", "it must be 1 or more")
    # What the environment sets is no fault of any key.
    check_settings(_effective({}))
    common = _read_settings(top.table("settings"))
    if not store and (own := top.get("store", str, "")):
        with top.blaming("store"):
            common |= settings_for(own)
        if not is_mongo(own):
            common["SQLITE_PATH"] = _beside(file, own)
    overruling = settings_for(store) if store else {}
    tables = top.table("sites")
    if not tables.values:
        raise top.error("sites", "there are none; add a table such as [sites.shop]")
    zone = _read_zone(top)
    sites: dict[tuple[str, str, str], ScheduledSite] = {}
    for name in tables.values:
        table = tables.table(name)
        table.allow_only(SITE_KEYS)
        settings = common | _read_settings(table.table("settings")) | overruling
        settings |= _read_expectations(table.table("expect"))
        site = _read_site(name, table, settings, zone)
        site = replace(site, export=_read_export(table if "export" in table.values else top))
        first = sites.setdefault((site.store, site.database, site.job.key), site)
        if first is not site:
            raise tables.error(name, f"it is the same harvest as sites.{first.name}{ANOTHER_SHOP}")
    return SitesFile(list(sites.values()), parallel, file)


def _read_site(name: str, table: Table, settings: dict[str, str], zone: tzinfo) -> ScheduledSite:
    effective = _effective(settings)
    arguments = _read_arguments(table, effective)
    checked = spider_arguments.read_arguments(arguments, limits_of(effective))
    if arguments.get("render", "never") != "never":
        with table.blaming("arguments.render"):
            require_browser(effective)
    if checked.login_url:
        with table.blaming("arguments.login"):
            read_credentials(checked.login_url, checked.job.start, effective)
    shared = bool(checked.harvest_name and effective["REDIS_URL"])
    if shared and not effective["MONGO_URI"]:
        raise table.error("arguments.harvest", "workers that share REDIS_URL need a MongoDB store")
    with table.blaming("expect"):
        check_settings(effective)
        policy = Policy.from_settings(effective)
        policy.expected.check(checked.config.schemas)
    return ScheduledSite(
        name=name,
        timing=_read_timing(table, zone),
        job=checked.job,
        policy=policy,
        shared=shared,
        database=effective["MONGO_DATABASE"],
        store=location_in(effective),
        arguments=arguments,
        settings=settings,
    )


def _read_arguments(table: Table, settings: Settings) -> dict[str, str]:
    start, urls = table.get("start", str, ""), table.get("urls", str, "")
    if not (start or urls):
        raise table.error("start", "it is missing; give the address of the index page, or `urls`")
    extra = table.table("arguments")
    extra.allow_only(ARGUMENTS)
    arguments = {"start": start} if start else {}
    arguments |= {"urls": _beside(table.file, urls)} if urls else {}
    arguments["schema"] = _read_schemas(table)
    for name, value in extra.filled().items():
        is_list = isinstance(value, list)
        arguments[name] = spider_arguments.join_patterns(value) if is_list else str(value)
    for name, value in arguments.items():
        with (table if name in SITE_KEYS else extra).blaming(name):
            # A list of pages does not go with every other argument.
            pages = {"urls": arguments["urls"]} if urls else {"start": ANY_START}
            spider_arguments.read_arguments(pages | {name: value}, limits_of(settings))
    return arguments


def _read_schemas(table: Table) -> str:
    if isinstance(table.values.get("schema"), list):
        names = list(map(str, table.get("schema", list, [])))
    else:
        names = [table.get("schema", str, "product")]
    return ",".join(name if name.isidentifier() else _beside(table.file, name) for name in names)


def _read_expectations(table: Table) -> dict[str, str]:
    """The settings that hold a harvest which misses them."""
    table.allow_only(("currency", "records", "terms"))
    given = {
        "EXPECT_CURRENCY": table.get("currency", str, ""),
        "EXPECT_RECORDS": table.get("records", int, 0),
        "EXPECT_TERMS": ",".join(map(str, table.get("terms", list, []))),
    }
    return {name: str(value) for name, value in given.items() if value}


def _read_export(table: Table) -> str:
    if url := table.get("export", str, ""):
        with table.blaming("export"):
            check_database(url)
    return url


def _read_timing(table: Table, zone: tzinfo) -> Interval | Cron:
    every, cron = table.get("every", str, ""), table.get("cron", str, "")
    if bool(every) == bool(cron):
        raise table.error("", 'give either `every`, such as "24h", or `cron`, such as "30 2 * * *"')
    with table.blaming("every" if every else "cron"):
        return read_interval(every) if every else read_cron(cron, zone)


def _read_zone(top: Table) -> tzinfo:
    name = top.get("timezone", str, "")
    try:
        return ZoneInfo(name) if name else UTC
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise top.error("timezone", f'{name!r} is not a zone such as "Europe/Berlin"') from None


def _read_settings(table: Table) -> dict[str, str]:
    """The settings as they would be written after `-s`."""
    settings = {}
    for name, value in table.filled().items():
        if not name.isupper():
            raise table.error(name, f"settings are written in capitals, as {name.upper()}")
        settings[name] = setting_text(name, value)
        with table.blaming(name):
            check_settings(_effective({name: settings[name]}))
    return settings


def _effective(given: dict[str, str]) -> Settings:
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.setdict(given, "cmdline")
    return settings


def _beside(file: Path, path: str) -> str:
    return str(file.absolute().parent / Path(path).expanduser())
