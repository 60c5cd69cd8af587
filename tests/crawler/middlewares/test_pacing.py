"""Times are only ever bounded from below, which no slow machine can break."""

import signal

from redis import Redis

from tests.support.probe import answers, probe, start_probe
from tests.support.server import Reply, serve

# Far longer than any test may run.
AGES = 100_000


def site(robots=None):
    return serve(lambda request: robots if request.path == "/robots.txt" else "<p>page")


def urls(server, count):
    return [server.url_of(f"/{number}") for number in range(count)]


def busy(status=429, seconds=None):
    return Reply(status=status, headers={"Retry-After": str(seconds)} if seconds else {})


def test_crawl_delay_spaces_requests_that_are_made_at_once():
    with site("User-agent: *\nCrawl-delay: 0.4") as server:
        assert probe(urls(server, 5)) == [200] * 5
        robots, *pages = server.requests
        assert all(page.time - robots.time >= 0.4 * place for place, page in enumerate(pages))


def test_a_host_whose_crawl_delay_is_past_the_ceiling_is_left():
    with site(f"User-agent: *\nCrawl-delay: {AGES}") as server:
        found = probe(urls(server, 2))
        assert server.page_requests == []
        assert all("(CRAWL_DELAY_MAX)" in answer for answer in found)


def test_the_pace_holds_under_another_download_handler():
    handlers = {"http": "tests.support.probe.PluginHandler"}
    with site("User-agent: *\nCrawl-delay: 0.4") as server:
        assert probe(urls(server, 3), DOWNLOAD_HANDLERS=handlers) == [200] * 3
        assert server.requests[-1].time - server.requests[0].time >= 0.8
        assert {request.headers["Via"] for request in server.requests} == {"plug-in"}


def test_retry_after_holds_back_the_requests_that_were_already_queued():
    with site() as server:
        server.answer("/0", busy(seconds=1), times=1)
        one_by_one = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOAD_DELAY": 0.1}
        assert probe(urls(server, 4), **one_by_one) == [200] * 4
        place = server.targets.index("/0")
        refused, *later = server.requests[place:]
        assert later
        assert all(request.time - refused.time >= 1 for request in later)


def test_a_host_whose_retry_after_is_past_the_ceiling_is_left_by_all_workers(redis_url):
    options = {"REDIS_URL": redis_url, "spider": {"redis_namespace": "leave"}}
    with site() as server:
        server.answer("/0", busy(seconds=AGES))
        found = probe(*urls(server, 2), **options) + probe(server.url, **options)
        assert server.targets == ["/robots.txt", "/0"]
        assert all("(RETRY_AFTER_MAX)" in answer for answer in found)


def test_the_pauses_double_when_the_server_names_no_time():
    with site() as server:
        server.answer("/0", busy(503), times=4)
        assert probe(*urls(server, 1), first_pause=0.1) == [200]
        times = [request.time for request in server.page_requests]
        assert all(times[n + 1] - times[n] >= 0.099 * 2**n for n in range(4))


def test_a_server_that_keeps_refusing_is_left_alone():
    with serve(lambda request: None if request.path == "/robots.txt" else busy(503)) as server:
        found = probe(*urls(server, 30), BACKOFF_GIVE_UP=0.05, RETRY_TIMES=0)
        assert "keeps answering 429, 503 or not at all (BACKOFF_GIVE_UP)" in found[-1]
        assert len(server.page_requests) < 10


def test_a_server_that_goes_away_is_paused_for_and_then_left_alone():
    def last_answer(request):
        server.shutdown()
        server.socket.close()
        return Reply("<p>page", headers={"Connection": "close"})

    with serve(last_answer) as server:
        found = probe(*urls(server, 12), ROBOTSTXT_OBEY=False, BACKOFF_GIVE_UP=0.05)
    assert found[0] == 200
    assert "not at all (BACKOFF_GIVE_UP)" in found[-1]


def test_ctrl_c_ends_a_pause():
    with site(f"User-agent: *\nCrawl-delay: {AGES}") as server:
        with start_probe(server.url, CRAWL_DELAY_MAX=AGES) as running:
            server.wait_for(lambda requests: requests)
            running.signal(signal.SIGINT)
            assert running.wait().status == 0
        assert server.page_requests == []


def test_workers_share_the_crawl_delay(redis_url):
    options = {"REDIS_URL": redis_url, "spider": {"redis_namespace": "delay"}}
    with site("User-agent: *\nCrawl-delay: 0.5") as server:
        with (
            start_probe(urls(server, 5), **options) as one,
            start_probe(urls(server, 5), **options) as other,
        ):
            assert answers(one) == answers(other) == [200] * 5
        assert server.requests[-1].time - server.requests[0].time >= 9 * 0.5


def test_one_workers_pause_holds_for_the_others(redis_url):
    options = {"REDIS_URL": redis_url, "spider": {"redis_namespace": "pause"}, "RETRY_TIMES": 0}
    with site() as server, Redis.from_url(redis_url) as redis:
        server.answer("/0", busy(seconds=5))
        assert probe(server.url_of("/0"), **options) == [429]
        refused = server.requests[-1]
        assert probe(server.url_of("/1"), **options) == [200]
        assert server.requests[-1].time - refused.time >= 4.99
        assert redis.keys("pause:*") == []
