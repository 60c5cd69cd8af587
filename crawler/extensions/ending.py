"""The few lines, and the exit status, with which a harvest ends."""

import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from crawler.analysis.model import our_fault
from crawler.errors import CrawlerError, Status
from crawler.export.text import printable
from crawler.harvest.outcome import account_of, tally
from crawler.redaction import redact
from crawler.store import DEFAULT_PATH, is_mongo
from crawler.store.location import database_of
from crawler.store.models import Harvest

LOSSES_SHOWN = 10
WARNINGS_SHOWN = 5
HEADLINES = {
    "complete": "is complete",
    "partial": "is stored, but is not whole",
    "drift": "is held back",
}


@dataclass(frozen=True, slots=True)
class Ending:
    status: Status
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(printable(redact(line)) for line in self.lines)


def sentence_for(error: BaseException) -> str:
    if isinstance(error, CrawlerError):
        return str(error)
    return f"The harvest met {our_fault(error)}; LOG_LEVEL=DEBUG shows where."


def after_error(error: BaseException) -> Ending:
    status = error.status if isinstance(error, CrawlerError) else Status.FAILED
    return Ending(status, [f"Error: {sentence_for(error)}"])


def after_interruption() -> Ending:
    return Ending(Status.PARTIAL, ["Stopped before the end; the same command resumes the harvest."])


def after_harvest(harvest: Harvest, location: str, database: str) -> Ending:
    if harvest.outcome not in HEADLINES:
        return Ending(harvest.status, [f"Error: {' '.join(harvest.reasons)}"])
    lines = [*harvest_lines(harvest), *whereabouts(location, database, harvest.job.site)]
    return Ending(harvest.status, lines)


def harvest_lines(harvest: Harvest) -> list[str]:
    """Of a harvest that has not failed."""
    counts = Counter(harvest.counts)
    totals = (_count(counts[f"{noun}s"], noun) for noun in ("page", "document", "record"))
    headline = f"The harvest of {harvest.job.site} {HEADLINES[harvest.outcome or 'partial']}"
    published = "none published" if harvest.outcome == "drift" else tally(counts) or "no changes"
    return [
        f"{headline}: {', '.join(totals)} ({published}).",
        *account_of(harvest.reasons, harvest.doubts),
        *_losses(harvest),
        *_remarks(harvest),
    ]


def _losses(harvest: Harvest) -> Iterator[str]:
    lost = harvest.counts.get("lost", 0)
    if not lost:
        return
    yield f"Lost {_count(lost, 'page')}:"
    shown = sorted(harvest.lost, key=lambda loss: not loss.listing)[:LOSSES_SHOWN]
    yield from (f"  {loss.url}: {loss.cause}" for loss in shown)
    if lost > len(shown):
        yield f"  and {lost - len(shown):,} more, which `logicaldoc report` lists"


def _remarks(harvest: Harvest) -> Iterator[str]:
    if kept := harvest.counts.get("kept"):
        yield f"Kept {_count(kept, 'record')} unchanged, for lack of sure news."
    if stale := harvest.counts.get("stale"):
        yield f"Old values stand, marked as stale, in {_count(stale, 'record')}."
    if dead := harvest.counts.get("dead"):
        yield f"Met {_count(dead, 'broken link')}."
    if traps := harvest.stats.get("traps"):
        kinds = ", ".join(f"{kind} ({_count(links, 'link')})" for kind, links in traps)
        yield f"Left these traps: {kinds}."
    for warning, pages in harvest.stats.get("new_warnings", [])[:WARNINGS_SHOWN]:
        yield f"Warning, on {_count(pages, 'page')}: {warning}"


def whereabouts(location: str, database: str, site: str | None = None) -> Iterator[str]:
    place, command = location, "logicaldoc export"
    if location != DEFAULT_PATH:
        command += f" --store {shlex.quote(redact(location))}"
    if is_mongo(location):
        place = f"the database {database_of(location, database)} at {location}"
        if database and database != database_of(location):
            command = f"MONGO_DATABASE={shlex.quote(database)} {command}"
    yield f"The records are in {place}. To see them:"
    yield f"  {command} --site {shlex.quote(site)}" if site else f"  {command}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
