"""One harvest for a program. It has a process of its own, as Twisted's reactor runs only once."""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from crawler.answers.selection import database_name, store_location
from crawler.errors import Status, UsageError
from crawler.store import open_store
from crawler.store.location import location_in, settings_for
from crawler.store.models import Harvest
from extraction.doubts import Doubt

CHILD = (sys.executable, "-P", "-m", "crawler.schedule.child")
ERROR = "Error: "


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """How a call of `harvest` ended."""

    outcome: Literal["complete", "partial", "drift", "failed"]
    # The exit status that the command would have given, and the lines with which it ends.
    status: int
    message: str
    # The harvests' ids: none if it could not begin, and one for each host of `urls`.
    harvests: list[str]
    counts: dict[str, int]
    doubts: list[Doubt]


def harvest(
    url: str | None = None,
    *,
    store: str | os.PathLike[str] | None = None,
    settings: Mapping[str, object] | None = None,
    **arguments: object,
) -> Run:
    """Harvest a site into the store. Further keywords are the spider's `-a` arguments.

    Raises `UsageError` for a bad argument or setting. A site that cannot be had is no error, but
    the outcome "failed". It logs only if `settings` has `LOG_LEVEL` or `LOG_FILE`.
    """
    chosen = {name: setting_text(name, value) for name, value in (settings or {}).items()}
    if store is not None:
        chosen |= settings_for(store_location(store))
    is_logged = any(name.startswith("LOG_") for name in chosen)
    chosen = {"LOG_ENABLED": str(is_logged), **chosen}
    options = child_options(_argument_texts({"start": url, **arguments}), chosen)
    with TemporaryDirectory() as folder:
        ids = Path(folder, "harvests")
        ids.touch()
        status, lines = _run_child(options, ids, is_logged)
        ended = _stored(ids.read_text().split(), chosen)
    if status == Status.USAGE:
        errors = [line.removeprefix(ERROR) for line in lines if line.startswith(ERROR)]
        raise UsageError((errors or lines or ["The arguments were refused."])[-1])
    counts: Counter[str] = Counter()
    for one in ended:
        counts.update(one.counts)
    is_held = any(one.outcome == "drift" for one in ended)
    untrusted: Literal["drift", "partial"] = "drift" if is_held else "partial"
    return Run(
        outcome="complete" if not status else untrusted if status == Status.PARTIAL else "failed",
        status=status,
        message="\n".join(lines),
        harvests=[one.id for one in ended],
        counts=dict(counts),
        doubts=[doubt for one in ended for doubt in one.doubts],
    )


def child_options(arguments: Mapping[str, str], settings: Mapping[str, str]) -> bytes:
    """What the child process reads from its standard input."""
    options = [f"-a={name}={value}" for name, value in arguments.items()]
    options += [f"--set={name}={value}" for name, value in {"STATS_DUMP": "0", **settings}.items()]
    return json.dumps(options).encode()


def setting_text(name: str, value: object) -> str:
    """The value as it would be written after `-s`."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    if not isinstance(value, Mapping):
        return "" if value is None else str(value)
    if any(isinstance(one, type) for one in (*value, *value.values())):
        raise UsageError(f"{name} must name a class by its path: the harvest is another process.")
    return json.dumps({str(key): one for key, one in value.items()}, default=str)


def _argument_texts(given: Mapping[str, object]) -> dict[str, str]:
    from crawler.spiders.arguments import DEFAULTS

    texts = {}
    for name, value in given.items():
        if name not in DEFAULTS:
            meant = get_close_matches(name, DEFAULTS, 1)
            advice = f"did you mean {meant[0]!r}?" if meant else f"there are {', '.join(DEFAULTS)}."
            raise UsageError(f"There is no argument {name!r}; {advice}")
        if isinstance(value, list | tuple):
            texts[name] = ("," if name == "schema" else " ").join(map(str, value))
        elif value is not None:
            texts[name] = str(value)
    return texts


def _run_child(options: bytes, ids: Path, is_logged: bool) -> tuple[int, list[str]]:
    """Its status, and its last lines. It sees the modules that this process sees."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(one or "." for one in sys.path),
        "PYTHONIOENCODING": "utf-8",
    }
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*CHILD, str(ids)], stdin=pipe, stderr=pipe, env=environment, start_new_session=True
    ) as child:
        assert child.stdin and child.stderr
        lines: list[str] = []
        try:
            child.stdin.write(options)
            child.stdin.close()
            for written in child.stderr:
                line = written.decode(errors="replace").rstrip("\n")
                # A line of the log begins with its date, and the closing lines follow the last.
                lines = [] if is_logged and line[:4].isdigit() else [*lines, line]
                if is_logged:
                    print(line, file=sys.stderr)
        except BaseException:
            # It stops so that it can be resumed.
            child.terminate()
            child.stderr.read()
            raise
    return child.returncode, lines


def _stored(ids: list[str], settings: Mapping[str, str]) -> list[Harvest]:
    if not ids:
        return []
    database = settings.get("MONGO_DATABASE") or database_name()
    with open_store(location_in({**os.environ, **settings}), database, create=False) as store:
        return [one for one in map(store.harvests.get, ids) if one]
