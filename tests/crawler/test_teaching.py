"""One correction mends a template, now and in later harvests."""

import pytest

from crawler.store import open_store
from tests.support.commands import logicaldoc
from tests.support.crawling import run_spider
from tests.support.server import serve
from tests.support.templated import BUTTON, NAMES, page, price_of, shop

SHOWN = {name: f"{price_of(name)}.00" for name in NAMES}
TRADE = {name: f"{price_of(name) - 4}.00" for name in NAMES}


def offer(name, box="div class=trade"):
    return (
        f"<p class=price><b>£{SHOWN[name]}</b></p>{BUTTON}<p>Code: K{price_of(name)}0</p>"
        f"<{box}>Members pay <i>£{TRADE[name]}</i></{box.split()[0]}>"
    )


class Harvested:
    def __init__(self, server, folder):
        self.server, self.folder, self.store = server, folder, folder / "store.db"

    def night(self, **arguments):
        return run_spider(self.store, start=self.server.url, **arguments)

    def records(self):
        with open_store(self.store) as store:
            [site] = store.harvests.sites()
            return {one["fields"]["name"]: one for one in store.records.of_site(site)}

    def values(self, term):
        return {name: one["fields"].get(term) for name, one in self.records().items()}

    def last(self):
        with open_store(self.store) as store:
            return next(store.harvests.find())

    def teach(self, *words):
        return logicaldoc("teach", *words, "--store", self.store)

    @property
    def first(self):
        return self.records()[NAMES[0]]["_id"]

    def overriding(self, key, selector=".trade i"):
        path = self.folder / "mine.toml"
        path.write_text(f'extends = "product"\n[overrides."{key}"]\nprice.css = "{selector}"\n')
        return str(path)


@pytest.fixture
def site(tmp_path):
    with serve(shop(offer)) as server:
        harvested = Harvested(server, tmp_path)
        harvested.night()
        yield harvested


def test_a_lesson_mends_the_template_lasts_and_can_be_undone(site):
    ids = {one["_id"] for one in site.records().values()}
    tried = site.teach(site.first, "price=16", "--dry-run")
    assert {(one["term"], one["new"]) for one in tried.lines} == {
        ("price", x) for x in TRADE.values()
    }
    assert site.values("price") == SHOWN

    assert "8 records changed" in site.teach(site.first, "price=16").output
    assert site.values("price") == TRADE
    assert site.records()[NAMES[1]]["evidence"]["price"]["method"] == "taught"
    site.night()
    assert (site.values("price"), site.last().doubts) == (TRADE, [])
    assert {one["_id"] for one in site.records().values()} == ids
    assert logicaldoc("prices", "--since", "7d", "--store", site.store).lines == []

    [lesson] = site.teach("--list").lines
    assert lesson["said"] == "price=16"
    assert site.teach("--forget", lesson["lesson"]).status == 0
    assert site.values("price") == SHOWN


def test_a_value_that_is_not_on_the_page_gets_the_nearest_ones(site):
    result = site.teach(site.first, "price=17")
    assert result.status == 2
    assert "The nearest are '16.00', '20.00'" in result.output


def test_a_term_may_be_taught_to_have_no_value(site):
    assert all(site.values("sku").values())
    assert site.teach(site.first, "sku=").status == 0
    assert set(site.values("sku").values()) == {None}


def test_a_thing_and_its_like_may_be_taught_to_be_no_records(site):
    site.server.pages = shop(
        offer, notes=f"<p><b>£4.95</b></p>{BUTTON}<p>In stock</p><p>SKU: D1</p>"
    )
    site.night()
    assert "1 removed" in site.teach(site.records()["Notes"]["_id"], "--not-a-record").output
    site.night()
    assert site.values("price") == SHOWN


def test_after_a_redesign_the_stored_values_find_the_new_slot(site):
    site.teach(site.first, "price=16")
    site.server.pages = shop(lambda name: offer(name, "section class=club"))
    for _ in range(2):
        site.night()
        assert (site.last().state, site.values("price")) == ("published", TRADE)


def test_a_lesson_that_finds_nothing_holds_the_harvest(site):
    site.teach(site.first, "price=16")
    site.server.pages = shop()
    site.night()
    assert (site.last().state, site.values("price")) == ("held", TRADE)
    assert "lesson" in [doubt.kind for doubt in site.last().doubts]


def test_an_override_keeps_the_ids_and_what_it_overruled_does_not_come_back(site):
    before = {name: one["_id"] for name, one in site.records().items()}
    schema = site.overriding("127.0.0.1")
    site.night(schema=schema)
    assert {name: one["_id"] for name, one in site.records().items()} == before
    assert site.values("price") == TRADE
    site.server.pages = shop()
    site.night(schema=schema)
    assert (site.last().state, site.values("price")) == ("held", TRADE)


def test_an_override_may_be_keyed_by_the_site_s_name_and_must_fit_some_site(tmp_path):
    with serve(shop(offer)) as server:
        site = Harvested(server, tmp_path)
        stray = site.night(schema=site.overriding("elsewhere.example"), site="kitchen")
        assert stray.ending.status == 2
        assert "fit no site" in str(stray.failure)
        site.night(schema=site.overriding("kitchen"), site="kitchen")
        assert site.values("price") == TRADE


def test_a_lesson_overrules_even_a_stroke(site):
    site.server.pages = shop(lambda name: f"<p><s>£{price_of(name) + 9}.00</s></p>{offer(name)}")
    site.night()
    assert site.teach(site.first, "price=29").status == 0
    assert site.values("price") == {name: f"{price_of(name) + 9}.00" for name in NAMES}


def test_a_taught_price_does_not_part_a_product_from_its_row_in_a_price_list(site):
    rows = "".join(f"<tr><td>K{price_of(name)}0<td>{name}<td>£{SHOWN[name]}" for name in NAMES)
    site.server.pages = shop(offer, notes=f"<table><tr><th>SKU<th>Product<th>Price{rows}</table>")
    site.night()
    site.teach(site.first, "price=16")
    assert site.last().counts["records"] == len(NAMES)
    assert site.values("price") == TRADE


def test_a_page_that_gave_no_record_is_taught_to_with_its_like(site):
    def workshop(name):
        return page(name, "<dl class=facts><dt>Tutor<dd>Ann</dl><ol><li>Bring an apron</ol>", "day")

    links = '<p>Join us for <a href="/throwing">throwing</a> or <a href="/glazing">glazing</a>.</p>'
    days = {"/throwing": workshop("Throwing Day"), "/glazing": workshop("Glazing Day")}
    site.server.pages = shop(offer, notes=links) | days
    site.night()
    assert site.records().keys() == set(NAMES)

    assert "2 records changed" in site.teach("--a-record", site.server.url + "throwing").output
    site.night()
    assert site.records().keys() == {*NAMES, "Throwing Day", "Glazing Day"}
    unread = site.teach("--a-record", site.server.url + "firing")
    assert (unread.status, "No harvest has read the page" in unread.output) == (2, True)
