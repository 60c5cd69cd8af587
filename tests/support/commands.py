"""The two commands, run as a user runs them, with settings that suit a local server."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = Path(sys.executable).parent
TIMEOUT_SECONDS = 600
FAST_AND_LOCAL = {
    "AUTOTHROTTLE_ENABLED": 0,
    "DOWNLOAD_DELAY": 0,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
    "OFFSITE_STYLESHEETS": 0,
}
# A developer's own store or proxy must never receive a test's requests.
NOT_INHERITED = {"MONGO_URI", "MONGO_DATABASE", "SQLITE_PATH", "REDIS_URL"}


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    feed: Path | None = None
    store: str | None = None

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def lines(self):
        """What `--format jsonl` printed."""
        return _json_lines(self.stdout)

    @property
    def records(self):
        """What the harvest wrote to its feed."""
        return _json_lines(self.feed.read_text("utf-8")) if self.feed.exists() else []


class Running:
    """A command in a process group of its own. As a context, it leaves no process behind."""

    def __init__(self, command, cwd=ROOT, env=None, feed=None, store=None):
        self.feed, self.store = feed, store
        self._outputs = [tempfile.TemporaryFile(), tempfile.TemporaryFile()]  # noqa: SIM115
        self.process = subprocess.Popen(
            [str(word) for word in command],
            cwd=cwd,
            env=environment(env),
            stdin=subprocess.DEVNULL,
            stdout=self._outputs[0],
            stderr=self._outputs[1],
            start_new_session=True,
        )

    def signal(self, number):
        """Signal the command and its children, as a terminal does for Ctrl-C."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def wait(self):
        status = self.process.wait(TIMEOUT_SECONDS)
        return Result(status, *map(_text_of, self._outputs), self.feed, self.store)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        for output in self._outputs:
            output.close()


def start_crawl(start, folder, *, settings=None, feed="records.jsonl", env=None, **arguments):
    """Begin `scrapy crawl logicaldoc`, with its feed and its store (store.db) in `folder`."""
    chosen = {**FAST_AND_LOCAL, "SQLITE_PATH": Path(folder, "store.db"), **(settings or {})}
    feed_path = Path(folder, feed)
    command = [TOOLS / "scrapy", "crawl", "logicaldoc", "-O", feed_path]
    command += _options("-a", {"start": start, **arguments}) + _options("-s", chosen)
    store = str(chosen.get("MONGO_URI") or chosen["SQLITE_PATH"])
    return Running(command, env=env, feed=feed_path, store=store)


def crawl(start, folder, **options):
    """Harvest to the end. Further keywords are those of `start_crawl`, or spider arguments."""
    with start_crawl(start, folder, **options) as running:
        return running.wait()


def start_logicaldoc(*words, cwd=ROOT, env=None):
    return Running([TOOLS / "logicaldoc", *words], cwd, env)


def logicaldoc(*words, cwd=ROOT, env=None):
    """Run `logicaldoc` to its end. Give `crawl` the words of `fast_and_local()` too."""
    with start_logicaldoc(*words, cwd=cwd, env=env) as running:
        return running.wait()


def fast_and_local():
    return _options("-s", FAST_AND_LOCAL)


def environment(extra=None):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in NOT_INHERITED and not name.lower().endswith("_proxy")
    }
    # Each command would compile the whole project anew.
    if inherited.pop("PYTHONDONTWRITEBYTECODE", None):
        inherited["PYTHONPYCACHEPREFIX"] = str(ROOT / ".pytest_cache" / "bytecode")
    return {**inherited, "PYTHONPATH": str(ROOT), **(extra or {})}


def _options(flag, values):
    pairs = (f"{name}={value}" for name, value in values.items() if value is not None)
    return [word for pair in pairs for word in (flag, pair)]


def _text_of(output):
    output.seek(0)
    return output.read().decode("utf-8", "replace")


def _json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line.strip()]
