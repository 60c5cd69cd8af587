"""From the declarations that won the cascade to an element's look."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from extraction.css.declarations import GLOBAL_KEYWORDS, PENDING_FONT, longhands
from extraction.css.style import Style
from extraction.css.values import color, font_size, lex, pixels, substitute

INITIAL = {"color": "black", "font-size": "medium", "font-weight": "normal", "font-style": "normal"}
BOLD_FROM = 600
FAR_OFF_SCREEN = -900
OUT_OF_FLOW = ("absolute", "fixed")
RAISING = ("super", "top", "text-top")
# Icon fonts draw their pictures with characters of the private use area.
PRIVATE_USE = range(0xE000, 0xF900)


class Variables(dict[str, str]):
    """Custom properties. They never change once handed down, so they can be part of a key."""

    __hash__ = object.__hash__  # type: ignore[assignment]


@dataclass(frozen=True, slots=True, eq=False)
class Computed:
    """A style, with the rest of what an element hands down to its children."""

    style: Style = field(default_factory=Style)
    variables: Variables = field(default_factory=Variables)
    # Hidden in a way that a child can undo, unlike `display: none`.
    invisible: bool = False

    @property
    def is_unseen(self) -> bool:
        return self.invisible or not self.style.size


def compute(declared: dict[str, str], parent: Computed, rem: float, removed: bool) -> Computed:
    """`removed` says that `display: none` won; `declared` has the display it would else have."""
    variables = _variables(declared, parent.variables)
    values = _resolved(declared, variables)
    above = parent.style
    size = font_size(values["font-size"], above.size, rem) if "font-size" in values else None
    size = above.size if size is None else size
    invisible = values.get("visibility", "hidden" if parent.invisible else "visible") != "visible"
    display = _display(values, above)
    concealed = removed or values.get("display") == "none" or _is_out_of_sight(values)
    decoration = values.get("text-decoration", "")
    spacing = values.get("white-space")
    style = Style(
        display=display,
        size=size,
        bold=_is_bold(values["font-weight"]) if "font-weight" in values else above.bold,
        italic=values["font-style"] != "normal" if "font-style" in values else above.italic,
        underlined=above.underlined or "underline" in decoration,
        struck=above.struck or "line-through" in decoration,
        color=color(values.get("color", "")) or above.color,
        raised=display.startswith("inline") and (above.raised or _is_raised(values)),
        hidden=above.hidden - parent.is_unseen + concealed + (invisible or not size),
        keeps_line_breaks=spacing.startswith(("pre", "break"))
        if spacing
        else above.keeps_line_breaks,
        before=_generated(values.get("before", "")),
        after=_generated(values.get("after", "")),
    )
    return Computed(style, variables, invisible)


def _variables(declared: dict[str, str], inherited: Variables) -> Variables:
    own = {name: value for name, value in declared.items() if name[0] == "-"}
    if not own:
        return inherited
    variables = Variables(inherited, **own)
    for name, value in own.items():
        if "var(" in value or value in GLOBAL_KEYWORDS:
            filled = inherited.get(name) if value == "inherit" else substitute(value, variables)
            if filled is None or filled in GLOBAL_KEYWORDS:
                del variables[name]
            else:
                variables[name] = filled
    return inherited if variables == inherited else variables


def _resolved(declared: dict[str, str], variables: Mapping[str, str]) -> dict[str, str]:
    """Plain values only: what is left out is inherited, or has its initial value."""
    values = {}
    for name, value in declared.items():
        if name[0] == "-":
            continue
        if "var(" in value:
            source = "font" if value.startswith(PENDING_FONT) else name
            filled = substitute(value.removeprefix(PENDING_FONT), variables) or ""
            value = dict(longhands(source, filled.lower())).get(name, "unset")
        if value == "initial" and name in INITIAL:
            values[name] = INITIAL[name]
        elif value not in GLOBAL_KEYWORDS:
            values[name] = value
    return values


def _display(values: dict[str, str], parent: Style) -> str:
    display = values.get("display", "inline").removeprefix("-webkit-").replace(" ", "-")
    is_item = parent.display.endswith(("flex", "grid"))
    is_loose = values.get("float", "none") != "none" or values.get("position") in OUT_OF_FLOW
    if display.startswith("inline") and (is_item or is_loose):
        return display.removeprefix("inline").removeprefix("-") or "block"
    return "block" if display == "none" else display


def _is_bold(weight: str) -> bool:
    return int(weight) >= BOLD_FROM if weight.isdecimal() else weight.startswith("bold")


def _is_raised(values: dict[str, str]) -> bool:
    """Small text that is lifted, by its alignment or by an offset."""
    lifted = values.get("position") == "relative" and values.get("top", "").startswith("-")
    alignment = values.get("vertical-align")
    return alignment == "super" or ("font-size" in values and (lifted or alignment in RAISING))


def _is_out_of_sight(values: dict[str, str]) -> bool:
    """The ways of hiding that keep text for screen readers, or fold it away."""

    def at_most(limit: float, *names: str) -> bool:
        amounts = (pixels(values[name]) for name in names if name in values)
        return any(amount is not None and amount <= limit for amount in amounts)

    if values.get("position") in OUT_OF_FLOW:
        clipped = values.get("clip", "").startswith(("rect(0", "rect(1px"))
        cut_away = values.get("clip-path") in ("inset(50%)", "inset(100%)")
        if clipped or cut_away or at_most(FAR_OFF_SCREEN, "left", "top"):
            return True
    # A height of 0 is not among these: with padding it is how a box keeps its proportions.
    speck = at_most(1, "width") and at_most(1, "height")
    folded = values.get("overflow") == "hidden" and (speck or at_most(0, "max-height"))
    return folded or at_most(FAR_OFF_SCREEN, "text-indent")


def _generated(content: str) -> str:
    """The text that a `content` value shows."""
    if not content:
        return ""
    text = "".join(token.value for token in lex(content) if token.type == "string")
    return "" if not text.strip() or any(ord(one) in PRIVATE_USE for one in text) else text
