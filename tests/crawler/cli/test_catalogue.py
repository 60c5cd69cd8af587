"""`logicaldoc import` and `compare`."""

import pytest
from openpyxl import Workbook

from tests.support.asking import lines, run, sizes, workbook
from tests.support.harvesting import goods, night, product

KETTLE = {"sku": "007", "name": "Kühler Kessel", "price": "1234.50", "currency": "EUR"}


@pytest.fixture
def place(tmp_path):
    return str(tmp_path / "store.db")


@pytest.fixture
def bring(tmp_path):
    def bring(location, content, *words, name="ours.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return run(location, "import", tmp_path / name, "--site", "ours", *words)

    return bring


def fields(location):
    return [one["fields"] for one in lines(location, "export", "--site", "ours")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("sku,name,price,currency\n007,Kühler Kessel,1234.50,eur\n", []),
        ("Liste 2026\n\nArt.-Nr.;Bezeichnung;Preis\n\n007;Kühler Kessel;1.234,50 €\n;;\n", []),
        ("Réf.\tDésignation\tPrix (EUR)\n007\tKühler Kessel\t1\xa0234,50\nTotal\t\t9\n", []),
        ("货号,品名,价格\n,,EUR\nKettles,,\n007,Kühler Kessel,1234.50\n", ["--currency", "EUR"]),
        ("Code;Description;Price\n007;Kühler Kessel;€1,234.50\n".encode("utf-16"), []),
        (
            "x,y,z\n007,Kühler Kessel,EUR 1234.50",
            ["--column=sku=A", "--column=name=y", "--column=price=Z"],
        ),
    ],
)
def test_a_catalogue_as_people_save_it(place, bring, content, words):
    result = bring(place, content, *words)
    assert result.exit_code == 0, result.output
    assert "(column C), as in '1234.50'" in result.stdout
    assert fields(place) == [KETTLE]


def test_a_workbook_and_a_spiders_output(place, bring, tmp_path):
    book = Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Goods")
    for row in (["SKU", "EAN", "Name", "Price", "Shelf"], [7, 36000291452, "Mug", 1.234, "B2"]):
        sheet.append(row)
    sheet["A2"].number_format, sheet["D2"].number_format = "000", '0.000 "€"'
    sheet["C2"].hyperlink = "https://shop.example/mug"
    book.save(tmp_path / "a.xlsx")
    assert bring(place, (tmp_path / "a.xlsx").read_bytes(), name="a.xlsx").exit_code == 0
    [record] = lines(place, "export")
    mug = {"sku": "007", "gtin": "036000291452", "name": "Mug", "price": "1.234", "currency": "EUR"}
    assert record["fields"] == mug | {"url": "https://shop.example/mug"}
    assert record["attributes"] == [{"name": "Shelf", "value": "B2"}]
    bring(
        place, '{"title": ["Mug"], "price": 1.25, "sku": "007", "in_stock": true}', name="a.jsonl"
    )
    assert fields(place) == [
        {"name": "Mug", "price": "1.25", "sku": "007", "availability": "InStock"}
    ]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("name,price\nMug,1.250\n", "row 2: the price '1.250' may have three decimals"),
        ("name,price\nMug,3\n\nPot,#REF!\n", "row 4: the price '#REF!' is not a sum"),
        ("name,price\nMug,-3\n", "is not a sum"),
        ("name,price\nMug,Ł3\n", "--encoding"),
        ("name,price\nMug,3\nCup,4\nPot,12,50\n", "row 4 has more cells than the header"),
        ("name,ean\nMug,4.00638E+12\n", "has lost its digits"),
        ("name,cost,selling price\nMug,1,2\n", "may hold the price. Choose one"),
        ("sku,name,price\n1,Mug,1\n1,Mug,2\n", "row 3 has the same product as row 2"),
        ("a,b\n1,2\n", "no column is known to hold a name"),
        ("name,price\n", "has no products"),
    ],
)
def test_what_is_ambiguous_is_named_and_nothing_is_stored(place, bring, tmp_path, content, said):
    result = bring(place, content)
    assert result.exit_code == 2
    assert said in result.stderr
    assert not (tmp_path / "store.db").exists()


def test_other_prices_or_a_locale_settle_a_lone_mark(place, bring):
    bring(place, "name;price\nA;1.250\nB;3,50\n")
    assert sorted(one["price"] for one in fields(place)) == ["1250", "3.50"]
    bring(place, "name;price\nA;1.250\nB;4\n", "--locale", "en")
    assert sorted(one["price"] for one in fields(place)) == ["1.250", "4"]


def test_a_second_import_updates_the_first(store, location, bring):
    bring(location, "sku,name,price\n1,Mug,3.00\n2,Pot,4.00\n3,Pan,5.00\n")
    ids = {one["fields"]["sku"]: one["_id"] for one in lines(location, "export")}
    again = bring(
        location, "sku,name,price\n4,Lid,1.00\n2,Stockpot,9.00\n1,Mug,3.00\n", name="b.csv"
    )
    assert again.stdout.endswith("3 products as ours (1 new, 1 changed, 1 gone).\n")
    now = {one["fields"]["sku"]: one["_id"] for one in lines(location, "export")}
    assert (now.keys(), now["1"], now["2"]) == ({"1", "2", "4"}, ids["1"], ids["2"])
    night(store, {"all": goods(1)})
    assert "is harvested" in bring(location, "name\nMug\n", "--site", "shop").stderr


def test_compare_ranks_on_one_footing_and_keeps_verdicts(store, location, bring, tmp_path):
    bring(location, "sku,name,price\nK,Acme Kettle 1.5 l,£20.00\nT,Acme Tee size L,£19\nX,Lid,£1\n")
    kettle = product("k", name="Acme kettle, 1500 ml", price="25.00")
    tee = product("t", name="Acme Tee", price="18.00", variants=sizes(S="18.00", L="21.00"))
    others = [product("b", name="Acme Kettle 1.7 l"), product("c", name="Pot cover"), tee]
    night(store, {"all": [kettle, *others]}, site="a")
    kettle["fields"]["price"] = "18.00"
    night(store, {"all": [kettle, *others]}, site="a")
    night(store, {"all": [product("k", name="Acme Kettle 1.5l", currency="EUR")]}, site="b")

    def compared():
        return {row["sku"]: row for row in lines(location, "compare", "--site", "ours")}

    rows = compared()
    cheap, foreign = rows["K"]["offers"]
    assert (rows["K"]["lowest"], rows["K"]["rank"], cheap["previous_price"]) == (
        "18.00",
        2,
        "25.00",
    )
    assert (foreign["site"], foreign["note"]) == ("b", "in EUR, not GBP")
    assert [(one["variant"], one["price"]) for one in rows["T"]["offers"]] == [("L", "21.00")]
    assert (rows["T"]["rank"], rows["X"]["rank"], rows["X"]["offers"]) == (1, None, [])
    assert "2 of 2" in run(location, "compare", "--site", "ours", "--format", "table").stdout
    run(location, "compare", "--site", "ours", "-o", tmp_path / "c.xlsx")
    offers = workbook(tmp_path / "c.xlsx")["comparison"]
    assert [row["offer_price"] for row in offers] == [18, 10, 21, None]

    [cover] = [one for one in lines(location, "export") if one["fields"]["sku"] == "C"]
    assert run(location, "compare", "--reject", rows["K"]["_id"], cheap["_id"]).exit_code == 0
    assert run(location, "compare", "--confirm", cover["_id"], rows["X"]["_id"]).exit_code == 0
    rows = compared()
    assert (rows["K"]["offers"], rows["K"]["rank"]) == ([foreign], None)
    assert rows["K"]["note"] == "b is not ranked: in EUR, not GBP"
    assert [one["reason"] for one in rows["X"]["offers"]] == ["confirmed by you"]
    run(location, "compare", "--undo", cheap["_id"], rows["K"]["_id"])
    assert compared()["K"]["rank"] == 2
    assert run(location, "compare", "--confirm", "nope", cheap["_id"]).exit_code == 2


def test_compare_shows_where_another_spider_disagrees(store, location, bring):
    night(store, {"all": [product("mug"), product("pot"), product("pan")]})
    shop = "https://shop.example/p"
    rows = [f"Mug,10,{shop}/mug", f"Add to cart,12.50,{shop}/pot", f"Lid,1,{shop}/lid"]
    bring(location, "\n".join(["title,price,link", *rows]))
    found = lines(location, "compare", "--site", "ours", "--differences")
    assert [(one["name"], one["term"], one["ours"], one["theirs"]) for one in found] == [
        ("Add to cart", "name", "Add to cart", "Pot"),
        ("Add to cart", "price", "12.50", "10.00"),
        ("Lid", "record", "listed", None),
        ("Pan", "record", None, "listed"),
    ]
