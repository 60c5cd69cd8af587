"""Commands that read or write a store, run in this process."""

import json

import openpyxl
from click.testing import CliRunner

from crawler.cli import main


def run(location, *words, **options):
    return CliRunner().invoke(main, [*map(str, words), "--store", location], **options)


def lines(location, *words):
    result = run(location, *words)
    assert result.exit_code == 0, result.exception or result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def workbook(path):
    """Each sheet's rows, as values by header."""
    sheets = {}
    for sheet in openpyxl.load_workbook(path):
        header, *rows = sheet.values
        sheets[sheet.title] = [dict(zip(header, row, strict=True)) for row in rows]
    return sheets


def sizes(**prices):
    """Variants, whose options hold their prices as some shops write them."""
    return [
        {"options": [{"name": "Size", "value": f"{size} (£{price})"}], "price": price}
        for size, price in prices.items()
    ]
