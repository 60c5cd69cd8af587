"""Where a store is: at a MongoDB URI, or in a file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from crawler.errors import UsageError
from crawler.redaction import redact

DEFAULT_PATH = "logicaldoc.db"
DEFAULT_DATABASE = "logicaldoc"
# In a URI, these only say where the user is known.
NOT_FOR_DATA = ("", "admin", "$external")
SERVER = re.compile(r"(?:[^/]*@)?(?P<address>(?:[\w.-]+|\[[\da-f:]+\]):\d+)(?=[/?,]|$)")


def is_mongo(location: str) -> bool:
    return location.startswith(("mongodb://", "mongodb+srv://"))


def database_of(location: str, named: str | None = None) -> str:
    """The database that `MONGO_DATABASE` names, or else the URI."""
    path = location.rpartition("@")[2].removeprefix("mongodb://").removeprefix("mongodb+srv://")
    in_uri = unquote(path.partition("?")[0].partition("/")[2]) if is_mongo(location) else ""
    return named or (in_uri if in_uri not in NOT_FOR_DATA else DEFAULT_DATABASE)


def check_file_name(location: str) -> None:
    """A server's address that lacks its scheme must not become a new, empty file."""
    if "://" in location or not location:
        raise UsageError(f"The store {redact(location)!r} is neither a mongodb:// URI nor a file.")
    if (server := SERVER.match(location)) and not Path(server[0]).exists():
        address = server["address"]
        raise UsageError(
            f"The store {address} looks like a server: write mongodb://{address}, or ./ before "
            "the name of a file."
        )


def location_in(settings: Mapping[str, Any]) -> str:
    """The store that Scrapy's settings, or the environment, name."""
    return str(settings.get("MONGO_URI") or settings.get("SQLITE_PATH") or DEFAULT_PATH)


def settings_for(location: str) -> dict[str, str]:
    """The settings that send a harvest to this store."""
    if is_mongo(location):
        return {"MONGO_URI": location}
    check_file_name(location)
    return {"MONGO_URI": "", "SQLITE_PATH": location}
