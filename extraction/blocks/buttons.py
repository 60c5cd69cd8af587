"""The buttons that buy."""

from dataclasses import dataclass
from functools import lru_cache

from extraction.blocks.measures import SCRIPTED_LINKS, line_at
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

MAX_LINE_LENGTH = 100
MAX_LABEL_LENGTH = 40
# Words in an element this far inside a control are still its label.
LABEL_DEPTH = 3
NAMING_ATTRIBUTES = ("class", "id", "name", "src")
CONTROLS = ("button", "input", "a")


@dataclass(frozen=True, slots=True)
class Button:
    element: Element
    # Its own line or, for a picture, the nearest.
    line: Line


def find_buttons(layout: Layout) -> list[Button]:
    """The shown controls whose label says that they buy or, failing those, whose name does."""
    buy, alone = phrases("offers", "buy"), phrases("offers", "buy_alone")
    found = []
    for line in layout.lines:
        text = line.folded
        if line.hidden or len(text) > MAX_LINE_LENGTH:
            continue
        if buy.search(text) or not alone.all.isdisjoint(text.split()):
            found += _buttons_in(line)[:1]
    controls = [*layout.document.all("input"), *layout.document.all("button")]
    mute = [one for one in controls if not layout.has_text(one) and _is_labelled_buy(one)]
    if not found and not mute:
        links = layout.document.all("a")
        scripted = (one for one in links if one.attrs.get("href", "#").startswith(SCRIPTED_LINKS))
        mute = list(filter(_is_named_buy, (*controls, *scripted)))
    shown = (one for one in mute if layout.runs and not layout.style(one).hidden)
    found += [Button(one, line_at(layout, one)) for one in shown]
    return sorted(found, key=lambda button: button.element.index)


def _is_labelled_buy(control: Element) -> bool:
    attrs = control.attrs
    label = attrs.get("alt") or attrs.get("title") or attrs.get("aria-label")
    return bool(label and phrases("offers", "buy").starts(fold(label)))


def _is_named_buy(control: Element) -> bool:
    """A button in an unknown language, or one that is a picture, is still named in English."""
    attrs = control.attrs
    if control.tag == "input" and attrs.get("type") not in ("image", "submit", "button"):
        return False
    return any(_says_buy(attrs[key]) for key in NAMING_ATTRIBUTES if key in attrs)


@lru_cache(maxsize=4096)
def _says_buy(name: str) -> bool:
    letters = name.lower().replace("-", "").replace("_", "")
    return any(word in letters for word in phrases("offers", "buy_class").all)


def _buttons_in(line: Line) -> list[Button]:
    buy, alone = phrases("offers", "buy"), phrases("offers", "buy_alone")
    found = []
    for run in line.runs:
        control = control_of(run.element)
        text = line.folded if len(line.runs) == 1 else fold(run.text)
        says_so = buy.search(text) or buy.starts(line.folded) or (control and alone.is_all_of(text))
        if says_so and len(text) <= MAX_LABEL_LENGTH:
            found.append(Button(control or run.element, line))
    return found


def control_of(element: Element) -> Element | None:
    """The button or link of which the element is the label."""
    holder: Element | None = element
    for _ in range(LABEL_DEPTH + 1):
        if holder is None or holder.tag in CONTROLS:
            return holder
        holder = holder.parent
    return None


def is_disabled(control: Element) -> bool:
    attrs = control.attrs
    is_named_so = "disabled" in attrs.get("class", "").split()
    return "disabled" in attrs or attrs.get("aria-disabled") == "true" or is_named_so
