from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from crawler.schedule.timing import read_cron, read_interval


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("30m", 30), ("1h 30m", 90), ("1.5h", 90), ("2 days", 2880), ("1W", 10080), ("60 secs", 1)],
)
def test_intervals(text, minutes):
    assert read_interval(text).length == timedelta(minutes=minutes)


@pytest.mark.parametrize("text", ["", "24", "0h", "-1h", "1 month", "5ms", "1h x", "999999w", "1y"])
def test_wrong_intervals(text):
    with pytest.raises(ValueError, match="is not an interval"):
        read_interval(text)


def test_a_daily_timer_does_not_miss_a_daily_harvest():
    began, fires = datetime(2026, 1, 5, 2, 0, 3, tzinfo=UTC), datetime(2026, 1, 6, 2, tzinfo=UTC)
    assert fires - timedelta(minutes=15) < read_interval("24h").next_after(began) <= fires


def test_cron_keeps_to_local_time_when_the_clocks_change():
    cron = read_cron("0 4 * * *", ZoneInfo("Europe/Berlin"))
    assert cron.next_after(datetime(2026, 3, 28, 3, 0, 1, tzinfo=UTC)) == datetime(
        2026, 3, 29, 2, tzinfo=UTC
    )


@pytest.mark.parametrize(
    ("expression", "last", "due"),
    [
        ("30 2 * * *", "2026-10-25T00:30:02Z", "2026-10-26T01:30Z"),
        ("30 2 * * *", "2026-10-25T01:10Z", "2026-10-26T01:30Z"),
        ("30 2 * * *", "2026-10-24T00:30:02Z", "2026-10-25T00:30Z"),
        ("30 2 * * *", "2026-03-28T01:30:02Z", "2026-03-29T01:30Z"),
        ("30 * * * *", "2026-10-25T00:30:02Z", "2026-10-25T01:30Z"),
    ],
)
def test_an_hour_that_comes_twice_or_never_gives_one_harvest(expression, last, due):
    cron = read_cron(expression, ZoneInfo("Europe/Berlin"))
    assert cron.next_after(datetime.fromisoformat(last)) == datetime.fromisoformat(due)


@pytest.mark.parametrize("text", ["nightly", "* * * *", "61 * * * *", "0 0 30 2 *", "@never"])
def test_wrong_cron_expressions(text):
    with pytest.raises(ValueError, match="is not a cron expression"):
        read_cron(text, UTC)
