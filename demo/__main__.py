"""`python -m demo`: serve the shop on loopback, by itself or for as long as a command runs."""

import contextlib
import subprocess

import click

from demo.server import Server
from demo.shop import Shop, shop_of

USUAL_PORT = 8471
SIGNAL_STATUS = 128


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=USUAL_PORT, show_default=True)
@click.option("--pages", type=click.IntRange(min=1), help="Make the shop about this large.")
@click.option("--delay", type=click.FloatRange(min=0), default=0, help="Seconds before an answer.")
@click.argument("command", nargs=-1)
def main(port: int, pages: int | None, delay: float, command: tuple[str, ...]) -> None:
    """Serve the demo shop. After `--`, run COMMAND with {url} standing for the shop's address."""
    shop = shop_of(pages) if pages else Shop()
    try:
        server = Server(shop, port, etags=True, delay=delay)
    except OSError as error:
        click.echo(f"Port {port} cannot be had ({error.strerror}); taking another.", err=True)
        server = Server(shop, etags=True, delay=delay)
    with server:
        if command:
            raise SystemExit(_run([word.replace("{url}", server.url) for word in command]))
        click.echo(f"The demo shop is at {server.url} (Ctrl-C stops it)")
        with contextlib.suppress(KeyboardInterrupt):
            server.closing.wait()


def _run(command: list[str]) -> int:
    """The command's status, as a shell would give it."""
    try:
        process = subprocess.Popen(command)
    except OSError as error:
        raise click.UsageError(f"Cannot run {command[0]}: {error.strerror}.") from error
    while process.poll() is None:
        # Ctrl-C reaches the command too, which needs the shop until it has stopped cleanly.
        with contextlib.suppress(KeyboardInterrupt):
            process.wait()
    return process.returncode if process.returncode >= 0 else SIGNAL_STATUS - process.returncode


if __name__ == "__main__":
    main()
