"""From the declarations that won the cascade to an element's look."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from extraction.css.declarations import GLOBAL_KEYWORDS, PENDING_FONT, longhands
from extraction.css.hiding import OUT_OF_FLOW, is_out_of_sight, is_transparent
from extraction.css.style import Style
from extraction.css.values import ATTRIBUTE_MARK, color, font_size, generated_text, substitute
from extraction.html.element import Element

INITIAL = {"color": "black", "font-size": "medium", "font-weight": "normal", "font-style": "normal"}
INITIAL |= {"visibility": "visible", "white-space": "normal"}
BOLD_FROM = 600
RAISING = ("super", "top", "text-top")
CITED_ATTRIBUTE = re.compile(f"{ATTRIBUTE_MARK}(.*?){ATTRIBUTE_MARK}")


class Variables(dict[str, str]):
    """Custom properties. They never change once handed down, so they can be part of a key."""

    __hash__ = object.__hash__  # type: ignore[assignment]


@dataclass(frozen=True, slots=True, eq=False)
class Computed:
    """A style, with the rest of what an element hands down to its children."""

    style: Style
    variables: Variables
    # Hidden in a way that a child can undo, unlike `display: none`.
    invisible: bool = False
    # Its own `text-decoration`, which a child may ask to inherit.
    decoration: str = ""
    # Whether it is the outermost box of a part that takes its room in the flow and shows nothing.
    is_blank: bool = False
    # Whether its generated text has places for the element's attributes.
    cites_attributes: bool = False

    @property
    def is_unseen(self) -> bool:
        return self.invisible or not self.style.size


Fields = tuple[Style, Variables, bool, str, bool, bool]


def compute(
    declared: dict[str, str], generated: dict[str, dict[str, str]], parent: Computed, rem: float
) -> Fields:
    """The fields of a `Computed`. `generated` holds what is declared for `before` and `after`."""
    variables = _variables(declared, parent.variables)
    values = _resolved(declared, variables, parent)
    above = parent.style
    size = font_size(values["font-size"], above.size, rem) if "font-size" in values else None
    size = above.size if size is None else size
    invisible = values.get("visibility", "hidden" if parent.invisible else "visible") != "visible"
    display = _display(values, above)
    concealed = values.get("display") == "none" or is_out_of_sight(values)
    transparent = is_transparent(values)
    is_in_flow = values.get("position") not in OUT_OF_FLOW
    is_blank = (invisible or transparent) and is_in_flow and not (concealed or above.hidden)
    # A line through or under text does not reach into boxes that stand on their own.
    is_lined = is_in_flow and not display.startswith("inline-") and not _floats(values, above)
    decoration = values.get("text-decoration", "")
    spacing = values.get("white-space")
    style = Style(
        display=display,
        size=size,
        bold=_is_bold(values["font-weight"]) if "font-weight" in values else above.bold,
        italic=values["font-style"] != "normal" if "font-style" in values else above.italic,
        underlined=(is_lined and above.underlined) or "underline" in decoration,
        struck=(is_lined and above.struck) or "line-through" in decoration,
        color=(color(values["color"]) if "color" in values else None) or above.color,
        raised=display.startswith("inline") and (above.raised or _is_raised(values)),
        hidden=above.hidden
        - parent.is_unseen
        + (concealed or (transparent and not invisible))
        + (invisible or not size),
        keeps_line_breaks=spacing.startswith(("pre", "break"))
        if spacing
        else above.keeps_line_breaks,
    )
    if generated:
        host = Computed(style, variables, invisible, decoration)
        before, after = (_shown_text(generated.get(one), host, rem) for one in ("before", "after"))
        style = style._replace(before=before, after=after)
    cites_attributes = ATTRIBUTE_MARK in style.before + style.after
    return style, variables, invisible, decoration, is_blank, cites_attributes


def with_attributes(style: Style, element: Element) -> Style:
    """The style with the element's attributes in the places that `attr()` left for them."""

    def filled(text: str) -> str:
        return CITED_ATTRIBUTE.sub(lambda cited: element.attrs.get(cited[1], ""), text)

    return style._replace(before=filled(style.before), after=filled(style.after))


def _shown_text(declared: dict[str, str] | None, host: Computed, rem: float) -> str:
    """The text of a `::before` or `::after`, unless it is hidden, as a tooltip's is."""
    if not declared or "content" not in declared:
        return ""
    style, variables, *_ = compute(declared, {}, host, rem)
    if style.hidden > host.style.hidden:
        return ""
    return generated_text(substitute(declared["content"], variables) or "")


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


def _resolved(
    declared: dict[str, str], variables: Mapping[str, str], parent: Computed
) -> dict[str, str]:
    """Plain values only: what is left out is inherited, or has its initial value."""
    values = {}
    for name, value in declared.items():
        if name[0] == "-":
            continue
        if "var(" in value:
            source = "font" if value.startswith(PENDING_FONT) else name
            filled = substitute(value.removeprefix(PENDING_FONT), variables) or ""
            value = dict(longhands(source, filled.lower())).get(name, "unset")
        if value == "inherit":
            asked = {"shown-as": parent.style.display, "text-decoration": parent.decoration}
            value = asked.get(name, value)
        if value == "initial" and name in INITIAL:
            values[name] = INITIAL[name]
        elif value not in GLOBAL_KEYWORDS:
            values[name] = value
    return values


def _display(values: dict[str, str], parent: Style) -> str:
    display = values.get("shown-as", "inline").removeprefix("-webkit-").replace(" ", "-")
    is_loose = _floats(values, parent) or values.get("position") in OUT_OF_FLOW
    if display.startswith("inline") and (_arranges(parent) or is_loose):
        return display.removeprefix("inline").removeprefix("-") or "block"
    return "block" if display == "none" else display


def _arranges(parent: Style) -> bool:
    return parent.display.endswith(("flex", "grid"))


def _floats(values: dict[str, str], parent: Style) -> bool:
    return values.get("float", "none") != "none" and not _arranges(parent)


def _is_bold(weight: str) -> bool:
    return int(weight) >= BOLD_FROM if weight.isdecimal() else weight.startswith("bold")


def _is_raised(values: dict[str, str]) -> bool:
    """Small text that is lifted, by its alignment or by an offset."""
    lifted = values.get("position") == "relative" and values.get("top", "").startswith("-")
    alignment = values.get("vertical-align")
    return alignment == "super" or ("font-size" in values and (lifted or alignment in RAISING))
