"""`logicaldoc serve`: the store in a browser."""

import os
import socket
from contextlib import suppress

import click

from crawler.answers.selection import opened, store_location
from crawler.cli.options import store_option
from crawler.errors import CrawlerError, NoStore, UsageError

LOOPBACK = "127.0.0.1"


@click.command("serve")
@store_option
@click.option("--port", type=click.IntRange(0, 65535), default=8700, show_default=True)
@click.option(
    "-s",
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="A setting for the harvests that are started in the browser.",
)
def command(location: str | None, port: int, settings: tuple[str, ...]) -> None:
    """Serve the store to a browser on this machine, until Ctrl-C."""
    import uvicorn

    from crawler.web.server.app import make_app

    if wrong := [one for one in settings if "=" not in one]:
        raise UsageError(f"-s takes NAME=VALUE, not {wrong[0]!r}.")
    # A store that cannot be read is told now; one that is not there yet is made by a harvest.
    with suppress(NoStore), opened(location):
        pass
    app = make_app(store_location(location), dict(one.split("=", 1) for one in settings))
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise CrawlerError(f"Port {port} cannot be had ({cause}): give another --port.") from None
    click.echo(f"Open http://{LOOPBACK}:{listener.getsockname()[1]}/ in a browser. Ctrl-C stops.")
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(uvicorn.Config(app, log_level="warning", proxy_headers=False)).run(
            [listener]
        )
