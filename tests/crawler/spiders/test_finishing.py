"""The steps after the walk are shared by workers, and go on from where a kill stopped them."""

from collections import Counter

from crawler.store.layout import GATHERED
from tests.support.dying import dying_in
from tests.support.server import serve
from tests.support.trials import Place, timeless
from tests.support.witness import sightings, witnessed

ROWS = 450
TABLE = "".join(f"<tr><td>Steel bar {n}<td>SB-{n}<td>{n % 90 + 5}.50" for n in range(ROWS))
PRICE_LIST = {"/": f"<h1>Prices</h1><table><tr><th>Product<th>SKU<th>Price (EUR){TABLE}</table>"}


def test_a_resumed_harvest_reads_only_the_batches_that_it_lacks(location, tmp_path):
    place, log = Place.like(location, tmp_path), tmp_path / "log"
    dying = dying_in("crawler.store.gathered:Gathered.put", call=3)
    with serve(PRICE_LIST) as server:
        assert place.crawl(server.url, settings=witnessed(log) | dying).status == -9
        resumed = place.crawl(server.url, settings=witnessed(log))
    assert (resumed.status, len(resumed.records)) == (0, ROWS)
    assert list(Counter(process for process, _ in sightings(log)).values()) == [300, ROWS - 200]
    with place.open() as store:
        assert store._backend.count(GATHERED, {}) == 0


def test_workers_share_a_slow_pipeline_and_make_up_for_a_dead_one(tmp_path, mongo_uri, redis_url):
    alone, place = Place(tmp_path), Place(tmp_path, mongo_uri)
    log, token = tmp_path / "log", tmp_path / "death"
    token.touch()
    dying = dying_in("crawler.store.gathered:Gathered.put", call=2, token=token)
    with serve(PRICE_LIST) as server:
        alone.crawl(server.url)
        with place.workers(server.url, 3, redis_url, witnessed(log, 0.06) | dying) as workers:
            results = [worker.wait() for worker in workers]
    assert sorted(result.status for result in results) == [-9, 0, 0]
    assert timeless(one for result in results for one in result.records) == alone.records()
    assert place.harvests()[0].doubts == alone.harvests()[0].doubts
    assert len({process for process, _ in sightings(log)}) == 3
    assert len(sightings(log)) < 2 * ROWS
