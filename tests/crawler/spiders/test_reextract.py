"""Several schemas, and new records from stored pages."""

from collections import Counter

from tests.support.commands import crawl, fast_and_local, logicaldoc
from tests.support.server import serve
from tests.support.shop import Shop, expected, found

PAGES = {
    "/": "<title>Teapot</title><h1>Teapot</h1><p>Price: £12.00</p><button>Add to basket</button>"
    "<dl><dt>Glaze</dt><dd>Celadon</dd><dt>Kiln</dt><dd>North</dd></dl>"
}
POTTERY = 'extends = "product"\n[terms.{0}]\nsynonyms = ["{0}"]\n'


def test_one_harvest_takes_several_schemas(tmp_path):
    shop = Shop(3)
    with serve(shop) as server:
        words = ("--schema", "product", "--schema", "any", *fast_and_local())
        assert logicaldoc("crawl", server.url, *words, cwd=tmp_path).status == 0
    records = logicaldoc("export", cwd=tmp_path).lines
    assert found(one for one in records if one["schema"] == "product") == expected(shop)
    assert any(one["schema"] == "any" for one in records)
    assert set(Counter(server.targets).values()) == {1}


def test_a_changed_schema_is_applied_with_no_request(tmp_path, location):
    schema = tmp_path / "pottery.toml"
    schema.write_text(POTTERY.format("glaze"))
    settings = {"MONGO_URI": location} if "://" in location else {}
    with serve(PAGES) as server:
        (before,) = crawl(server.url, tmp_path, schema=schema, settings=settings).records
        server.requests.clear()
        schema.write_text(POTTERY.format("kiln"))
        result = logicaldoc("reextract", "--store", location)
    assert (result.status, server.requests) == (0, [])
    (after,) = logicaldoc("export", "--store", location).lines
    assert (before["fields"]["glaze"], after["fields"]["kiln"]) == ("Celadon", "North")
    assert after["_id"] == before["_id"]


def test_a_new_schema_adds_its_records_and_a_bad_one_changes_nothing(tmp_path):
    shop = Shop(3)
    with serve(shop) as server:
        store = crawl(server.url, tmp_path).store
    assert logicaldoc("reextract", "--store", store, "--schema", "nothing").status == 2
    assert logicaldoc("reextract", "--store", store, "--schema", "any").status == 0
    records = logicaldoc("export", "--store", store).lines
    assert found(one for one in records if one["schema"] == "product") == expected(shop)
    assert any(one["schema"] == "any" for one in records)
    assert len(logicaldoc("harvests", "--store", store).lines) == 2
