"""Real processes, which are really killed and stopped."""

import asyncio
import time
from contextlib import closing
from dataclasses import replace

import psutil

from crawler.analysis.analyser import Analyser
from crawler.analysis.model import Analysis, AnalysisConfig, PageSource, Unreadable
from crawler.analysis.pool import LARGEST_PAGE_HERE, AnalysisPool
from extraction.limits import Limits
from extraction.summary import decode
from extraction.values.context import Options
from tests.support.commands import start_crawl
from tests.support.server import Reply, serve

CONFIG = AnalysisConfig.load(["product"], Options(), Limits(), "never")
SHEETS = {
    "http://shop.example/site.css": b'@import "more.css";',
    "http://shop.example/more.css": b".old{display:none}",
}


class Running(bytes):
    """A body that runs a statement in the process that unpickles it."""

    def __reduce__(self):
        return exec, (self.decode(),)


def page(name):
    html = (
        f'<link rel="stylesheet" href="/site.css"><h1>{name}</h1><p class="old">£1.00</p>'
        "<p>£2.00</p><button>Add to basket</button>"
    )
    return PageSource(f"http://shop.example/{name}", html.encode(), "utf-8")


def analyse_all(sources, *, isolated, timeout=120):
    async def sheet_at(url):
        return SHEETS[url]

    async def run():
        with closing(AnalysisPool(CONFIG, 1, timeout)) as pool:
            if isolated:
                pool.isolate()
            return await asyncio.gather(*(pool.analyse(one, sheet_at) for one in sources))

    return asyncio.run(run())


def test_another_process_gives_what_this_one_does():
    (here,) = analyse_all([page("Mug")], isolated=False)
    assert analyse_all([page("Mug")], isolated=True) == [here]
    assert here.sheets == list(SHEETS)
    assert decode(here.summary).readings["product"].records[0].fields["price"] == "2.00"


def test_a_page_that_crashes_its_process_costs_that_page_alone():
    crash = PageSource("http://shop.example/", Running(b"import os; os.kill(os.getpid(), 9)"), None)
    before, crashed, after = analyse_all([page("Mug"), crash, page("Jug")], isolated=True)
    assert crashed == Unreadable("it crashed the process that analysed it")
    assert [decode(one.summary).title for one in (before, after)] == ["Mug", "Jug"]


def test_a_page_that_hangs_its_process_costs_that_page_alone():
    hang = PageSource("http://shop.example/", Running(b"import time; time.sleep(600)"), None)
    hung, after = analyse_all([hang, page("Jug")], isolated=True, timeout=5)
    assert "ANALYSIS_TIMEOUT" in hung.cause
    assert isinstance(after, Analysis)


def test_a_small_page_that_hangs_this_process_is_handed_to_another(monkeypatch):
    def spin(*_):
        while True:
            pass

    monkeypatch.setattr("crawler.analysis.analyser.summarise", spin)
    monkeypatch.setattr("crawler.analysis.pool.LONGEST_SECONDS_HERE", 0.1)
    (answer,) = analyse_all([page("Mug")], isolated=False)
    assert decode(answer.summary).title == "Mug"


def test_a_fault_of_ours_is_named_with_its_trace():
    broken = replace(CONFIG, schemas=(None,))
    answer = Analyser(broken).analyse(PageSource("http://shop.example/", b"<h1>Mug</h1>", None))
    assert answer.cause.startswith("a fault in logicaldoc (AttributeError")
    assert "Traceback" in answer.trace


def test_no_process_outlives_a_killed_harvest(tmp_path):
    large = f'<h1>Notes</h1><a href="/a">On apples</a><!--{" " * LARGEST_PAGE_HERE}-->'
    pages = {"/": large, "/a": Reply(delay=120)}
    with serve(pages) as server, start_crawl(server.url, tmp_path) as running:
        server.wait_for(lambda _: "/a" in server.targets)
        (child,) = psutil.Process(running.process.pid).children()
        running.process.kill()
    assert any(_has_ended(child) or time.sleep(0.1) for _ in range(600))


def _has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
