"""Finding and reading schema files."""

import codecs
import os
import re
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

import tomli

from extraction.errors import SchemaError
from extraction.schemas.building import build_schema
from extraction.schemas.checking import Table, nearest
from extraction.schemas.model import Schema

BUILT_IN = ("product", "person", "any")
MAX_FILE_BYTES = 2**20
UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
MAX_REMEMBERED = 64
MAX_QUOTE_LENGTH = 80
SLIPS = {
    r'"[^"]*\\': "write patterns in 'single quotes'",
    "[“”„‘’]": "use straight quotes",
    r"[^\S \t]": "use plain spaces",
    r"= *(?:True|False)\b": "write true and false in lower case",
}

_remembered: dict[tuple[Path, str, str], Schema] = {}


def load_schema(schema: str | os.PathLike[str] | Schema) -> Schema:
    """A built-in schema by its name, or the one in a TOML file."""
    if isinstance(schema, Schema):
        return schema
    if not isinstance(schema, str | os.PathLike):
        raise SchemaError(f"a schema is a name or a path, not {schema!r}")
    return _load(os.fspath(schema), Path(), ())


def _load(name: str, folder: Path, extending: tuple[Path, ...]) -> Schema:
    if name in BUILT_IN:
        return _built_in(name)
    path = folder / name
    text = _read(path)
    table = _parse(text, str(path))
    parent = _parent(table, path, extending)
    # The same file gives the same object, which keeps the labels that it has matched.
    key = (path, text, parent.fingerprint if parent else "")
    if key not in _remembered:
        if len(_remembered) >= MAX_REMEMBERED:
            _remembered.clear()
        schema = build_schema(table, path.stem, parent)
        if not schema.terms and schema.base != "any":
            raise table.error("terms", "missing; describe at least one, such as [terms.name]")
        # Terms of its own turn `any` into an ordinary schema.
        _remembered[key] = replace(schema, base=None) if _outgrows_any(schema) else schema
    return _remembered[key]


def _outgrows_any(schema: Schema) -> bool:
    return schema.base == "any" and bool(schema.terms)


@cache
def _built_in(name: str) -> Schema:
    text = files("extraction.schemas").joinpath(f"{name}.toml").read_text("utf-8")
    return replace(build_schema(_parse(text, name), name, None), base=name)


def _parent(table: Table, path: Path, extending: tuple[Path, ...]) -> Schema | None:
    name = table.get("extends", str)
    if name is None:
        return None
    if path.resolve() in extending:
        raise table.error("extends", "the schemas extend each other in a circle")
    try:
        return _load(name, path.parent, (*extending, path.resolve()))
    except SchemaError as error:
        raise table.error("extends", str(error)) from None


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):
        raise SchemaError(f"unknown schema '{path}': no such file; {_others(path)}") from None
    except OSError as error:
        raise SchemaError(f"{path}: cannot read the schema: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise SchemaError(f"{path}: larger than the {MAX_FILE_BYTES:,} bytes that a schema may be")
    try:
        text = data.decode("utf-16" if data.startswith(UTF_16_MARKS) else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SchemaError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _others(missing: Path) -> str:
    """What the user may have meant by a schema that is not there."""
    beside = [path.name for path in missing.parent.glob("*.toml")] if missing.suffix else []
    return nearest(missing.name, [*BUILT_IN, *sorted(beside)])


def _parse(text: str, file: str) -> Table:
    try:
        return Table(tomli.loads(text), file)
    except (ValueError, RecursionError) as error:
        raise SchemaError(f"{file}: not valid TOML: {error}{_advice(text, str(error))}") from None


def _advice(text: str, complaint: str) -> str:
    """The line that the parser complains of, and the usual slip that it shows."""
    place = re.search(r"at line (\d+)", complaint)
    if place is None:
        return ""
    line = text.split("\n")[int(place[1]) - 1].strip()[:MAX_QUOTE_LENGTH]
    slips = (advice for slip, advice in SLIPS.items() if re.search(slip, line))
    return "; ".join((f" in `{line}`", *slips))
