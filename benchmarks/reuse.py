"""The short cuts change no record: a check on saved shops, which CI runs.

Each shop is harvested on two nights. Between them every page gets new comments, tokens and clocks,
and some get new values. The second night must give the same records with REUSE_WORK=0.
"""

import json
import re
import shutil
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from mimetypes import guess_type
from pathlib import Path
from urllib.parse import unquote
from zlib import crc32

import click

from crawler.analysis.pool import default_size
from demo.server import NOT_FOUND, Reply, Request, Server, redirect
from tests.support.trials import Place, timeless

PAGES_A_CHANGE = 12
# One page in so many has a 9 for the digits that end its texts, and another for those that begin
# the prices and codes of its markup and state.
CHANGES = {
    0: re.compile(rb"()\d(?=[^<>\d]{0,8}<)"),
    1: re.compile(rb"""((?:[pP]rice|sku)(?:&quot;|")(?::| content=) ?"?[A-Z-]*)\d"""),
}
RESTLESS = b"""<script nonce="a1b2c3d4e%(night)d">log({"serverTime": 179858880%(night)d})</script>
<footer><small>Made at 02:1%(night)d:47 in 0.03%(night)d s</small></footer><!-- %(night)d -->"""
ENDING = re.compile(rb"(?=</body>)|\Z", re.IGNORECASE)
SETTINGS = {
    "LOG_LEVEL": "WARNING",
    "DRIFT_TOLERANCE": 1,
    "ANALYSIS_PROCESSES": 0,
    # Which of a page's copies is read depends on which answers first, so the order is fixed.
    "EXTENSIONS": '{"tests.support.ordering.SeededOrder": 0}',
    "ORDER_SEED": 0,
}


class SavedShop:
    """An archive, served as a static host would."""

    def __init__(self, archive: Path) -> None:
        self.night = 1
        with tarfile.open(archive) as tar:
            members = (member for member in tar if member.isfile())
            self._files = {
                one.name.removeprefix("./"): tar.extractfile(one).read() for one in members
            }

    def __call__(self, request: Request) -> Reply:
        path = unquote(request.path).lstrip("/")
        names = (path, f"{path}.html", f"{path}index.html")
        name = next((name for name in names if name in self._files), None)
        if name is None:
            is_folder = f"{path}/index.html" in self._files
            return redirect(f"{request.path}/") if is_folder else NOT_FOUND
        body, kind = self._files[name], guess_type(name)[0] or "text/html"
        if kind == "text/html":
            if self.night > 1 and (change := CHANGES.get(crc32(name.encode()) % PAGES_A_CHANGE)):
                body = change.sub(rb"\g<1>9", body)
            body = ENDING.sub(RESTLESS % {b"night": self.night}, body, count=1)
        return Reply(body, headers={"Content-Type": kind})


def check(labels: Path) -> bool:
    site = json.loads(labels.read_text("utf-8"))
    shop = SavedShop(labels.parent / site["archive"])
    with tempfile.TemporaryDirectory() as folder, Server(shop) as server:
        # Saved pages name their old hosts, so any request for those is kept here.
        env = {"http_proxy": server.url, "https_proxy": server.url, "no_proxy": "127.0.0.1"}
        start, quick, slow = server.url + site["start"], Place(folder), Place(folder)
        first = quick.crawl(start, settings=SETTINGS, env=env)
        shutil.copy(first.store, slow.folder)
        shop.night = 2
        ours = timeless(quick.crawl(start, settings=SETTINGS, env=env).records)
        truth = timeless(slow.crawl(start, settings=SETTINGS | {"REUSE_WORK": 0}, env=env).records)
        second = quick.harvests()[0]
    wrong = [one["url"] for one in truth if one not in ours]
    wrong += [one["url"] for one in ours if one not in truth]
    reused, analysed = second.stats["reused"], second.stats["analysed"]
    click.echo(
        f"{labels.stem:12} {len(truth):4} records, {second.counts['changed']:3} changed; "
        f"{reused:4} pages reused, {analysed:3} read; differing: {wrong[:3] or 'none'}"
    )
    return bool(truth) and not wrong and reused > analysed


@click.command()
@click.option("--corpus", type=Path, default="../shared/corpus/stores", show_default=True)
@click.option("--only", default="", help="The shops whose names hold this text.")
@click.option("--parallel", default=default_size(), help="Shops at a time.  [default: one a core]")
def main(corpus: Path, only: str, parallel: int) -> None:
    """Fail if any record differs, or if most of a shop's pages were read again."""
    shops = sorted(one for one in corpus.glob("*.json") if only in one.stem)
    if not shops:
        raise click.ClickException(f"There are no such shops in {corpus}.")
    with ThreadPoolExecutor(parallel) as threads:
        passed = list(threads.map(check, shops))
    if not all(passed):
        raise click.ClickException("A short cut changed a record, or spared too little.")


if __name__ == "__main__":
    main()
