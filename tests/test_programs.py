"""`logicaldoc.harvest` and `logicaldoc.Addon`. The manual's examples cover the other functions."""

import asyncio
import json

import pytest

import logicaldoc
from tests.support.commands import FAST_AND_LOCAL, TOOLS, Running, fast_and_local
from tests.support.server import serve

PAGE = "<h1>Kettle Pro</h1><p>Price: £{}</p><button>Add to basket</button>"
PROJECT = """
import json
import scrapy

SPIDER_MODULES = ["mine"]
ADDONS = {"logicaldoc.Addon": 0} if %s else {}
ITEM_PIPELINES = {"mine.Stamp": 300}

class Stamp:
    def process_item(self, item):
        return {**item, "stamped": True}

class Mine(scrapy.Spider):
    name = "mine"

    async def start(self):
        settings = self.settings.copy_to_dict()
        yield {"settings": {name: str(value) for name, value in settings.items()}}
"""


@pytest.fixture
def shop():
    """The address of a shop of one page, and its pages."""
    pages = {"/": PAGE.format("55.00")}
    with serve(pages) as server:
        yield server.url.rstrip("/") + "/", pages


def test_it_harvests_again_and_inside_an_event_loop(shop, location):
    url, pages = shop

    async def in_a_notebook():
        return logicaldoc.harvest(url, store=location, settings=FAST_AND_LOCAL, site="shop")

    first = asyncio.run(in_a_notebook())
    pages["/"] = PAGE.format("44.00")
    second = logicaldoc.harvest(url, store=location, settings=FAST_AND_LOCAL, site="shop")
    assert (first.outcome, first.counts["new"], second.counts["changed"]) == ("complete", 1, 1)
    [move] = logicaldoc.prices(store=location, harvest=second.harvests[0])
    assert (move.old_price, move.price, move.percent) == (55, 44, -20)


def test_a_bad_argument_is_an_error_and_a_missing_page_an_outcome(shop, tmp_path):
    store = tmp_path / "store.db"
    with pytest.raises(logicaldoc.UsageError, match="did you mean 'max_pages'"):
        logicaldoc.harvest(shop[0], store=store, maxpages=1)
    with pytest.raises(logicaldoc.StoreError, match="There is no store"):
        logicaldoc.records(store)
    run = logicaldoc.harvest(shop[0] + "none", store=store, settings=FAST_AND_LOCAL)
    assert (run.outcome, run.status, "404" in run.message) == ("failed", 1, True)


def test_the_addon_gives_the_spider_and_leaves_the_others(shop, tmp_path):
    def crawl(with_addon, *words):
        (tmp_path / "mine.py").write_text(PROJECT % with_addon)
        (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = mine\n")
        command = [TOOLS / "scrapy", "crawl", *words, "-O", "out.jsonl"]
        with Running(command, cwd=tmp_path) as running:
            result = running.wait()
        assert result.status == 0, result.stderr
        return json.loads((tmp_path / "out.jsonl").read_text()), result.stderr

    before, after = (crawl(with_addon, "mine")[0]["settings"] for with_addon in (False, True))
    differing = {name for name in before | after if before.get(name) != after.get(name)}
    assert differing == {"ADDONS", "SPIDER_MODULES"}
    record, log = crawl(True, "logicaldoc", "-a", f"start={shop[0]}", *fast_and_local())
    assert (record["fields"]["price"], record["stamped"]) == ("55.00", True)
    assert "is complete: 1 page" in log
    assert len(list(logicaldoc.records(tmp_path / "logicaldoc.db"))) == 1
