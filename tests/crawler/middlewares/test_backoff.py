import pytest
from scrapy.http import Headers

from crawler.middlewares.backoff import TELLING_TIMEOUTS, BackOff, retry_after

NOON = "Mon, 05 Jan 2026 12:00:00 GMT"


@pytest.mark.parametrize(
    ("asked", "seconds"),
    [
        ("120", 120),
        (" 1.5 ", 1.5),
        ("Mon, 05 Jan 2026 12:00:30 GMT", 30),
        ("Mon Jan  5 12:01:00 2026", 60),
        ("Mon, 05 Jan 2026 11:00:00 GMT", 0),
        *[(wrong, 0) for wrong in ("", "-5", "soon", "nan", "inf", "1e9", "Mon, 99 Jan 2026")],
    ],
)
def test_retry_after(asked, seconds):
    assert retry_after(Headers({"Retry-After": asked, "Date": NOON})) == seconds


@pytest.fixture
def back_off():
    return BackOff(first_pause=1, longest_pause=5, patience=60)


def refuse(back_off, time, status=503, first_try=True):
    return back_off.refused(status, sent=time, now=time, first_try=first_try)


def test_pauses_double_up_to_the_ceiling_and_a_good_answer_resets_them(back_off):
    assert [refuse(back_off, time) for time in range(5)] == [1, 2, 4, 5, 5]
    back_off.served(sent=10)
    assert refuse(back_off, 11) == 1


def test_answers_that_were_on_their_way_count_once(back_off):
    assert [back_off.refused(503, sent=0, now=1, first_try=True) for _ in range(3)] == [1, 0, 0]
    back_off.served(sent=0)
    assert refuse(back_off, 2) == 2


def test_one_broken_page_does_not_give_the_server_up(back_off):
    refuse(back_off, 0)
    assert [refuse(back_off, time, first_try=False) for time in (30, 60, 90)] == [0, 0, 0]
    assert not back_off.given_up
    refuse(back_off, 91)
    assert back_off.given_up


def test_only_an_unbroken_run_of_timeouts_gives_the_server_up(back_off):
    for _ in range(2):
        back_off.served(sent=0)
        for _ in range(TELLING_TIMEOUTS - 1):
            back_off.timed_out()
    assert not back_off.given_up
    back_off.timed_out()
    assert back_off.given_up


def test_a_rate_limit_widens_the_gap_and_good_answers_narrow_it(back_off):
    refuse(back_off, 0, 429)
    refuse(back_off, 1, 429)
    assert back_off.gap == pytest.approx(0.2)
    for _ in range(200):
        back_off.served(sent=2)
    assert back_off.gap < 0.001
