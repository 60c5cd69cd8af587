"""The declarations that bear on how text looks, with shorthands spelt out."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from extraction.css.syntax import split_declarations, strip_comments
from extraction.css.values import color, font_size, generated_text, lex

GLOBAL_KEYWORDS = frozenset({"inherit", "initial", "unset", "revert", "revert-layer"})
ALIASES = {"text-decoration-line": "text-decoration", "overflow-y": "overflow"}
ALIASES |= {"animation-name": "animation", "block-size": "height", "inline-size": "width"}
WEIGHT = re.compile(r"normal|bold|bolder|lighter|\d{1,4}")
DISPLAY = re.compile(
    r"none|contents|list-item|(?:-webkit-)?(?:block|inline|flex|grid|table|flow|box).*"
)
# A browser drops a value that it cannot read, and the one before it stands.
VALID: dict[str, Callable[[str], object]] = {
    "color": lambda value: value == "currentcolor" or color(value),
    "display": DISPLAY.fullmatch,
    "font-size": lambda value: font_size(value) is not None,
    "font-weight": WEIGHT.fullmatch,
}
READ = frozenset(
    {*VALID, *ALIASES, *ALIASES.values(), "font", "font-style", "vertical-align", "white-space"}
    | {"content", "float", "position", "visibility", "clip", "clip-path", "text-indent"}
    | {"left", "top", "width", "height", "max-height", "min-height", "max-width"}
    | {"opacity", "transform", "content-visibility", "all"}
)
RESET_BY_ALL = sorted(READ - {*ALIASES, "font", "all"})
# Padding matters only where it gives a box its proportions.
PADDINGS = frozenset({"padding", "padding-top", "padding-bottom"})
PROPORTIONAL = re.compile(r"[1-9][\d.]*%|var\(|calc\(")
IMPORTANT = re.compile(r"!\s*important\s*$", re.I)
FONT_PARTS = ("font-style", "font-weight", "font-size")
# Marks a part of a `font` shorthand that can be cut out only once its variables are known.
PENDING_FONT = "font:"


@dataclass(frozen=True, slots=True, eq=False)
class Declarations:
    normal: dict[str, str]
    important: dict[str, str]

    @property
    def has_text(self) -> bool:
        """Whether it may give a `::before` or `::after` words."""
        content = self.important.get("content") or self.normal.get("content", "")
        return bool(generated_text(content)) or "var(" in content


@lru_cache(maxsize=8192)
def parse_declarations(body: str) -> Declarations:
    """What a rule's body, or a `style` attribute, sets of the properties that we read."""
    found = Declarations({}, {})
    for name, value in split_declarations(strip_comments(body)):
        if not name.startswith("--"):
            name = name.lower()
            if name in PADDINGS and PROPORTIONAL.search(value):
                found.normal["padding"] = "proportional"
            if name not in READ:
                continue
        important = IMPORTANT.search(value) if "!" in value else None
        if important:
            value = value[: important.start()].rstrip()
        target = found.important if important else found.normal
        if name.startswith("--"):
            target[name] = value
        elif "var(" in value and name == "font":
            target.update(dict.fromkeys(FONT_PARTS, PENDING_FONT + value))
        elif "var(" in value or name == "content":
            target[ALIASES.get(name, name)] = value
        else:
            target.update(longhands(ALIASES.get(name, name), value.lower()))
    return found


def longhands(name: str, value: str) -> Iterator[tuple[str, str]]:
    """The valid properties that one declaration sets."""
    if name == "font":
        yield from _font(value).items()
    elif name == "all":
        yield from ((one, value) for one in RESET_BY_ALL if value in GLOBAL_KEYWORDS)
    elif value in GLOBAL_KEYWORDS or (value and (name not in VALID or VALID[name](value))):
        yield name, value


def _font(value: str) -> dict[str, str]:
    if value in GLOBAL_KEYWORDS:
        return dict.fromkeys(FONT_PARTS, value)
    parts = {"font-style": "normal", "font-weight": "normal"}
    for token in lex(value):
        word = token.serialize() if token.type != "error" else ""
        if word in ("italic", "oblique"):
            parts["font-style"] = word
        elif WEIGHT.fullmatch(word) and word != "0":
            if word != "normal":
                parts["font-weight"] = word
        elif font_size(word) is not None:
            return {**parts, "font-size": word}
    return {}
