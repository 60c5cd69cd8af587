"""The spider's `-a` arguments, checked before any request is made."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from w3lib.url import safe_url_string

from crawler.analysis.analyser import AnalysisConfig
from crawler.errors import UsageError
from crawler.frontier.request import without_credentials
from crawler.redaction import redact
from crawler.store.models import Job
from extraction.discovery.scope import compile_patterns
from extraction.errors import ExtractionError
from extraction.html.urls import resolve
from extraction.limits import Limits
from extraction.values.context import Options

DEFAULTS = {
    "start": "",
    "login": "",
    "schema": "product",
    "scope": "document",
    "max_pages": "50000",
    "follow": "",
    "deny": "",
    "render": "never",
    "site": "",
    "locale": "",
    "currency": "",
    "harvest": "",
}
CHOICES = {"scope": ("document", "site"), "render": ("never", "auto", "always")}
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
    # The start URL with any password that it had.
    given_url: str
    harvest_name: str | None
    login_url: str | None


def read_arguments(given: Mapping[str, object], limits: Limits) -> Arguments:
    """Raises `UsageError` for the first argument that is wrong."""
    _refuse_slips(given)
    values = {name: str(given.get(name, "")).strip() or usual for name, usual in DEFAULTS.items()}
    given_url = _read_start(values["start"])
    start = redact(without_credentials(given_url))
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
    return Arguments(
        job=job,
        config=config,
        max_pages=max_pages,
        given_url=given_url,
        harvest_name=values["harvest"] or None,
        login_url=login_url,
    )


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
        raise UsageError("The start page is missing: give its address as -a start=URL.")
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
