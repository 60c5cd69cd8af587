"""The commands and variables of the deployment files, run outside any container."""

import re
import signal
import time

import pytest
import yaml
from pymongo import MongoClient

from crawler.store import open_store
from tests.support.commands import (
    ROOT,
    TIMEOUT_SECONDS,
    TOOLS,
    Running,
    logicaldoc,
    start_logicaldoc,
)
from tests.support.server import serve
from tests.support.services import Mongo, Valkey
from tests.support.shop import Shop, expected, found

DEPLOY = ROOT / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
PASSWORD = "open-sesame"


@pytest.fixture(scope="module")
def stack():
    """The environment that Compose gives a harvester, with real servers that ask for passwords."""
    with Mongo("--auth") as mongo, Valkey("--requirepass", PASSWORD) as valkey:
        with MongoClient(mongo.url) as client:
            user = COMPOSE["mongo"]["environment"]["MONGO_INITDB_ROOT_USERNAME"]
            client.admin.command("createUser", user, pwd=PASSWORD, roles=["root"])
        yield {
            name: re.sub(r"\$\{\w+_PASSWORD[^}]*\}", PASSWORD, value)
            .replace("@mongo:27017", f"@127.0.0.1:{mongo.port}")
            .replace("@valkey:6379", f"@127.0.0.1:{valkey.port}")
            for name, value in COMPOSE["worker"]["environment"].items()
        }


def until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_the_stores_are_closed_kept_and_watched():
    assert not any("ports" in service for service in COMPOSE.values())
    for store in (COMPOSE["mongo"], COMPOSE["valkey"]):
        assert store["volumes"] and store["healthcheck"]["test"]
        assert store["networks"] == ["stores"]


def test_a_compose_worker_joins_the_schedulers_harvest(stack):
    def start(service):
        words = [
            word.replace("/etc/logicaldoc", str(DEPLOY)) for word in COMPOSE[service]["command"]
        ]
        return start_logicaldoc(*words, env=env)

    shop = Shop(6)
    with serve(shop) as server, open_store(stack["MONGO_URI"], "compose") as store:
        env = stack | {"START_URL": server.url, "MONGO_DATABASE": "compose"}

        def home(request):
            # The harvest waits here for its second worker.
            until(
                lambda: any(len(store.workers.live(one.id)) == 2 for one in store.harvests.find())
            )
            return shop(request)

        server.answer("/", home, times=1)
        with start("scheduler") as scheduler, start("worker") as worker:
            until(lambda: any(one.outcome for one in store.harvests.find()))
            results = []
            for process in (scheduler, worker):
                process.signal(signal.SIGTERM)
                results.append(process.wait())
    assert [result.status for result in results] == [0, 0]
    assert all("shop: harvesting" in result.stdout for result in results)
    assert PASSWORD not in "".join(result.output for result in results)
    assert found(logicaldoc("export", env=env).lines) == expected(shop)


def test_the_cronjobs_container(stack):
    job = yaml.safe_load((DEPLOY / "kubernetes.yaml").read_text())["spec"]["jobTemplate"]
    [container] = job["spec"]["template"]["spec"]["containers"]
    env = {one["name"]: one["value"] for one in container["env"]} | stack
    env["MONGO_DATABASE"] = "cronjob"
    shop = Shop(4)
    with serve(shop) as server:
        words = [word.replace("$(START_URL)", server.url) for word in container["args"]]
        result = logicaldoc(*words, env=env)
    assert result.status == 0, result.output
    assert found(logicaldoc("export", env=env).lines) == expected(shop)


def test_a_drained_node_does_not_fail_the_job():
    job = yaml.safe_load((DEPLOY / "kubernetes.yaml").read_text())["spec"]["jobTemplate"]
    actions = [rule["action"] for rule in job["spec"]["podFailurePolicy"]["rules"]]
    assert actions.index("Ignore") < actions.index("FailJob")


def test_cron_finds_the_home_that_it_changes_to():
    [home] = re.findall(r"(?m)^HOME=(\S+)$", (DEPLOY / "crontab").read_text())
    manual = (DEPLOY.parent / "docs" / "operating.md").read_text()
    assert f"install -d -o logicaldoc {home}\n" in manual


def test_the_crontab_line(tmp_path):
    command = (DEPLOY / "crontab").read_text().splitlines()[-1].split(maxsplit=6)[6]
    command = re.sub(r"/(etc|var/lib)/logicaldoc", str(tmp_path), command)
    (tmp_path / "sites.toml").write_text((DEPLOY / "sites.toml").read_text())
    shop = Shop(4)
    with serve(shop) as server:
        (tmp_path / "secrets.env").write_text(f"START_URL='{server.url}'\n")
        with Running(["sh", "-c", command.replace("/opt/logicaldoc/bin", str(TOOLS))]) as running:
            assert running.wait().status == 0, (tmp_path / "run.log").read_text()
    assert found(logicaldoc("export", cwd=tmp_path).lines) == expected(shop)


def test_make_cluster():
    with Running([TOOLS / "python", "-m", "deploy.cluster"]) as running:
        result = running.wait()
    assert result.status == 0, result.output
    assert result.stdout.count("ended with status 0") == 3
    assert "GBP" in result.stdout.partition("$ logicaldoc export")[2]
