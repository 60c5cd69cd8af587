"""The `logicaldoc` command. A subcommand's module is imported only when it is run."""

import io
import os
import sys
from importlib import import_module
from keyword import iskeyword
from typing import Any, NoReturn

import click

from crawler.errors import CrawlerError, Status
from crawler.redaction import redact
from extraction.errors import ExtractionError, SchemaError
from extraction.version import VERSION

# Each is the `command` of the module of that name. The summaries spare --help from importing them.
COMMANDS = {
    "crawl": "Harvest a site into the store.",
    "run": "Run the harvests of a sites file that are due.",
    "reextract": "Make new records from the stored pages.",
    "serve": "Serve the store to a browser.",
    "teach": "Correct a record, and all of its template.",
    "status": "Show how each site stands, and which need attention.",
    "prices": "Show the prices that moved.",
    "morning": "Write a workbook of all that the night brought.",
    "import": "Store your own catalogue as a site's records.",
    "compare": "Put other sites' offers beside your products.",
    "export": "Write out the stored records.",
    "changes": "Show what is new, changed, gone and back.",
    "history": "Show one record's values over time.",
    "harvests": "List harvests, or accept one that drifted.",
    "forget": "Remove a site from the store.",
    "pages": "List the pages of a harvest.",
    "report": "Write a page that shows a harvest.",
    "extract": "Print the records of one page.",
    "tree": "Print the logical structure of a page or a document.",
    "inspect": "Write a page that shows what was seen on a page, and why.",
    "schema": "Draft a schema from a page.",
}


def _stop(error: Exception, status: Status) -> NoReturn:
    from crawler.export.text import printable

    click.echo(f"Error: {printable(redact(str(error)))}", err=True)
    sys.exit(int(status))


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = cmd_name + "_" * iskeyword(cmd_name)
        command: click.Command = import_module(f"{__name__}.{module}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Pages come in every script, and the terminal's encoding may lack theirs.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except CrawlerError as error:
            _stop(error, error.status)
        except SchemaError as error:
            _stop(error, Status.USAGE)
        except BrokenPipeError:
            # The reader, such as `head`, has had enough. Keep Python from flushing to it at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except (ExtractionError, OSError) as error:
            _stop(error, Status.FAILED)
        return result


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="logicaldoc", message="%(prog)s %(version)s")
def main() -> None:
    """Harvest typed records from any site, with no selectors."""
