"""One harvest, many workers, on a real MongoDB and Valkey."""

import json
import signal
import threading
from collections import Counter
from contextlib import closing

import pytest
from redis import Redis

from benchmarks.workers import run_kills
from tests.support.commands import logicaldoc
from tests.support.server import Reply, serve
from tests.support.services import Valkey, free_port
from tests.support.shop import Shop, expected, found
from tests.support.trials import Place, timeless, worker_number

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1}


@pytest.fixture
def place(tmp_path, mongo_uri):
    return Place(tmp_path, mongo_uri)


@pytest.fixture
def redis(redis_url):
    with closing(Redis.from_url(redis_url)) as client:
        yield client


class HeldShop:
    """Answers nothing but its home page until it is opened, so that workers are sure to meet."""

    def __init__(self, shop):
        self._shop = shop
        self.opened = threading.Event()

    def __call__(self, request):
        if request.path != "/" and not request.path.endswith((".css", ".txt")):
            self.opened.wait(120)
        return self._shop(request)


def wait_for_workers(server, count):
    server.wait_for(lambda _: len(set(map(worker_number, server.page_requests))) >= count)


def test_workers_share_a_harvest_and_leave_nothing_in_redis(tmp_path, place, redis, redis_url):
    held, alone = HeldShop(Shop(12)), Place(tmp_path)
    with serve(held) as server:
        with place.workers(server.url, 2, redis_url, ONE_AT_A_TIME) as workers:
            wait_for_workers(server, 2)
            streams = redis.keys("logicaldoc:nightly:*:queue:*")
            _, message = next(one for stream in streams for one in redis.xrange(stream))
            assert json.loads(message[b"entry"])["link"]["url"].startswith(server.url)
            with place.worker(server.url, 2, redis_url, currency="EUR") as stranger:
                refused = stranger.wait()
            env = {"MONGO_DATABASE": place.settings["MONGO_DATABASE"]}
            (running,) = logicaldoc("harvests", "--store", refused.store, env=env).lines
            held.opened.set()
            results = [worker.wait() for worker in workers]
        fetched = Counter(server.targets)
        alone.crawl(server.url)
    assert (refused.status, "currency" in refused.stderr) == (2, True)
    assert len(running["workers"]) == 2
    assert [result.status for result in results] == [0, 0]
    assert place.records() == alone.records() != []
    assert timeless(one for result in results for one in result.records) == place.records()
    assert max(times for target, times in fetched.items() if target != "/robots.txt") == 1
    assert redis.keys() == []
    assert place.harvests()[0].stats == alone.harvests()[0].stats


def test_a_worker_killed_in_the_walk_or_after_it_loses_no_record(tmp_path, mongo_uri):
    assert run_kills(tmp_path, mongo_uri, kills=2, products=12, seed=1)


def test_workers_share_a_quiet_night_and_its_later_rounds(place, redis_url):
    shop = Shop(8, trade=False)
    with serve(shop) as server:
        place.crawl(server.url)
        dearer, withdrawn = shop.products[:2]
        shop.change(dearer, price=dearer.price + 1)
        shop.remove(withdrawn)
        server.requests.clear()
        server.delay = 0.2
        with place.workers(server.url, 2, redis_url, ONE_AT_A_TIME, refresh="changed") as workers:
            assert [worker.wait().status for worker in workers] == [0, 0]
    assert found(place.records()) == expected(shop)
    assert server.targets.count(dearer.path) == server.targets.count(withdrawn.path) == 1
    assert shop.products[-1].path not in server.targets


def test_the_budget_holds_for_all_workers_together(place, redis_url):
    held = HeldShop(Shop(30))
    with (
        serve(held) as server,
        place.workers(server.url, 2, redis_url, ONE_AT_A_TIME, max_pages=15) as workers,
    ):
        wait_for_workers(server, 2)
        held.opened.set()
        assert [worker.wait().status for worker in workers] == [3, 3]
    assert len(server.page_requests) == 15


def test_a_worker_may_leave_and_redis_may_restart_empty(place):
    shop = Shop(12)
    held = HeldShop(shop)
    with (
        Valkey() as valkey,
        serve(held) as server,
        place.workers(server.url, 2, valkey.url, ONE_AT_A_TIME) as (leaving, staying),
    ):
        wait_for_workers(server, 2)
        leaving.signal(signal.SIGINT)
        valkey.stop(kill=True)
        held.opened.set()
        assert leaving.wait().status == 3
        valkey.start()
        result = staying.wait()
    assert (result.status, found(result.records)) == (0, expected(shop))
    assert len(server.page_requests) == len({one.target for one in server.page_requests})


def test_a_redis_that_stays_away_fails_the_worker_and_leaves_the_harvest_open(place):
    held = HeldShop(Shop(12))
    impatient = ONE_AT_A_TIME | {"STORE_PATIENCE": 0.2}
    with (
        Valkey() as valkey,
        serve(held) as server,
        place.worker(server.url, 0, valkey.url, impatient) as worker,
    ):
        server.wait_for(lambda _: len(server.page_requests) > 1)
        valkey.stop(kill=True)
        held.opened.set()
        result = worker.wait()
    assert result.status == 1
    assert "STORE_PATIENCE" in result.stderr.splitlines()[-1]
    assert [harvest.state for harvest in place.harvests()] == ["running"]


def test_a_page_that_kills_its_workers_is_given_up_alone(place, redis_url):
    shop, workers = Shop(6, trade=False), []
    killer = shop.products[0]

    def kill(request):
        workers[worker_number(request)].kill()
        return Reply(hang_up=True)

    with serve(shop) as server:
        server.answer(killer.path, kill)
        for number in range(4):
            workers.append(place.worker(server.url, number, redis_url))
            with workers[-1] as worker:
                result = worker.wait()
    assert server.targets.count(killer.path) == 3
    assert result.status == 3
    assert f"{killer.path}: 3 workers died" in result.stderr
    assert [loss.url for loss in place.harvests()[0].lost] == [server.url_of(killer.path)]
    assert len(place.records()) == len(shop.products)


def test_an_unreachable_redis_is_named_without_its_password(place):
    with (
        serve(Shop(2)) as server,
        place.worker(server.url, 0, f"redis://:hunter2@127.0.0.1:{free_port()}") as worker,
    ):
        result = worker.wait()
    assert (result.status, server.requests) == (1, [])
    (line,) = result.stderr.splitlines()
    assert "cannot be reached" in line
    assert "hunter2" not in line
