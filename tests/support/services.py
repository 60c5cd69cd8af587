"""Real servers on loopback, for tests, benchmarks and `make cluster`.

    with Mongo() as mongo, Valkey() as valkey:
        print(mongo.url, valkey.url)
        mongo.stop(kill=True)
        mongo.start()  # on the same port, with the same data

A program is taken from the PATH, or else installed from conda-forge into a cache folder.
`python -m tests.support.services` installs them all, and prints where they are.
"""

import asyncio
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "logicaldoc", "services")
OPEN_CACHE = Path("/var/cache/logicaldoc-tests")
PACKAGES = {
    "mongod": "mongodb",
    "valkey-server": "valkey-server",
    "postgres": "postgresql",
    "docker-compose": "docker-compose",
}
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_SECONDS = 120


def find_program(name):
    # Debian keeps PostgreSQL's server off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    if found := shutil.which(name) or (debian and str(debian[-1])):
        return found
    # Root runs PostgreSQL as another user, who cannot look into root's own cache.
    is_lent = name == "postgres" and os.geteuid() == 0
    prefix = (OPEN_CACHE if is_lent else CACHE) / PACKAGES[name]
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / "complete").exists():
            # In a process of its own, since the installer leaves threads behind.
            command = [sys.executable, __file__, PACKAGES[name], prefix]
            subprocess.run(command, check=True)
            (prefix / "complete").touch()
    return str(prefix / "bin" / name)


def find_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Service:
    """A server with a folder and a port of its own. As a context, it leaves nothing behind."""

    user = None

    def __init__(self, *arguments):
        self.arguments = list(arguments)
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="logicaldoc-service-"))
        self.process = None

    def command(self):
        raise NotImplementedError

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                [str(word) for word in (*self.command(), *self.arguments)],
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._listens():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.stop(kill=True)
                raise RuntimeError(f"{self.command()[0]} did not start:\n{log.read_text()[-2000:]}")
            time.sleep(0.05)

    def stop(self, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.wait(PATIENCE_SECONDS)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop(kill=True)
        shutil.rmtree(self.folder, ignore_errors=True)


class Mongo(Service):
    @property
    def url(self):
        return f"mongodb://127.0.0.1:{self.port}"

    def command(self):
        return [
            *(find_program("mongod"), "--dbpath", self.folder, "--quiet", "--nounixsocket"),
            *("--bind_ip", "127.0.0.1", "--port", self.port, "--wiredTigerCacheSizeGB", 0.25),
            *("--setParameter", "diagnosticDataCollectionEnabled=false"),
        ]


class Valkey(Service):
    """It saves nothing, so it is empty after a restart."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        return [
            *(find_program("valkey-server"), "--dir", self.folder, "--save", ""),
            *("--bind", "127.0.0.1", "--port", self.port),
        ]


class Postgres(Service):
    """It refuses to run as root, so then it runs as nobody."""

    @property
    def url(self):
        return f"postgresql://tester@127.0.0.1:{self.port}/postgres"

    def command(self):
        programs, data = Path(find_program("postgres")).resolve().parent, self.folder / "data"
        if not data.exists():
            if self.user:
                shutil.chown(self.folder, self.user)
            options = ("--auth=trust", "--username=tester", "--encoding=UTF8", "--no-locale", "-N")
            command = [programs / "initdb", *options, data]
            subprocess.run(
                command, user=self.user, cwd=self.folder, check=True, capture_output=True
            )
            self._programs = programs
        return [
            *(self._programs / "postgres", "-D", data, "-F", "-k", ""),
            *("-h", "127.0.0.1", "-p", self.port),
        ]

    @property
    def user(self):
        return "nobody" if os.geteuid() == 0 else None

    def stop(self, kill=False):
        """Its workers would outlive a kill."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT if kill else signal.SIGINT)
            self.process.wait(PATIENCE_SECONDS)

    def _listens(self):
        command = [self._programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(command).returncode == 0


async def _install(package, prefix):
    import rattler

    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
    await rattler.install(records, prefix, show_progress=False)


if __name__ == "__main__":
    if sys.argv[1:]:
        asyncio.run(_install(*sys.argv[1:]))
        os._exit(0)
    for program in ("mongod", "valkey-server", "postgres"):
        print(find_program(program))
