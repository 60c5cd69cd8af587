"""The spider's `-a` arguments, checked before any request is made."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Self
from urllib.parse import SplitResult, urlsplit

from w3lib.url import safe_url_string

from crawler.analysis.lessons import lessons_of
from crawler.analysis.model import AnalysisConfig
from crawler.errors import UsageError
from crawler.frontier.request import without_credentials
from crawler.redaction import redact
from crawler.spiders.page_list import ListedPage, PageList, given_origin, read_page_list
from crawler.store import Store
from crawler.store.models import Job, digest
from extraction.discovery.scope import compile_patterns
from extraction.errors import ExtractionError
from extraction.html.urls import address, resolve
from extraction.limits import Limits
from extraction.values.context import Options

DEFAULTS = {
    "start": "",
    "login": "",
    "urls": "",
    "schema": "product",
    "scope": "document",
    "max_pages": "50000",
    "refresh": "all",
    "follow": "",
    "deny": "",
    "render": "never",
    "site": "",
    "locale": "",
    "currency": "",
    "harvest": "",
}
CHOICES = {
    "refresh": ("all", "changed"),
    "scope": ("document", "site"),
    "render": ("never", "auto", "always"),
}
# Scrapy's feeds may use any other argument, so only a near miss is taken for a slip.
SLIP_LIKENESS = 0.8

# What follows the colon of `host:8000` is a port, so that is no scheme.
SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:(?!\d+(?:[/?#]|$))")
HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.?|[\da-f:.]+")
# Spaces and commas part the patterns, unless they are escaped or in brackets.
PATTERN = re.compile(r"(?:\\.|\[[^\]]*\]|\{[^}]*\}|\([^()]*\)|[^\s,])+")


@dataclass(frozen=True, kw_only=True)
class Arguments:
    job: Job
    config: AnalysisConfig
    max_pages: int
    refresh: str
    # The start URL with any password that it had.
    given_url: str
    harvest_name: str | None
    login_url: str | None
    # With `urls`: all of the file, for the crawler that runs the others; or one server's pages.
    page_list: PageList | None = None
    pages: Mapping[str, ListedPage] = field(default_factory=dict)
    site: str = ""

    def of_server(self, server: str) -> Self:
        """The arguments for the harvest of one server of the list."""
        assert self.page_list is not None
        pages = self.page_list.servers[server]
        given_url = given_origin(pages)
        first = urlsplit(given_url)
        is_alone = len(self.page_list.servers) == 1
        login_url = self.login_url if is_alone or _is_on(self.login_url, server) else None
        shared = {
            name: one for name, one in self.job.arguments.items() if login_url or name != "login"
        }
        job = replace(
            self.job,
            site=self.site or first.hostname or "",
            start=f"{first.scheme}://{server}/",
            scope="list",
            listed=str(self.page_list.path),
            arguments=shared | {"urls": digest(sorted(pages))},
        )
        name = self.harvest_name and f"{self.harvest_name}/{server}"
        return replace(
            self,
            job=job,
            given_url=given_url,
            harvest_name=name,
            login_url=login_url,
            page_list=None,
            pages=pages,
        )


def read_arguments(given: Mapping[str, object], limits: Limits) -> Arguments:
    """Raises `UsageError` for the first argument that is wrong."""
    _refuse_slips(given)
    values = {name: str(given.get(name, "")).strip() or usual for name, usual in DEFAULTS.items()}
    page_list = _read_list(values) if values["urls"] else None
    given_url = page_list.first_url if page_list else _read_start(values["start"])
    start = redact(without_credentials(given_url))
    if page_list and len(page_list.servers) > 1 and values["login"].startswith("/"):
        raise UsageError("urls has several hosts, so login must be a whole address.")
    login_url = _read_login(values["login"], start) if values["login"] else None
    max_pages = _read_budget(values["max_pages"])
    for name, choices in CHOICES.items():
        if values[name] not in choices:
            raise UsageError(f"{name} must be one of {', '.join(choices)}, not {values[name]!r}.")
    follow, deny = (tuple(PATTERN.findall(values[name])) for name in ("follow", "deny"))
    try:
        compile_patterns([*follow, *deny])
        options = Options(values["locale"] or None, values["currency"] or None)
        config = AnalysisConfig.load(
            _split_schemas(values["schema"]), options, limits, values["render"]
        )
    except ExtractionError as error:
        raise UsageError(str(error)) from error
    job = Job(
        site=values["site"] or urlsplit(start).hostname or "",
        start=start,
        schemas=tuple(schema.name for schema in config.schemas),
        scope=values["scope"],
        follow=follow,
        deny=deny,
        arguments={"max_pages": max_pages, **config.arguments()}
        | ({"login": login_url} if login_url else {}),
    )
    arguments = Arguments(
        job=job,
        config=config,
        max_pages=max_pages,
        refresh=values["refresh"],
        given_url=given_url,
        harvest_name=values["harvest"] or None,
        login_url=login_url,
        page_list=page_list,
        site=values["site"],
    )
    if page_list is None:
        return arguments
    # One host's job stands for all: that of the login, so that it is checked before any request.
    hosts = map(arguments.of_server, page_list.servers)
    if host := next((one for one in hosts if one.login_url == login_url), None):
        return replace(arguments, job=host.job)
    raise UsageError("login must be on one of the hosts in urls.")


def _is_on(url: str | None, server: str) -> bool:
    return url is not None and address(url).host == address(f"https://{server}/").host


def _read_list(values: Mapping[str, str]) -> PageList:
    if values["start"] or values["scope"] != DEFAULTS["scope"]:
        raise UsageError("urls names all the pages to read, so it takes neither start nor scope.")
    found = read_page_list(values["urls"], _read_start)
    if values["site"] and len({urlsplit(f"//{one}").hostname for one in found.servers}) > 1:
        raise UsageError("site names one host, and the pages in urls are of several.")
    return found


def join_patterns(patterns: Iterable[object]) -> str:
    """The argument that stands for these patterns, whatever commas and spaces they hold."""
    parts = re.compile(rf"({PATTERN.pattern})|[\s,]")
    return " ".join(parts.sub(lambda one: one[1] or "\\" + one[0], str(each)) for each in patterns)


def _split_schemas(text: str) -> list[str]:
    if "," not in text or Path(text).is_file():
        return [text]
    return [name.strip() for name in text.split(",")]


def _refuse_slips(given: Mapping[str, object]) -> None:
    for name in sorted(given.keys() - DEFAULTS):
        if meant := get_close_matches(name.lower(), DEFAULTS, 1, SLIP_LIKENESS):
            raise UsageError(f"There is no argument {name!r}; did you mean {meant[0]!r}?")


def _read_budget(text: str) -> int:
    if not (text.isdecimal() and 0 < float(text) < 2**53):
        raise UsageError(f"max_pages must be a whole number from 1 up, not {text!r}.")
    return int(text)


def _read_login(text: str, start: str) -> str:
    is_whole = text.startswith("/") or SCHEME.match(text)
    url = resolve(start, text if is_whole else f"https://{text}")
    if url is None or url != without_credentials(url):
        raise UsageError(
            "login must be the address of the page with the form; the user and the password are "
            "LOGIN_USER and LOGIN_PASSWORD."
        )
    return url


def _read_start(text: str) -> str:
    if not text:
        raise UsageError(
            "The start page is missing: give -a start=URL, or a list of pages as -a urls=FILE."
        )
    url = text if SCHEME.match(text) else "https://" + text.removeprefix("//")
    parts = _web_address(url)
    if parts is None:
        shown = text.rpartition("@")[2]
        raise UsageError(f"start must be an http or https address, which {shown!r} is not.")
    user, at, host = parts.netloc.rpartition("@")
    return parts._replace(
        netloc=user + at + host.lower(), path=parts.path or "/", fragment=""
    ).geturl()


def _web_address(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(safe_url_string(url))
        sound = urlsplit(url).netloc and parts.port != 0 and HOST.fullmatch(parts.hostname or "")
    except ValueError:
        return None
    return parts if sound and parts.scheme in ("http", "https") else None


def with_lessons(arguments: Arguments, store: Store) -> Arguments:
    """The same for the site as the store knows it, with its own overrides and its lessons."""
    job = arguments.job
    _check_overrides(arguments, store)
    config = arguments.config.for_site(job, lessons_of(store, job.site).values())
    job = replace(job, arguments=job.arguments | config.arguments())
    return replace(arguments, config=config, job=job)


def _check_overrides(arguments: Arguments, store: Store) -> None:
    """One file may serve many sites, so a key is a slip only if the file has none for this one."""
    job = arguments.job
    own = (job.site, urlsplit(job.start).hostname or "")
    for schema in arguments.config.schemas:
        if not schema.overrides or schema.for_site(*own).overrides:
            continue
        jobs = [one.job for one in store.harvests.last_of_jobs()]
        known = [name for one in jobs for name in (one.site, urlsplit(one.start).hostname or "")]
        if stray := next((one for one in schema.overrides if not any(map(one.fits, known))), None):
            raise UsageError(
                f"The overrides for {stray.site!r} fit no site: neither this one, "
                f"{' or '.join(dict.fromkeys(own))}, nor another in the store."
            )
