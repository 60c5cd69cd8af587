"""Telling a file from a URL, and loading either."""

import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import msgspec

from crawler.errors import HarvestError, Status, UsageError
from crawler.fetching.model import Fetched
from crawler.limits import limits_of
from extraction.blocks.obstacles import hollowness
from extraction.css.sheets import missing_stylesheets
from extraction.html.parsing import parse
from extraction.limits import Limits

SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
# A mistyped file name must not be looked up on the internet, so a bare host needs a slash or www.
BARE_HOST = re.compile(r"www\.[\w.-]+(:\d+)?(/|$)|[\w-]+(\.[\w-]+)+(:\d+)?/")


def load_page(target: str, render: bool = False) -> Fetched:
    """Read the file, or download the URL as a harvest would. A file causes no request."""
    if SCHEME.match(target):
        return _download(target, render)
    path = Path(target)
    if not path.exists():
        if BARE_HOST.match(target) and not Path(path.parts[0]).exists():
            return _download(f"https://{target}", render)
        raise UsageError(f"There is no file {target}; a URL begins with http:// or https://.")
    if render:
        raise UsageError(f"Only a URL can be rendered, and {target} is a file.")
    return _read(path)


def _read(path: Path) -> Fetched:
    limits = limits_of(os.environ)
    try:
        with path.open("rb") as file:
            # One byte past the limit is enough for the parser to refuse the page.
            page = Fetched(file.read(limits.page_bytes + 1))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if hollow := hollowness(page.body):
        raise HarvestError(f"Cannot read {path}: {hollow.reason}.")
    document = parse(page.body, limits=limits)
    while missing := missing_stylesheets(document, page.stylesheets):
        page.stylesheets |= {href: _saved_sheet(path.parent, href, limits) for href in missing}
    return page


def _saved_sheet(folder: Path, href: str, limits: Limits) -> bytes:
    """A stylesheet that was saved with the page, or nothing."""
    try:
        address = urlsplit(href)
        path = folder / unquote(address.path).lstrip("/")
        if address.netloc or path.suffix.lower() != ".css" or not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(limits.stylesheet_bytes + 1)
    except (OSError, ValueError):
        return b""


def _download(url: str, render: bool) -> Fetched:
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError(f"Only http and https addresses can be fetched, not {url}.")
    if not _names_server(url):
        raise UsageError(f"{url} is not a valid address.")
    # Scrapy's reactor runs once in a process. The URL may hold a password, so it is no argument.
    child = subprocess.run(
        [sys.executable, "-P", "-m", "crawler.fetching.child"],
        input=msgspec.msgpack.encode((url, render)),
        stdout=subprocess.PIPE,
        check=False,
    )
    if child.returncode == Status.COMPLETE:
        return msgspec.msgpack.decode(child.stdout, type=Fetched)
    message = child.stdout.decode(errors="replace") or f"The download of {url} broke off."
    raise (UsageError if child.returncode == Status.USAGE else HarvestError)(message)


def _names_server(url: str) -> bool:
    try:
        address = urlsplit(url)
        return bool(address.hostname) and address.port != 0
    except ValueError:
        return False
