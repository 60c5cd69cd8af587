import subprocess
import sys

from demo.server import Request
from demo.shop import shop_of
from tests.support.commands import ROOT
from tests.support.server import serve
from tests.support.shop import Shop


def run_demo(*words):
    command = [sys.executable, "-m", "demo", *map(str, words)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_each_page_answers_and_none_holds_embedded_markup():
    shop = Shop()
    for target in shop.targets():
        reply = shop(Request(target))
        assert reply.status == 200, target
        assert not any(mark in reply.body for mark in ("itemprop", "ld+json", "og:", "<script"))


def test_a_large_shop_has_the_size_asked_for_and_no_two_products_alike():
    shop = shop_of(3000)
    assert 2970 <= len(set(shop.targets())) <= 3030
    for values in ("name", "sku", "slug"):
        assert len({getattr(one, values) for one in shop.products}) == len(shop.products)


def test_a_command_gets_the_shops_address_and_its_status_is_passed_on():
    fetch = "import sys, urllib.request as u; print(u.build_opener(u.ProxyHandler({}))"
    fetch += ".open(sys.argv[1]).status); sys.exit(3)"
    with serve({}) as taken:
        done = run_demo("--port", taken.server_port, "--", sys.executable, "-c", fetch, "{url}")
    assert (done.returncode, done.stdout) == (3, "200\n")
    assert "taking another" in done.stderr


def test_a_command_that_does_not_exist_is_named():
    done = run_demo("--port", 0, "--", "no-such-program")
    assert done.returncode == 2
    assert "Cannot run no-such-program" in done.stderr
