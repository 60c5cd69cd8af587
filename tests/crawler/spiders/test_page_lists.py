"""`-a urls=FILE`."""

import csv
import json
import signal
import threading
import time
from contextlib import ExitStack
from decimal import Decimal

import pytest
from openpyxl import Workbook

from crawler.errors import UsageError
from crawler.schedule.sites import read_plan
from crawler.schedule.standing import standing_of
from crawler.spiders.arguments import read_arguments
from crawler.store import open_store
from crawler.store.models import now
from extraction.limits import Limits
from tests.support.commands import crawl, fast_and_local, logicaldoc, start_crawl
from tests.support.crawling import run_spider
from tests.support.server import Reply, redirect, serve
from tests.support.services import free_port
from tests.support.shop import CATEGORIES, Shop, expected, found

A, B = "https://shop.example/p/kettle?size=1,5", "https://www.other.example/töpfe/1"
TWO_ROWS = {A: {"Article": "0042"}, "https://www.other.example/t%C3%B6pfe/1": {"Article": "K-7"}}


def read(path):
    listed = read_arguments({"urls": str(path)}, Limits()).page_list
    pages = {url: page.cells for pages in listed.servers.values() for url, page in pages.items()}
    return pages, listed.bad_rows


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f'Article,Link\n0042,"{A}"\nK-7,{B}\n', "utf-8"),
        (f"Competitors, May\r\n\r\nArticle;Link\r\n0042;{A}\r\n;\r\nK-7; {B} \r\n", "utf-8-sig"),
        (f"Link\tArticle\n{A[8:]}\t0042\n{B[8:]}\tK-7", "utf-16"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "pages.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "pages.csv") == (TWO_ROWS, [])


def test_a_workbook_whose_cells_are_hyperlinks(tmp_path):
    book = Workbook()
    book.active.append(["What we watch"])
    book.active.append(["Article", "Shop"])
    for number, (article, link) in enumerate((("0042", A), ("K-7", B)), 3):
        book.active.cell(number, 1, article).hyperlink = link
    book.active.cell(3, 2, "shop.example")
    book.create_sheet("Notes").append(["Ask Ann first"])
    book.save(tmp_path / "pages.xlsx")
    pages, bad_rows = read(tmp_path / "pages.xlsx")
    assert pages.pop(A) == {"Article": "0042", "Shop": "shop.example"}
    assert (list(pages.values()), bad_rows) == ([{"Article": "K-7"}], [])


def test_bad_rows_are_numbered_and_rows_of_one_page_keep_all_their_cells(tmp_path):
    rows = ["No;Link", "1;htp://shop.example/a", f"2;{A}", "3;", "4;sold out", f"5;{A}#top"]
    (tmp_path / "pages.csv").write_text("\n".join(rows))
    pages, bad_rows = read(tmp_path / "pages.csv")
    assert pages == {A: {"No": "2 | 5"}}
    assert [sentence.split("row ")[1][0] for sentence in bad_rows] == ["2", "4", "5"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f"Ours;Theirs\n{A};{B}\n", "two columns, A and B"), ("No;Price\n1;19.99\n", "no column")],
)
def test_a_file_without_one_column_of_links_is_refused(tmp_path, text, cause):
    (tmp_path / "pages.csv").write_text(text, "utf-8")
    with pytest.raises(UsageError, match=cause):
        read(tmp_path / "pages.csv")


def test_pages_of_several_hosts_are_watched_and_a_dead_one_holds_none_back(tmp_path):
    shop, other = Shop(12, per_page=2), Shop(12, seed=1, per_page=2)
    watched = next(one for one in shop.products if one.has_specification_page)
    with serve(shop) as server, serve(other) as second:
        links = [
            f"http://127.0.0.1:{free_port()}/p/1",
            server.url_of(watched.path),
            second.url_of(CATEGORIES["Kettles"].path).replace("127.0.0.1", "localhost"),
            server.url_of("/no-such-page"),
            "see the catalogue",
        ]
        rows = "".join(f"A-{number};{link}\n" for number, link in enumerate(links))
        (tmp_path / "pages.csv").write_text(f"Our no.;Link\n{rows}")
        words = ("--urls", "pages.csv", "-O", "out.csv", "-s", "RETRY_TIMES=0", *fast_and_local())
        result = logicaldoc("crawl", *words, cwd=tmp_path)
    assert result.status == 3
    assert "row 5: the server answered 404" in result.stderr
    assert "row 6: 'see the catalogue' is no web address" in result.stderr
    asked = {request.target for request in server.page_requests}
    assert asked == {watched.path, watched.specification_path, "/no-such-page"}
    listing = {
        target for target in other.targets("Kettles") if CATEGORIES["Kettles"].path in target
    }
    assert {request.target for request in second.page_requests} == listing
    kettles = [("localhost", one.name, "A-2") for one in other.listed_in("Kettles")]
    logicaldoc("export", "-o", "export.csv", cwd=tmp_path)
    for name in ("out.csv", "export.csv"):
        with (tmp_path / name).open(newline="", encoding="utf-8-sig") as file:
            shown = [(row["site"], row["name"], row["row.Our no."]) for row in csv.DictReader(file)]
        assert sorted(shown) == sorted([("127.0.0.1", watched.name, "A-1"), *kettles])


def test_a_withdrawn_page_is_gone_and_a_row_taken_out_is_no_news_from_the_shop(tmp_path):
    shop, opened = Shop(8, trade=False), []
    withdrawn, dropped, dearer, moved, homed, *_ = shop.products
    listed, feed = tmp_path / "pages.txt", tmp_path / "feed.jsonl"

    class Marking:
        def open_spider(self):
            opened.append(self)

        def process_item(self, item):
            return item | {"fields": item["fields"] | {"remark": "watched"}}

    settings = {
        "ITEM_PIPELINES": {Marking: 10},
        "FEEDS": {str(feed): {"format": "jsonl", "overwrite": True}},
    }
    with serve(shop) as server:
        listed.write_text("\n".join(server.url_of(one.path) for one in shop.products))
        assert run_spider(tmp_path / "db", settings, urls=str(listed)).ending.status == 0
        first = [json.loads(line) for line in feed.read_text().splitlines()]
        assert (found(first), len(opened)) == (expected(shop), 1)
        assert {record["fields"]["remark"] for record in first} == {"watched"}
        listed.write_text(listed.read_text().replace(server.url_of(dropped.path), ""))
        shop.remove(withdrawn)
        shop.change(dearer, price=Decimal("99.99"))
        server.answer(moved.path, redirect(shop.change(moved, slug="moved").path))
        server.answer(homed.path, Reply(status=302, headers={"Location": "/"}))
        server.requests.clear()
        run_spider(tmp_path / "db", settings, urls=str(listed))
    assert not {dropped.path, "/"} & set(server.targets)
    names = {record["_id"]: record["fields"]["name"] for record in first}
    with open_store(tmp_path / "db") as store:
        last = next(store.harvests.find())
        news = [one for one in store.changes.find(cause="site") if one["harvest"] == last.id]
    assert {names[one["_id"]]: one["change"] for one in news} == {
        withdrawn.name: "gone",
        dearer.name: "changed",
        moved.name: "changed",
    }


def test_a_sites_file_names_a_list_beside_it_and_a_host_taken_out_leaves_the_store(tmp_path):
    shop = Shop(2, trade=False)
    (tmp_path / "sites.toml").write_text(
        'store = "db"\n[settings]\nAUTOTHROTTLE_ENABLED = 0\nDOWNLOAD_DELAY = 0\n'
        '[sites.rivals]\nurls = "pages.txt"\nevery = "24h"\n'
    )
    with serve(shop) as server:
        kept, dropped = (server.url_of(product.path) for product in shop.products)
        (tmp_path / "pages.txt").write_text(f"{kept}\n{dropped.replace('127.0.0.1', 'localhost')}")
        assert logicaldoc("run", tmp_path / "sites.toml").status == 0
        (site,) = read_plan(tmp_path / "sites.toml").sites
        assert standing_of(site, now()).state == "waiting"
        (tmp_path / "pages.txt").write_text(kept)
        ending = run_spider(tmp_path / "db", urls=str(tmp_path / "pages.txt")).ending
        assert ending.status == 0, str(ending)
    with open_store(tmp_path / "db") as store:
        assert [store.records.count(name) for name in ("127.0.0.1", "localhost")] == [1, 0]
        assert [one["cause"] for one in store.changes.find() if one["change"] == "gone"] == [
            "reading"
        ]


def test_ctrl_c_stops_every_host_and_the_same_command_goes_on(tmp_path):
    shop, opened = Shop(3, trade=False), threading.Event()

    def held(request):
        return shop(request) if request.path == "/robots.txt" or opened.wait(120) else None

    with ExitStack() as stack:
        servers = [stack.enter_context(serve(held)) for _ in shop.products]
        links = (
            one.url_of(product.path) for one, product in zip(servers, shop.products, strict=True)
        )
        (tmp_path / "pages.txt").write_text("\n".join(links))
        with start_crawl(None, tmp_path, urls=tmp_path / "pages.txt") as running:
            for server in servers:
                server.wait_for(lambda requests: len(requests) > 1)
            running.signal(signal.SIGINT)
            time.sleep(1)
            opened.set()
            stopped = running.wait()
        assert (stopped.status, stopped.feed.exists()) == (3, False)
        assert "Traceback" not in stopped.stderr
        resumed = crawl(None, tmp_path, urls=tmp_path / "pages.txt")
    assert (resumed.status, found(resumed.records)) == (0, expected(shop))


def test_a_cookie_is_not_sent_to_all_the_hosts_of_a_list(tmp_path):
    settings = {"DEFAULT_REQUEST_HEADERS": {"Cookie": "session=1", "Accept-Language": "de"}}
    with serve({}) as ours, serve({}) as rival:
        (tmp_path / "pages.txt").write_text(f"{ours.url}a\n{rival.url}b\n")
        with pytest.raises(UsageError, match="each would get your Cookie from"):
            run_spider(tmp_path / "db", settings, urls=tmp_path / "pages.txt")
    assert ours.requests == rival.requests == []


def test_a_token_in_the_rows_reaches_its_site_and_no_store(tmp_path):
    shop, token = Shop(2, trade=False), "access_token=0123456789abcdefghij"
    with serve(shop) as server:
        targets = [f"{product.path}?{token}" for product in shop.products]
        (tmp_path / "pages.txt").write_text("\n".join(map(server.url_of, targets)))
        run_spider(tmp_path / "db", urls=str(tmp_path / "pages.txt"))
    assert set(targets) <= set(server.targets)
    with open_store(tmp_path / "db") as store:
        (harvest,) = store.harvests.find()
        records = list(store.records.of_harvest(harvest))
        assert found(records) == expected(shop)
        assert token not in str([harvest, records, *store.pages.scan(harvest)])
