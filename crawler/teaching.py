"""Correcting a site's records by lessons: what one would change, keeping it, and undoing it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from scrapy.settings import BaseSettings

from crawler.analysis.lessons import Taught, lessons_of
from crawler.errors import UsageError
from crawler.fetching.stored import load_stored
from crawler.harvest.policy import Policy
from crawler.reextraction import Rereader, config_of, harvests_with_pages
from crawler.store import Store
from crawler.store.models import Harvest, Json
from extraction.errors import ExtractionError
from extraction.html.urls import resolve
from extraction.page import Page
from extraction.records import Record
from extraction.site.teaching import learn, learn_record
from extraction.values.context import Options

A_RECORD, NOT_A_RECORD = "a record", "not a record"


@dataclass(frozen=True, slots=True)
class Difference:
    """A value that a correction changes. With no term, the whole record goes or comes."""

    url: str | None
    name: str
    term: str | None
    old: Any
    new: Any


@dataclass(slots=True)
class Correction:
    """Lessons that are not yet kept, and the ids of those that they overrule."""

    site: str
    new: list[Taught] = field(default_factory=list)
    dropped: set[str] = field(default_factory=set)


class Teacher:
    def __init__(self, store: Store, settings: BaseSettings) -> None:
        self._store, self._settings = store, settings

    def correction(self, record_id: str, values: Mapping[str | None, str]) -> Correction:
        """`values` has "" for a term with no value, and None for a thing that is no record."""
        if (record := self._store.records.get(record_id)) is None:
            raise UsageError(
                f"The store has no record {record_id}; `logicaldoc export` lists them."
            )
        correction = Correction(record["site"])
        for term, value in values.items():
            try:
                self._add(correction, record, term, value)
            except ExtractionError as error:
                raise UsageError(str(error)) from error
        return correction

    def adding(self, url: str, sites: Iterable[str]) -> Correction:
        """That the stored page at `url`, and its like, are records."""
        url = resolve(None, url.partition("#")[0]) or url
        for harvest in (one for site in sites for one in reversed(self._harvests(site))):
            if stored := self._stored_as(harvest, url):
                break
        else:
            raise UsageError(f"No harvest has read the page {url}; `logicaldoc pages` lists them.")
        kept = lessons_of(self._store, harvest.job.site)
        config = config_of(harvest, self._settings).for_site(harvest.job, kept.values())
        schema, page = config.schemas[0], self._page(harvest, stored, config.page_options)
        try:
            lesson, overruled = learn_record(page, schema)
        except ExtractionError as error:
            raise UsageError(str(error)) from error
        taught = Taught(schema=schema.name, said=A_RECORD, record="", url=url, lesson=lesson)
        dropped = {key for key, one in kept.items() if one.lesson in overruled}
        return Correction(harvest.job.site, [taught], dropped)

    def forgetting(self, lesson_id: str, sites: Iterable[str]) -> Correction:
        for site in sites:
            if lesson_id in self._store.lessons.of_site(site):
                return Correction(site, dropped={lesson_id})
        raise UsageError(f"There is no lesson {lesson_id}; `logicaldoc teach --list` shows them.")

    def differences(self, correction: Correction) -> Iterator[Difference]:
        """What keeping it would change. Nothing is stored."""
        kept = lessons_of(self._store, correction.site)
        after = [
            *(one for key, one in kept.items() if key not in correction.dropped),
            *correction.new,
        ]
        for harvest in self._harvests(correction.site):
            old, new = (
                _by_place(self._rereader(harvest, lessons).records(harvest))
                for lessons in (list(kept.values()), after)
            )
            yield from _compared(dict(old), new)

    def keep(self, correction: Correction, policy: Policy) -> list[Harvest]:
        """Store the lessons, and publish the site's stored pages as they now read."""
        store, site = self._store, correction.site
        for taught in correction.new:
            store.lessons.add(site, taught.to_json())
        for key in correction.dropped:
            store.lessons.remove(site, key)
        lessons = list(lessons_of(store, site).values())
        return [self._rereader(one, lessons).reextract(one, policy) for one in self._harvests(site)]

    def _harvests(self, site: str) -> list[Harvest]:
        return harvests_with_pages(self._store.harvests.find(site=site))

    def _rereader(self, harvest: Harvest, lessons: list[Taught]) -> Rereader:
        config = config_of(harvest, self._settings).for_site(harvest.job, lessons)
        return Rereader(self._store, config, self._settings)

    def _add(self, correction: Correction, record: Json, term: str | None, value: str) -> None:
        said = NOT_A_RECORD if term is None else f"{term}={value}"
        kept = lessons_of(self._store, correction.site)
        taught = Taught(schema=record["schema"], said=said, record=record["_id"], url=record["url"])
        if term == "currency" and value:
            # It is the site's, and stands in no one slot.
            taught.currency = Options(currency=value).currency
            correction.dropped.update(key for key, one in kept.items() if one.currency)
        else:
            harvest = self._harvest_of(record)
            config = config_of(harvest, self._settings).for_site(harvest.job, kept.values())
            [schema] = [one for one in config.schemas if one.name == record["schema"]]
            urls = self._stored(harvest, record)
            pages = (self._page(harvest, url, config.page_options) for url in urls)
            taught.lesson, overruled = learn(pages, schema, record, term, value)
            correction.dropped.update(key for key, one in kept.items() if one.lesson in overruled)
        correction.new.append(taught)

    def _harvest_of(self, record: Json) -> Harvest:
        for harvest in reversed(self._harvests(record["site"])):
            if record["schema"] in harvest.job.schemas and any(self._stored(harvest, record)):
                return harvest
        raise UsageError(
            f"The store has no page of the record {record['_id']}; harvest its site again."
        )

    def _stored(self, harvest: Harvest, record: Json) -> Iterator[str]:
        named = (record["url"], *(proof.get("page") for proof in record["evidence"].values()))
        for url in dict.fromkeys(filter(None, named)):
            if stored := self._stored_as(harvest, url):
                yield stored

    def _stored_as(self, harvest: Harvest, url: str) -> str | None:
        page = self._store.pages.get(harvest, url, heavy=())
        return (page.alias_of or url) if page and page.state in ("read", "alias") else None

    def _page(self, harvest: Harvest, url: str, options: Options) -> Page:
        loaded = load_stored(self._store, harvest, url)
        return loaded.analyze(locale=options.locale, currency=options.currency, explain=True)


def _by_place(records: Iterable[Record]) -> Iterator[tuple[tuple[Any, ...], Json]]:
    """Each record's fields, by what no lesson changes: its address and its turn there."""
    turns = Counter[tuple[str, str | None]]()
    for record in records:
        turns[record.schema, record.url] += 1
        yield (record.url, record.schema, turns[record.schema, record.url]), record.fields


def _compared(
    old: dict[tuple[Any, ...], Json], new: Iterable[tuple[tuple[Any, ...], Json]]
) -> Iterator[Difference]:
    for place, fields in new:
        if (before := old.pop(place, None)) is None:
            yield Difference(place[0], _name(fields), None, None, A_RECORD)
            continue
        for term in dict.fromkeys((*before, *fields)):
            if before.get(term) != fields.get(term):
                yield Difference(place[0], _name(before), term, before.get(term), fields.get(term))
    for place, fields in old.items():
        yield Difference(place[0], _name(fields), None, A_RECORD, None)


def _name(fields: Json) -> str:
    return str(fields.get("name") or next(iter(fields.values()), ""))
