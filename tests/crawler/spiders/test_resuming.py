"""A harvest that is killed, stopped, started twice or deserted by its store."""

import signal
import threading

import psutil
import pytest

from benchmarks.kills import run_kills
from crawler.store import is_mongo
from tests.support.dying import dying_in
from tests.support.server import serve
from tests.support.services import Mongo
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place


class Gate:
    """Holds the answer for one page back, so that a harvest is sure to be under way."""

    def __init__(self, server, shop):
        self.reached, self.opened = threading.Event(), threading.Event()
        self._shop = shop
        server.answer(shop.products[-1].path, self._answer, times=1)

    def _answer(self, request):
        self.reached.set()
        self.opened.wait(120)
        return self._shop(request)


def test_harvests_killed_at_seeded_moments_end_with_the_undisturbed_records(tmp_path, location):
    mongo_uri = location if "://" in location else None
    assert run_kills(tmp_path, mongo_uri, kills=2, products=12, seed=1)


def test_a_kill_between_the_records_and_their_changes_is_completed_with_no_request(
    tmp_path, location
):
    shop, place = Shop(4, trade=False), Place.like(location, tmp_path)
    with serve(shop) as server:
        killed = place.crawl(server.url, settings=dying_in("crawler.store.changes:Changes.append"))
        assert (killed.status, place.harvests()[0].state) == (-signal.SIGKILL, "publishing")
        assert bool(place.records()) == is_mongo(location)
        server.requests.clear()
        resumed = place.crawl(server.url)
    assert (resumed.status, found(resumed.records), server.requests) == (0, expected(shop), [])
    with place.open() as store:
        assert [change["change"] for change in store.changes.find()] == ["new"] * 4


def test_a_kill_while_the_feed_is_written_leaves_the_last_feed(tmp_path):
    place, dying = Place(tmp_path), "scrapy.exporters:JsonLinesItemExporter.finish_exporting"
    (place.folder / "records.jsonl").write_text('{"from": "last night"}')
    with serve(Shop(2, trade=False)) as server:
        killed = place.crawl(server.url, settings=dying_in(dying))
    assert (killed.status, killed.records) == (-signal.SIGKILL, [{"from": "last night"}])


def test_a_second_start_is_refused_and_ctrl_c_is_resumed_with_no_page_fetched_twice(tmp_path):
    shop, place = Shop(12), Place(tmp_path)
    with serve(shop) as server:
        gate = Gate(server, shop)
        with place.start(server.url) as first:
            assert gate.reached.wait(120)
            second = place.crawl(server.url)
            first.signal(signal.SIGINT)
            gate.opened.set()
            stopped = first.wait()
        assert not stopped.feed.exists()
        resumed = place.crawl(server.url)
    assert second.status == 1
    assert f"already running: process {first.process.pid}" in second.stderr
    assert stopped.status == 3
    assert "the same command resumes" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert (resumed.status, found(resumed.records)) == (0, expected(shop))
    assert len(place.harvests()) == 1
    assert len(server.page_requests) == len({one.target for one in server.page_requests})


def test_an_interrupted_harvest_that_is_too_old_starts_afresh(tmp_path):
    shop, place = Shop(6), Place(tmp_path)
    with serve(shop) as server:
        assert place.crawl(server.url, settings={"CLOSESPIDER_PAGECOUNT": 5}).status == 3
        result = place.crawl(server.url, settings={"RESUME_HOURS": 0})
    assert found(result.records) == expected(shop)
    assert [harvest.state for harvest in place.harvests()] == ["published", "abandoned"]


def test_ctrl_c_does_not_send_the_requests_that_wait_out_a_delay(tmp_path):
    links = "".join(
        f'<li><a href="/{name}">On {name}</a></li>' for name in ("figs", "yams", "oats")
    )
    with serve({"/": f"<h1>Notes</h1><ul>{links}</ul>"}) as server:
        settings = {"DOWNLOAD_DELAY": 3, "DOWNLOAD_DELAY_JITTER": 0, "ROBOTSTXT_OBEY": 0}
        with Place(tmp_path).start(server.url, settings) as running:
            server.wait_for(lambda requests: len(requests) == 2)
            running.signal(signal.SIGINT)
            assert running.wait().status == 3
    assert len(server.requests) < 4


def test_a_disk_that_takes_no_more_fails_the_harvest_and_leaves_it_to_be_resumed(tmp_path):
    shop, place = Shop(12), Place(tmp_path)
    with serve(shop) as server:
        gate = Gate(server, shop)
        with place.start(server.url) as running:
            assert gate.reached.wait(120)
            psutil.Process(running.process.pid).rlimit(psutil.RLIMIT_FSIZE, (2**14, 2**14))
            gate.opened.set()
            failed = running.wait()
        resumed = place.crawl(server.url)
    assert failed.status == 1
    assert "store.db" in failed.stderr.splitlines()[-1]
    assert "Traceback" not in failed.stderr
    assert (resumed.status, found(resumed.records)) == (0, expected(shop))
    assert len(place.harvests()) == 1


@pytest.mark.parametrize("returns_in_time", [True, False])
def test_mongodb_going_away_in_mid_harvest(tmp_path, returns_in_time):
    shop = Shop(12)
    with Mongo() as mongo, serve(shop) as server:
        place, gate = Place(tmp_path, mongo.url), Gate(server, shop)
        patience = {"STORE_PATIENCE": 120 if returns_in_time else 1}
        with place.start(server.url, patience) as running:
            assert gate.reached.wait(120)
            mongo.stop()
            gate.opened.set()
            if returns_in_time:
                mongo.start()
            result = running.wait()
        if not returns_in_time:
            assert result.status == 1
            assert result.stderr.splitlines()[-1].startswith("Error: ")
            assert "Traceback" not in result.stderr
            mongo.start()
            result = place.crawl(server.url)
        assert (result.status, found(place.records())) == (0, expected(shop))
        assert len(place.harvests()) == 1
