"""The ways of putting a box out of sight other than `display: none`."""

import re

from extraction.css.values import pixels

Values = dict[str, str]
FAR_OFF_SCREEN = -900
OUT_OF_FLOW = ("absolute", "fixed")
CLIPPING = ("hidden", "clip")
NO_OPACITY = re.compile(r"0*\.?0+%?")
SHRUNK = re.compile(r"\bscale[xy]?\(0\s*[,)]")
SLID_AWAY = re.compile(r"\btranslate(?:x|y|3d)?\(\s*(?:0(?:px)?\s*,\s*)?-?1\d\d%")


def is_out_of_sight(values: Values) -> bool:
    """Kept for screen readers, folded away, or waiting beside the screen as a drawer does."""
    return (
        (values.get("position") in OUT_OF_FLOW and _is_cut_or_moved_away(values))
        or ("overflow" in values and _is_collapsed(values))
        or _at_most(values, FAR_OFF_SCREEN, "text-indent")
        or values.get("content-visibility") == "hidden"
    )


def is_transparent(values: Values) -> bool:
    """Whether it takes its room and shows nothing. An animation would bring it in by itself."""
    if values.get("animation", "none") != "none":
        return False
    return bool(
        NO_OPACITY.fullmatch(values.get("opacity", ""))
        or SHRUNK.search(values.get("transform", ""))
    )


def _is_cut_or_moved_away(values: Values) -> bool:
    return (
        values.get("clip", "").startswith(("rect(0", "rect(1px"))
        or values.get("clip-path") in ("inset(50%)", "inset(100%)")
        or _at_most(values, FAR_OFF_SCREEN, "left", "top")
        or (values["position"] == "fixed" and bool(SLID_AWAY.search(values.get("transform", ""))))
    )


def _is_collapsed(values: Values) -> bool:
    if values["overflow"].rpartition(" ")[2] not in CLIPPING:
        return False
    # With padding in percent, a height of 0 is how a box keeps its proportions.
    is_propped = "padding" in values or not _at_most(values, 0, "min-height", default="0")
    is_flat = _at_most(values, 0, "height", "max-height") and not is_propped
    is_speck = _at_most(values, 1, "width") and _at_most(values, 1, "height")
    # A width of 0 is also how a flexible box is told to share the room.
    is_thin = _at_most(values, 0, "width", "max-width") and values.get("position") in OUT_OF_FLOW
    return is_flat or is_speck or is_thin


def _at_most(values: Values, limit: float, *names: str, default: str = "") -> bool:
    for name in names:
        value = values.get(name, default)
        if value and (amount := pixels(value)) is not None and amount <= limit:
            return True
    return False
