"""`logicaldoc schema`: help with writing a schema."""

import sys

import click


@click.group()
def command() -> None:
    """Help with writing a schema."""


@command.command()
@click.argument("target", metavar="FILE|URL")
@click.option("--render", is_flag=True, help="Load the page in a browser first.")
def suggest(target: str, render: bool) -> None:
    """Print a draft schema from the labels and values of a page."""
    from crawler.fetching import load_page

    page = load_page(target, render=render).analyze()
    # A schema file is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(page.suggest_schema().encode())
