import gzip
import ssl
import subprocess
import tracemalloc
import zlib

import brotli
import pytest
from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.statscollectors import StatsCollector

from crawler.middlewares.bodies import DecompressionMiddleware
from crawler.middlewares.errors import PageRefused
from tests.support.probe import probe
from tests.support.server import Reply, serve

LIMIT = 100_000


def test_a_body_past_the_limit_costs_that_page_alone():
    vast = b" " * 50 * LIMIT
    packed = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress}
    pages = {
        f"/{name}": Reply(pack(vast), headers={"Content-Encoding": name})
        for name, pack in packed.items()
    }
    pages |= {
        "/plain": vast,
        "/broken": Reply(b"not packed", headers={"Content-Encoding": "gzip"}),
        "/fine": Reply(gzip.compress(b" " * LIMIT), headers={"Content-Encoding": "gzip"}),
    }
    with serve(pages) as server:
        found = probe(*map(server.url_of, pages), LIMIT_PAGE_BYTES=LIMIT)
        assert len(server.page_requests) == len(pages)
    limit = "the page size limit of 100,000 bytes (LIMIT_PAGE_BYTES)"
    assert found == [
        *[f"lost: it unpacks to more than {limit}"] * 3,
        f"lost: it is larger than {limit}",
        "lost: its compression is broken",
        200,
    ]


def test_a_stream_that_breaks_off_is_asked_for_again_and_then_lost():
    page = "".join(f"<p>£{number}.99</p>" for number in range(900)).encode() + b"</html>"
    packed = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress}
    replies = {
        f"/{name}": Reply(pack(page)[:-40], headers={"Content-Encoding": name})
        for name, pack in packed.items()
    }
    gzipped = {"Content-Encoding": "gzip"}
    pages = replies | {
        "/once": Reply(gzip.compress(page) + b"<!-- cached -->", headers=gzipped),
        "/no-checksum": Reply(gzip.compress(page)[:-8], headers=gzipped),
    }
    with serve(pages) as server:
        server.answer("/once", replies["/gzip"], times=1)
        found = probe(*map(server.url_of, pages))
    assert found == [*["lost: the answer broke off"] * 3, 200, 200]


def test_a_refusal_keeps_none_of_what_was_unpacked():
    crawler = Crawler(Spider, {"DOWNLOAD_MAXSIZE": 2**23})
    crawler.stats = StatsCollector(crawler)
    middleware = DecompressionMiddleware(crawler=crawler)
    request, bomb = Request("http://shop.test/"), gzip.compress(b" " * 2**24, compresslevel=1)
    response = Response(request.url, headers={"Content-Encoding": "gzip"}, body=bomb)
    tracemalloc.start()
    try:
        with pytest.raises(PageRefused) as refusal:
            middleware.process_response(request, response)
        kept, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert kept < peak / 4
    assert "unpacks to more" in refusal.value.cause


def test_a_file_that_is_no_page_is_not_downloaded():
    # The promised body never comes, so reading it would fail.
    film = {"Content-Type": "video/mp4", "Content-Length": "30000000", "Content-Encoding": "gzip"}
    pages = {
        "/film": Reply(headers=film),
        "/gone": Reply(status=404, headers=film),
        "/untyped": Reply("<p>page", headers={"Content-Type": ""}),
        "/a.css": "p {}",
    }
    with serve(pages) as server:
        *urls, sheet = map(server.url_of, pages)
        found = probe(*urls, (sheet, {"purpose": "sheet"}))
    assert found == ["left: it is video/mp4, not HTML", 404, 200, 200]


def test_a_certificate_that_nobody_vouches_for_is_refused(tmp_path):
    pem = tmp_path / "server.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=shop"
    making += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*making.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    server = serve({"/": "<p>page"})
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        url = server.url.replace("http", "https")
        assert "certificate could not be verified" in probe(url)[0]
        assert probe(url, DOWNLOAD_VERIFY_CERTIFICATES=False) == [200]
