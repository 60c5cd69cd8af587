"""Reading a schema file's tables, with errors that name the file, the key and the cause."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

from extraction.errors import SchemaError
from extraction.values.patterns import compile_pattern

T = TypeVar("T")

KINDS = {str: "a string in quotes", bool: "true or false", int: "a whole number"}
MAX_TABLE_DEPTH = 30
# A language tag is a short code, as in `en` or `pt-BR`.
MAX_LANGUAGE_LENGTH = 3


def nearest(name: str, valid: Iterable[str]) -> str:
    """The end of a sentence about a wrong name."""
    names = list(valid)
    if close := get_close_matches(name.lower(), names, 1):
        return f"did you mean '{close[0]}'?"
    if not names:
        return "there is none to choose from"
    return f"choose from {', '.join(names)}"


@dataclass(frozen=True)
class Table:
    """A table of a schema file, which knows where it stands."""

    content: dict[str, Any]
    file: str
    path: tuple[str, ...] = ()

    def error(self, key: str, cause: str) -> SchemaError:
        return SchemaError(f"{self.file}: {'.'.join((*self.path, key))}: {cause}")

    def allow(self, keys: Iterable[str]) -> None:
        valid = list(keys)
        for key in self.content:
            if key not in valid:
                raise self.error(key, f"unknown key; {nearest(key, valid)}")

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.content.get(key)
        if value is not None and type(value) is not kind:
            raise self.error(key, f"must be {KINDS[kind]}, not {value!r}")
        return value

    def one_of(self, key: str, valid: Iterable[str], what: str) -> str | None:
        value = self.get(key, str)
        if value is not None and value not in valid:
            raise self.error(key, f"unknown {what} '{value}'; {nearest(value, valid)}")
        return value

    def pattern(self, key: str) -> str | None:
        if (pattern := self.get(key, str)) is not None:
            try:
                compile_pattern(pattern)
            except ValueError as error:
                raise self.error(key, f"not a usable regular expression: {error}") from None
        return pattern

    def table(self, key: str) -> Table:
        if not isinstance(value := self.content.get(key, {}), dict):
            header = ".".join((*self.path, key))
            raise self.error(key, f"must be a table, as under a line [{header}], not {value!r}")
        return self._inner(key, value)

    def tables(self, key: str) -> Iterator[Table]:
        """The tables of a list."""
        listed = self.content.get(key, [])
        if not isinstance(listed, list) or not all(isinstance(one, dict) for one in listed):
            raise self.error(key, "must be a list of tables")
        return (self._inner(f"{key}[{place}]", one) for place, one in enumerate(listed, 1))

    def words(self, key: str) -> tuple[str, ...]:
        """A string, a list of them, or a table of those by language."""
        value = self.content.get(key, [])
        if isinstance(value, dict):
            languages = self.table(key)
            for language in value:
                if len(language.replace("_", "-").partition("-")[0]) > MAX_LANGUAGE_LENGTH:
                    raise languages.error(language, "not a language code such as 'en' or 'de'")
            return tuple(word for language in value for word in languages.words(language))
        listed = value if isinstance(value, list) else [value]
        if not all(isinstance(word, str) and word.strip() for word in listed):
            raise self.error(key, "must be a list of words in quotes, none of them empty")
        return tuple(listed)

    def _inner(self, key: str, content: dict[str, Any]) -> Table:
        if len(self.path) >= MAX_TABLE_DEPTH:
            raise self.error(key, f"nested more than {MAX_TABLE_DEPTH} deep")
        return Table(content, self.file, (*self.path, key))
