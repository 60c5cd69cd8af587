"""Attribute selectors, said as class names.

`[type=email]` weighs as a class does, and like one is settled by the element alone. So it is
rewritten as a made-up class, which an element is given when it passes the test.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

TEST = re.compile(
    r"""(?<!\\)\[\s*([\w-]+)\s*(?:([~|^$*]?=)\s*(?:"([^"\\]*)"|'([^'\\]*)'|([a-zA-Z_][\w-]*))\s*)?\]
    | (?<=\ba):(?:any-)?link(?![\w-])""",
    re.VERBOSE,
)
MARK = ".--has-"
OPERATORS: dict[str, Callable[[str, str], bool]] = {
    "=": lambda value, wanted: value == wanted,
    "~=": lambda value, wanted: wanted in value.split(),
    "|=": lambda value, wanted: value == wanted or value.startswith(f"{wanted}-"),
    "^=": lambda value, wanted: bool(wanted) and value.startswith(wanted),
    "$=": lambda value, wanted: bool(wanted) and value.endswith(wanted),
    "*=": lambda value, wanted: bool(wanted) and wanted in value,
}
# HTML compares the values of these without regard to case.
CASELESS = frozenset({"type", "dir", "lang", "rel", "target", "method", "align", "disabled"})


def as_classes(selector: str) -> str:
    """The selector with a class for each of its simple tests of an attribute."""
    return TEST.sub(_class_for, selector) if "[" in selector or "link" in selector else selector


def _class_for(test: re.Match[str]) -> str:
    name, operator, *spellings = test.groups("")
    said = "\0".join((name.lower() or "href", operator, "".join(spellings)))
    return MARK + said.encode(errors="replace").hex()


@lru_cache(maxsize=4096)
def _test_of(name: str) -> tuple[str, ...]:
    try:
        return tuple(bytes.fromhex(name.removeprefix(MARK)).decode().split("\0", 2))
    except ValueError:
        return ()


class AttributeTests:
    """The tests among some class names, by the attribute that each is about."""

    def __init__(self, names: Iterable[str]) -> None:
        self.by_attribute: dict[str, list[tuple[str, str, str]]] = {}
        for name in sorted(name for name in names if name.startswith(MARK)):
            match _test_of(name):
                case attribute, operator, wanted if not operator or operator in OPERATORS:
                    wanted = wanted.lower() if attribute in CASELESS else wanted
                    self.by_attribute.setdefault(attribute, []).append((name, operator, wanted))

    def passed(self, attribute: str, value: str) -> list[str]:
        """The classes that an element earns by this attribute."""
        if attribute in CASELESS:
            value = value.lower()
        tests = self.by_attribute[attribute]
        return [name for name, how, wanted in tests if not how or OPERATORS[how](value, wanted)]
