"""In a harvest the day of the fetch is known, so "3 days ago" is a date, and does not change."""

from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import partial

from crawler.store.models import Json
from crawler.store.values import as_date, converted
from extraction.identity import Shape
from extraction.values.ages import span_of

DAY = timedelta(days=1)


def date_ages(record: Json, shape: Shape, fetched: Callable[[str | None], datetime]) -> None:
    """Turn the record's ages into dates, and note as its `slack` how many days each may be off."""
    record["slack"] = {}
    for path in shape.dates:
        term = path[0]
        if span := span_of(record["fields"].get(term)):
            record["slack"][term] = (span.unit + DAY).days
        moment = fetched(record["evidence"].get(term, {}).get("page"))
        record["fields"] = converted(record["fields"], path, partial(_dated, moment))


def keep_dates(record: Json, earlier: Iterable[Json | None]) -> None:
    """Two months ago is the same day on many nights: keep the first date that fits the age."""
    known = [one["fields"] for one in earlier if one]
    for term, slack in record.get("slack", {}).items():
        for fields in known:
            was = as_date(fields.get(term))
            if isinstance(was, date) and abs(was - as_date(record["fields"][term])).days <= slack:
                record["fields"][term] = fields[term]
                break


def _dated(moment: datetime, value: object) -> object:
    span = span_of(value)
    return (moment - span.count * span.unit).date().isoformat() if span else value
