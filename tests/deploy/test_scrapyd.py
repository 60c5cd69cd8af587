import json
import shutil
import time
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tests.support.commands import FAST_AND_LOCAL, ROOT, TIMEOUT_SECONDS, TOOLS, Running, logicaldoc
from tests.support.server import serve
from tests.support.services import Service
from tests.support.shop import Shop, expected, found

PROJECT = (
    "crawler",
    "extraction",
    "scrapy.cfg",
    "setup.py",
    "pyproject.toml",
    "README.md",
    "LICENSE",
)


class Scrapyd(Service):
    def command(self):
        settings = f"[scrapyd]\nhttp_port = {self.port}\npoll_interval = 0.2\n"
        (self.folder / "scrapyd.conf").write_text(settings)
        # Away from the checkout, so that the code can only come from the egg.
        return ["env", "-u", "PYTHONPATH", "-C", self.folder, TOOLS / "scrapyd"]

    def ask(self, method, form=None):
        data = urlencode(form, doseq=True).encode() if form else None
        url = f"http://127.0.0.1:{self.port}/{method}"
        with build_opener(ProxyHandler({})).open(url, data) as answer:
            return json.load(answer)


def copy_project(folder):
    folder.mkdir()
    for name in PROJECT:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)


def replace(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def test_the_project_is_deployed_with_its_data_files_and_harvests(tmp_path):
    project, store, shop = tmp_path / "project", tmp_path / "store.db", Shop(6)
    copy_project(project)
    # Only the deployed copy knows these words, so they show whose data files were read.
    replace(
        project / "extraction/vocabulary/obstacles.toml", "down for maintenance", "gone fishing"
    )
    with Scrapyd() as scrapyd, serve(shop) as server, serve({"/": "<h1>Gone fishing"}) as closed:
        replace(project / "scrapy.cfg", "localhost:6800", f"127.0.0.1:{scrapyd.port}")
        with Running([TOOLS / "scrapyd-deploy"], project, {"PYTHONPATH": ""}) as deploying:
            result = deploying.wait()
        assert '"status": "ok"' in result.stdout, result.output

        settings = {**FAST_AND_LOCAL, "SQLITE_PATH": store, "MONGO_URI": "", "REDIS_URL": ""}
        form = {"project": "logicaldoc", "spider": "logicaldoc"}
        form["setting"] = [f"{name}={value}" for name, value in settings.items()]
        for site, url in {"open": server.url, "closed": closed.url}.items():
            job = scrapyd.ask("schedule.json", {**form, "start": url, "site": site})["jobid"]
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while scrapyd.ask(f"status.json?job={job}")["currstate"] != "finished":
                assert time.monotonic() < deadline
                time.sleep(0.2)

    assert found(logicaldoc("export", "--store", store, "--site", "open").lines) == expected(shop)
    assert "maintenance" in logicaldoc("harvests", "--store", store, "--site", "closed").stdout
