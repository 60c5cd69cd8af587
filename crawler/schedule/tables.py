"""Reading the tables of a sites file, with errors that name the file and the key."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self, TypeVar

from crawler.errors import UsageError

Value = TypeVar("Value")

VARIABLE = re.compile(r"\$(\$?)\{(\w+)\}")
TYPE_NAMES = {str: "text in quotes", int: "a whole number", dict: "a table", list: "a list"}


@dataclass(frozen=True, slots=True)
class Table:
    file: Path
    # The dotted key of the table itself, with its last dot.
    prefix: str
    values: dict[str, Any]

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            text = file.read_text("utf-8-sig")
            return cls(file, "", tomllib.loads(text))
        except OSError as error:
            raise UsageError(f"Cannot read {file}: {error.strerror}.") from error
        except UnicodeDecodeError as error:
            raise UsageError(f"{file} is not valid TOML: save it as UTF-8.") from error
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{file} is not valid TOML: {error}{_slip(text, error)}.") from error

    def error(self, key: str, cause: str) -> UsageError:
        name = f"{self.prefix}{key}".rstrip(".")
        return UsageError(f"{self.file}: {name}: {cause.rstrip('.')}.")

    @contextmanager
    def blaming(self, key: str) -> Iterator[None]:
        """Report what is raised inside as the fault of this key."""
        try:
            yield
        except (ValueError, UsageError) as error:
            raise self.error(key, str(error)) from error

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                near = get_close_matches(key, known, 1)
                hint = f"did you mean {near[0]!r}" if near else f"the keys are {', '.join(known)}"
                raise self.error(key, f"there is no such key ({hint})")

    def get(self, key: str, kind: type[Value], default: Value) -> Value:
        """The key's value, with the environment's variables filled in."""
        value = self.values.get(key, default)
        if type(value) is not kind:
            raise self.error(key, f"it must be {TYPE_NAMES[kind]}")
        filled: Value = self._fill(key, value)
        return filled

    def table(self, key: str) -> "Table":
        values = self.values.get(key, {})
        if not isinstance(values, dict):
            raise self.error(key, f"it must be a table, as in [{self.prefix}{key}]")
        return Table(self.file, f"{self.prefix}{key}.", values)

    def filled(self) -> dict[str, Any]:
        return {key: self._fill(key, value) for key, value in self.values.items()}

    def _fill(self, key: str, value: Any) -> Any:
        def variable(found: re.Match[str]) -> str:
            escaped, name = found.groups()
            if not escaped and name not in os.environ:
                raise self.error(key, f"the environment variable {name} is not set")
            return found[0][1:] if escaped else os.environ[name]

        if isinstance(value, dict):
            return {name: self._fill(f"{key}.{name}", inner) for name, inner in value.items()}
        if isinstance(value, list):
            return [self._fill(key, inner) for inner in value]
        return VARIABLE.sub(variable, value) if isinstance(value, str) else value


def _slip(text: str, error: Exception) -> str:
    """A character that a word processor or a web page puts in, and that the eye does not catch."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else ""
    if odd := re.search(r"[^\S \t]|[\u200b-\u200d\u2060\ufeff]", line):
        return f"; the line has a non-breaking or invisible space (U+{ord(odd[0]):04X})"
    return "; the line has curly quotes, not straight ones" if re.search("[“”„‘’]", line) else ""
