import signal
from pathlib import Path

import pytest

from crawler.errors import NoStore
from crawler.store import open_store
from tests.support.commands import FAST_AND_LOCAL, logicaldoc, start_logicaldoc
from tests.support.dying import dying_in
from tests.support.server import Reply, serve
from tests.support.shop import Shop, expected, found

SETTINGS = "[settings]\n" + "".join(f"{name} = {value}\n" for name, value in FAST_AND_LOCAL.items())


def sites_file(folder, head="store = 'store.db'", **sites):
    tables = "".join(f"[sites.{name}]\n{body}\n" for name, body in sites.items())
    (folder / "sites.toml").write_text(f"{head}\n{SETTINGS}{tables}")
    return folder / "sites.toml"


def site(url, every="1d", arguments=""):
    return f"start = '{url}'\nevery = '{every}'\narguments = {{ {arguments} }}"


def stored(folder, name):
    return found(logicaldoc("export", "--store", folder / "store.db", "--site", name).lines)


def test_due_sites_run_once_and_a_failure_stops_no_other(tmp_path):
    shop = Shop(6)
    with serve({}) as broken, serve(shop) as server:
        file = sites_file(
            tmp_path,
            "store = 'store.db'\nparallel = 2",
            broken=site(broken.url, arguments="site = 'broken'"),
            cut=site(server.url, arguments="site = 'cut', max_pages = 2"),
            good=site(server.url, arguments="site = 'good'"),
        )
        assert logicaldoc("run", file, "--dry-run").stdout.count("never harvested") == 3
        assert server.requests == []
        assert logicaldoc("run", file).status == 1
        assert stored(tmp_path, "good") == expected(shop)

        asked = len(server.requests)
        again = logicaldoc("run", file, "--site", "good", "--site", "cut")
        assert (again.status, len(server.requests)) == (0, asked)
        assert "good: not run; it is next due at" in again.stdout
        assert logicaldoc("run", file, "--site", "cut", "--force").status == 3


def test_runners_on_one_store_share_the_sites_and_harvest_each_once(tmp_path, location):
    with serve({"/": "<h1>Notes</h1>"}) as server:
        sites = {name: site(server.url, arguments=f"site = '{name}'") for name in "abc"}
        file = sites_file(tmp_path, f"store = '{location}'", **sites)
        with start_logicaldoc("run", file) as one, start_logicaldoc("run", file) as other:
            results = [one.wait(), other.wait()]
    assert [result.status for result in results] == [0, 0]
    assert all("harvesting" in result.output for result in results)
    assert len(server.page_requests) == len(sites)


def test_a_dry_run_writes_nothing(tmp_path, mongo_uri):
    file = sites_file(tmp_path, f"store = '{mongo_uri}'", shop=site("http://127.0.0.1/"))
    assert "never harvested" in logicaldoc("run", file, "--dry-run").stdout
    with pytest.raises(NoStore):
        open_store(mongo_uri, create=False)


def test_a_bad_file_runs_nothing(tmp_path):
    with serve(Shop(2)) as server:
        file = sites_file(tmp_path, good=site(server.url), bad=site(server.url, every="soon"))
        result = logicaldoc("run", file)
    assert (result.status, server.requests) == (2, [])
    assert "sites.bad.every" in result.stderr


def test_the_webhook_hears_of_a_store_that_keeps_a_site_from_running(tmp_path, hook):
    (tmp_path / "store.db").write_text("Not a store.")
    file = sites_file(tmp_path, shop=site(hook.url) + f"\nsettings.WEBHOOK_URL = '{hook.url}'")
    assert logicaldoc("run", file).status == 1
    [(_, body)] = hook.posts
    assert b"is not a logicaldoc store" in body


def test_a_harvest_that_is_killed_is_named_as_that(tmp_path):
    dying = dying_in("crawler.spiders.harvesting:Harvesting.walk")
    settings = "".join(f"\nsettings.{name} = '{value}'" for name, value in dying.items())
    with serve({}) as server:
        result = logicaldoc("run", sites_file(tmp_path, shop=site(server.url) + settings))
    assert (result.status, "ended by signal 9" in result.stdout) == (1, True)


def test_forever_harvests_again_and_stops_when_told(tmp_path):
    with serve(Shop(2)) as server:
        file = sites_file(tmp_path, shop=site(server.url, every="1s"))
        with start_logicaldoc("run", file, "--forever") as running:
            server.wait_for(lambda requests: [one.target for one in requests].count("/") >= 2)
            running.signal(signal.SIGTERM)
            result = running.wait()
    assert result.status == 0
    assert "shop: complete (status 0)" in result.stdout


def test_a_running_harvest_is_left_alone_its_secret_is_hidden_and_it_resumes(tmp_path):
    shop, env = Shop(4), {"SHOP_PASSWORD": "open-sesame"}
    with serve(shop) as server:
        server.answer("/", Reply(status=429, headers={"Retry-After": "100000"}), times=1)
        start = server.url.replace("//", "//ann:${SHOP_PASSWORD}@")
        patient = "\nsettings.RETRY_AFTER_MAX = 100000"
        file = sites_file(tmp_path, shop=site(start, arguments="site = 'shop'") + patient)
        with start_logicaldoc("run", file, env=env) as running:
            server.wait_for(lambda requests: any(one.target == "/" for one in requests))
            second = logicaldoc("run", file, env=env)
            pid = running.process.pid
            children = [
                child
                for listing in Path(f"/proc/{pid}/task").glob("*/children")
                for child in listing.read_text().split()
            ]
            commands = [Path(f"/proc/{child}/cmdline").read_text() for child in children]
            running.signal(signal.SIGINT)
            first = running.wait()
        third = logicaldoc("run", file, env=env)
    assert (second.status, third.status) == (0, 0)
    assert "it is being harvested" in second.stdout
    assert "its last harvest was interrupted" in third.stdout
    assert stored(tmp_path, "shop") == expected(shop)
    assert "Authorization" in server.requests[-1].headers
    assert "open-sesame" not in "".join([*commands, first.output, third.output])
