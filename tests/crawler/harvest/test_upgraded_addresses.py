"""Release 0.1.0 crawled this shop, and stored its links unescaped and with the user's token."""

from urllib.parse import unquote

from crawler.store import open_store
from crawler.store.layout import COLLECTIONS
from tests.support.browsing import goods, page, product
from tests.support.nights import Nights
from tests.support.released import on_the_port, restore

TOKEN = "abcdef1234567890abcd"
QUERY = f"?access_token={TOKEN}"
PRODUCTS = ["/p/küche", "/p/tea pot", "/p/c"]


def shop(products):
    cards = goods(*products)
    for path in products:
        cards = cards.replace(f'"{path}"', f'"{path}{QUERY}"')
    pages = {"/all": page("Kettles", cards)} | {path: product(path) for path in products}
    return lambda request: pages.get(unquote(request.path)) if TOKEN in request.target else None


def test_its_ids_stay_its_token_goes_and_a_withdrawn_product_is_still_noticed(location, tmp_path):
    restore(location, "tokens.sql.gz", "tokens.jsonl.gz")
    with on_the_port() as server, open_store(location) as store:
        rows = [list(store._backend.scan(collection, {})) for collection in COLLECTIONS]
        pages = store.pages.scan(next(store.harvests.find()))
        kept = [(one, store.sources.get(one.content_hash)) for one in pages]
        assert len(kept) == 4
        assert TOKEN not in f"{rows}{kept}"
        nights = Nights(server, location, tmp_path)
        ids = {one["fields"]["name"]: one["_id"] for one in nights.read("export")}
        server.pages = shop(PRODUCTS[1:])
        for _ in range(2):
            nights.harvest("/all" + QUERY, {"DRIFT_TOLERANCE": 1})
    assert [one["_id"] for one in nights.read("export", "--gone")] == [ids.pop("Fine küche")]
    assert {one["fields"]["name"]: one["_id"] for one in nights.read("export")} == ids
