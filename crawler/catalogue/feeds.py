"""Another spider's JSON or JSON Lines output, as a sheet."""

import msgspec

from crawler.errors import UsageError
from crawler.spreadsheets import Cell, Row, Worksheet, parse_sheets
from extraction.html.decoding import decode

SUFFIXES = (".json", ".jsonl", ".jl", ".ndjson")


def catalogue_sheets(content: bytes, file: str, encoding: str | None = None) -> list[Worksheet]:
    """The sheets of any file that a catalogue may come in."""
    if not file.lower().endswith(SUFFIXES):
        return parse_sheets(content, file, encoding)
    items = _items(decode(content, encoding), file)
    names = list(dict.fromkeys(name for item in items.values() for name in item))
    rows = [Row(number, [_cell(item.get(n)) for n in names]) for number, item in items.items()]
    return [Worksheet(file, None, [Row(0, [Cell(name) for name in names]), *rows])]


def _items(text: str, file: str) -> dict[int, dict[str, object]]:
    """Each by its number. A record of ours stands for its fields."""
    is_list = text.lstrip().startswith("[")
    items = {}
    for number, line in enumerate([text] if is_list else text.split("\n"), 1):
        try:
            if is_list:
                items = dict(enumerate(msgspec.json.decode(line, type=list[dict[str, object]]), 1))
            elif line.strip():
                items[number] = msgspec.json.decode(line, type=dict[str, object])
        except msgspec.DecodeError as error:
            place = file if is_list else f"{file}, line {number}"
            raise UsageError(f"{place} does not hold JSON objects: {error}.") from None
    if not items:
        raise UsageError(f"{file} is empty.")
    return {
        n: own if isinstance(own := one.get("fields"), dict) else one for n, one in items.items()
    }


def _cell(value: object) -> Cell:
    # An item loader gives each value in a list.
    if isinstance(value, list) and len(value) <= 1:
        return _cell(value[0] if value else None)
    if isinstance(value, str) or value is None:
        return Cell((value or "").strip())
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return Cell(msgspec.json.encode(value).decode(), is_number=is_number)
