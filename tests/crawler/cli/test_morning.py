"""`status`, `prices`, `changes` and `morning`, after a few nights."""

from datetime import datetime, timedelta

from crawler.answers import status
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import fail
from crawler.store import open_store
from crawler.store.appointments import Appointment
from crawler.store.models import now
from extraction.doubts import Doubt
from tests.support.asking import lines, run, sizes, workbook
from tests.support.harvesting import LOST, Walk, begin, goods, night, product


def two_nights(store):
    tee = product("tee", variants=sizes(S="18.00", L="20.00"))
    mug = product("mug", availability="InStock")
    night(store, {"all": [tee, mug, product("pot"), product("old"), *goods(6)]})
    tee = product("tee", variants=sizes(L="24.00", S="18.00"))
    mug = product("mug", price="9.90", availability="OutOfStock")
    pot = product("pot", price="12.00", currency="EUR")
    shop = {"all": [tee, mug, pot, product("fresh"), *goods(6)]}
    night(store, shop, broken={"/p/old": "dead"})
    return shop


def test_prices_are_of_products_and_variants_and_a_second_run_hides_none(store, location):
    night(store, two_nights(store))
    tee, mug = lines(location, "prices")
    assert (mug["sku"], mug["old_price"], mug["price"], mug["percent"]) == (
        "MUG",
        "10.00",
        "9.90",
        -1,
    )
    assert (tee["name"], tee["variant"], tee["currency"], tee["percent"]) == ("Tee", "L", "GBP", 20)
    assert tee["_id"] in [one["_id"] for one in lines(location, "export", "--variants")]
    assert lines(location, "prices", "--min-percent", 5) == [tee]
    assert lines(location, "prices", "--since", "1h") == [tee, mug]
    assert "+20.0%" in run(location, "prices", "--format", "table").stdout
    assert ",L,,20.00,24.00,GBP,20.0," in run(location, "prices", "--format", "csv").stdout
    shown = run(location, "changes", "--format", "table").stdout
    assert "shop" in shown
    assert "L price: 20.00 → 24.00" in shown


def test_a_correction_is_no_price_move(store, location):
    harvest = night(store, {"all": goods(1)})
    [change] = store.changes.find(harvest=harvest.id)
    correction = {"change": "changed", "cause": "reading", "record": change["_id"]}
    values = {"before": {"price": "10.00"}, "after": {"price": "12.00"}}
    store.changes.append(
        [{n: change[n] for n in ("site", "schema", "harvest")} | correction | values]
    )
    assert [one["cause"] for one in lines(location, "changes")] == ["site", "reading"]
    assert lines(location, "prices") == []


def test_each_job_of_a_site_has_its_changes(store, location):
    shop = {"kitchen": [product("pot")], "garden": [product("spade")]}
    for only in shop:
        night(store, shop, only=only)
    assert [one["title"] for one in lines(location, "changes")] == ["Pot", "Spade"]


def test_the_workbook_has_the_whole_night(store, location, tmp_path):
    shop = two_nights(store)
    shop["all"][-1] = product("item-5", price="11.00")
    night(store, shop)
    for command, form in (("prices", "table"), ("prices", "jsonl"), ("changes", "jsonl")):
        assert "--since 24h" in run(location, command, "--format", form).stderr
    assert run(location, "morning", "-o", tmp_path / "m.xlsx").exit_code == 0
    sheets = workbook(tmp_path / "m.xlsx")
    assert {title: [row.get("name") for row in rows] for title, rows in sheets.items()} == {
        "status": [None],
        "price moves": ["Tee", "Mug", "Item-5"],
        "stock moves": ["Mug"],
        "new products": ["Fresh"],
        "gone products": ["Old"],
    }
    move = sheets["price moves"][0]
    assert (move["old_price"], move["price"], type(move["at"])) == (20, 24, datetime)


def test_status_puts_trouble_first_and_says_what_it_is(store, location):
    night(store, {"all": [*goods(2), product("odd", price=None)]}, site="fine")
    night(store, {"all": goods(2), "gifts": LOST}, site="lossy")
    for count in (8, 1):
        night(store, {"all": goods(count, price=f"{1000 // count}.00")}, site="held")
    fail(store, begin(store, Walk({}), "down"), "The start page answered 503.", Policy())
    doubted = night(store, {"all": goods(1)}, site="doubted")
    doubted.doubts = [Doubt(kind="x", message="Odd.", count=1, examples=[], advice="Look.")]
    doubted.counts["stale"] = 1
    store.harvests.save(doubted)
    with open_store(location) as other:
        begin(other, Walk({}), "killed")
    rows = {row["site"]: row for row in lines(location, "status")}
    assert [
        (site, [one.split(":")[0] for one in row["attention"]][:1]) for site, row in rows.items()
    ] == [
        ("down", ["failed"]),
        ("killed", ["failed"]),
        ("held", ["held"]),
        ("lossy", ["partial"]),
        ("doubted", ["stale"]),
        ("fine", []),
    ]
    assert rows["down"]["attention"] == ["failed: The start page answered 503."]
    assert rows["doubted"]["attention"][1] == "doubt: Odd. Look."
    assert [rows["fine"][name] for name in ("outcome", "records", "priced")] == ["complete", 3, 2]


def test_a_site_is_overdue_by_its_sites_file_or_else_by_its_rhythm(store, location, monkeypatch):
    for days in (2, 1, 0):
        harvest = night(store, {"all": goods(1)}, site="daily")
        harvest.started -= timedelta(days=days)
        store.harvests.save(harvest)
    planned = night(store, {"all": goods(1)}, site="planned")
    due = now() + timedelta(hours=6)
    store.appointments.put(
        Appointment(file="f", name="n", site="planned", key=planned.job.key, due=due, at=now())
    )

    def overdue(hours):
        monkeypatch.setattr(status, "now", lambda: now() + timedelta(hours=hours))
        return [row["site"] for row in lines(location, "status") if "overdue" in str(row)]

    assert (overdue(7), overdue(9), overdue(49)) == ([], ["planned"], ["daily", "planned"])


def test_forget_asks_and_removes_one_site_alone(store, location):
    night(store, {"all": goods(1)}, site="kept")
    night(store, {"all": goods(2)})
    last = lines(location, "changes")[-1]["seq"]
    assert run(location, "forget", "--site", "shop", input="n\n").exit_code == 1
    assert run(location, "forget", "--site", "shop").exit_code == 1
    with open_store(location) as other:
        begin(other, Walk({}))
        assert "is being harvested" in run(location, "forget", "--site", "shop", "-y").stderr
    assert len(lines(location, "export")) == 3
    assert run(location, "forget", "--site", "shop", input="y\n").exit_code == 0
    for command in (["export"], ["status"], ["harvests"], ["changes", "--after", "0"]):
        assert [row["site"] for row in lines(location, *command)] == ["kept"]
    night(store, {"all": goods(1)})
    assert [one["change"] for one in lines(location, "changes", "--after", last)] == ["new"]
