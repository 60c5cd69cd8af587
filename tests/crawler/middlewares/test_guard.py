"""Every address here is one of the test's own loopback servers, so a failing guard harms nobody.

A site is made public by listing its loopback address in ALLOWED_NETWORKS, or by giving it a name
that only the test's proxy knows.
"""

import pytest

from crawler.middlewares.addresses import Zone, spelt_address, zone_of, zone_of_name
from tests.support.probe import probe
from tests.support.server import redirect, serve

PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"
REFUSED = "is a private address, to which the site may not lead (ALLOWED_NETWORKS)"


def anything(request):
    return None if request.path.endswith("/robots.txt") else "<p>page"


@pytest.fixture
def intranet(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("demo.server.HOST", PRIVATE)
        server = serve(anything)
    with server:
        yield server


@pytest.mark.parametrize(
    ("zone", "hosts"),
    [
        (Zone.PUBLIC, "192.0.1.1 2600::1 ::ffff:192.0.1.1 64:ff9b::c000:101"),
        (Zone.PRIVATE, "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 100.64.0.1 224.0.0.1"),
        (Zone.PRIVATE, "::1 :: fd00::1 fec0::1 ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::"),
        (Zone.PRIVATE, "2130706433 0x7f.1 0177.0.0.1 127.1 127.0.0.1."),
        (Zone.LINK_LOCAL, "169.254.1.1 fe80::1 ::ffff:169.254.1.1"),
    ],
)
def test_zones_of_addresses(zone, hosts):
    assert {zone_of([spelt_address(host)]) for host in hosts.split()} == {zone}


def test_one_private_address_among_public_ones_is_enough():
    assert zone_of(map(spelt_address, ["192.0.1.1", "10.0.0.1"])) is Zone.PRIVATE


def test_zones_of_names():
    inner = ["localhost", "a.localhost.", "db", "wiki.internal"]
    assert {zone_of_name(name) for name in inner} == {Zone.PRIVATE}
    assert zone_of_name("shop.example") is Zone.PUBLIC


def test_a_public_site_cannot_lead_inwards(intranet):
    by_number = f"http://{PRIVATE}:{intranet.server_port}/"
    by_name = f"http://cdn.example:{intranet.server_port}/a.css"
    with serve({"/": "<p>shop", "/away": redirect(by_number)}) as shop:
        steps = shop.url, by_number, (by_name, {"purpose": "sheet"}), shop.url_of("/away")
        found = probe(*steps, names={"cdn.example": [PRIVATE]}, ALLOWED_NETWORKS=PUBLIC)
    left, lost = f"left: {PRIVATE} {REFUSED}", f"lost: {PRIVATE} {REFUSED}"
    assert found == [200, left, f"left: cdn.example {REFUSED}", lost]
    assert intranet.requests == []


def test_robots_txt_cannot_lead_inwards(intranet):
    with serve({"/robots.txt": redirect(f"http://{PRIVATE}:{intranet.server_port}/")}) as shop:
        assert REFUSED in probe(shop.url, ALLOWED_NETWORKS=PUBLIC)[0]
    assert intranet.requests == []


def test_a_private_start_may_lead_to_its_neighbours_but_not_by_way_of_a_public_site(intranet):
    start = f"http://{PRIVATE}:{intranet.server_port}/"
    with serve({"/": "<p>shop", "/back": redirect(f"{start}secret")}) as shop:
        assert probe(start, shop.url) == [200, 200]
        assert REFUSED in probe(start, shop.url_of("/back"), ALLOWED_NETWORKS=PUBLIC)[1]
    assert "/secret" not in intranet.targets


def test_the_answer_of_a_name_that_has_moved_inwards_is_not_used(intranet):
    url = f"http://shop.example:{intranet.server_port}/"
    found = probe(url, names={"shop.example": [PUBLIC, PRIVATE]}, ALLOWED_NETWORKS=PUBLIC)
    assert REFUSED in found[0]
    assert "/" not in intranet.targets


def test_the_guard_holds_behind_a_proxy(intranet):
    port = intranet.server_port
    inner = [f"http://{host}:{port}/" for host in (PRIVATE, "0x7f.2", "wiki", "moved.example")]
    with serve(anything) as proxy:
        found = probe(
            "http://shop.example/",
            "http://cdn.example/",
            *inner,
            (inner[0], {"purpose": "sheet"}),
            names={"moved.example": [PRIVATE]},
            env={"http_proxy": proxy.url},
        )
        assert {request.headers["Host"] for request in proxy.requests} == {
            "shop.example",
            "cdn.example",
        }
    assert found[0] == 200
    assert all(REFUSED in answer for answer in found[2:])


def test_only_http_and_https_are_fetched(tmp_path):
    secret = tmp_path / "secret.html"
    secret.write_text("<p>secret")
    with serve({"/": redirect(secret.as_uri())}) as shop:
        refused = "left: only http and https addresses are fetched"
        assert probe(shop.url, secret.as_uri()) == [301, refused]
