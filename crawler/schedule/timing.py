"""When a site is next to be harvested."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo

from croniter import CroniterError, croniter

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
AMOUNT = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)\s*")
CRON_FIELDS = 5
LONGEST_INTERVAL = timedelta(days=3660)
# A daily timer fires a moment less than a day after the last harvest began, and must not miss it.
EARLY_SHARE, EARLIEST = 0.05, timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Interval:
    length: timedelta

    def next_after(self, last: datetime) -> datetime:
        return last + self.length - min(self.length * EARLY_SHARE, EARLIEST)


@dataclass(frozen=True, slots=True)
class Cron:
    expression: str
    zone: tzinfo

    def next_after(self, last: datetime) -> datetime:
        """As cron has it: a job with fixed hours runs once, even when its hour comes twice."""
        local, fields = last.astimezone(self.zone), self.expression.split()
        if fields == ["@hourly"] or (len(fields) > 1 and fields[1].startswith("*")):
            moment: datetime = croniter(self.expression, local).get_next(datetime)
            return moment.astimezone(UTC)
        on_the_wall = croniter(self.expression, local.replace(tzinfo=None))
        while True:
            moment = on_the_wall.get_next(datetime).replace(tzinfo=self.zone).astimezone(UTC)
            if moment > last:
                return moment


def read_interval(text: str) -> Interval:
    """Read `24h`, `1h 30m` or `2 days`. Raises `ValueError`."""
    problem = ValueError(f'{text!r} is not an interval such as "30m", "12h" or "1d"')
    lowered = text.strip().lower()
    length = timedelta()
    for amount, word in AMOUNT.findall(lowered):
        unit = UNITS.get(word[0], "")
        if not unit.startswith(word.removesuffix("s")) or word == "ms":
            raise problem
        length += timedelta(**{unit: float(amount)})
    if AMOUNT.sub("", lowered) or not timedelta() < length <= LONGEST_INTERVAL:
        raise problem
    return Interval(length)


def read_cron(expression: str, zone: tzinfo) -> Cron:
    """Read five cron fields, or a name such as `@daily`. Raises `ValueError`."""
    cron = Cron(expression, zone)
    problem = ValueError(f'{expression!r} is not a cron expression such as "30 2 * * *"')
    if len(expression.split()) != CRON_FIELDS and not expression.startswith("@"):
        raise problem
    try:
        # This also finds a date that never comes, such as 30 February.
        cron.next_after(datetime.now(UTC))
    except CroniterError:
        raise problem from None
    return cron
