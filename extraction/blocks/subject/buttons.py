"""The buttons that buy."""

from dataclasses import dataclass

from extraction.blocks.subject.surroundings import line_at
from extraction.html.element import Element
from extraction.visual.areas import Line
from extraction.visual.layout import Layout
from extraction.vocabulary import fold, phrases

MAX_LINE_LENGTH = 100
MAX_LABEL_LENGTH = 40
# Words in an element this far inside a control are still its label.
LABEL_DEPTH = 3
CONTROLS = ("button", "input", "a")


@dataclass(frozen=True, slots=True)
class Button:
    element: Element
    # Its own line or, for a picture, the nearest.
    line: Line


def find_buttons(layout: Layout) -> list[Button]:
    """Every shown control whose label says that it buys, in order."""
    buy, alone = phrases("offers", "buy"), phrases("offers", "buy_alone")
    found = []
    for line in layout.lines:
        text = line.folded
        if line.hidden or len(text) > MAX_LINE_LENGTH:
            continue
        if buy.search(text) or not alone.all.isdisjoint(text.split()):
            found += _buttons_in(line)[:1]
    for element in (*layout.document.all("input"), *layout.document.all("button")):
        attrs = element.attrs
        label = attrs.get("alt") or attrs.get("title") or attrs.get("aria-label")
        is_mute = label and not layout.has_text(element) and not layout.style(element).hidden
        if is_mute and layout.runs and buy.starts(fold(label or "")):
            found.append(Button(element, line_at(layout, element)))
    return sorted(found, key=lambda button: button.element.index)


def _buttons_in(line: Line) -> list[Button]:
    found = []
    for run in line.runs:
        control = control_of(run.element)
        text = line.folded if len(line.runs) == 1 else fold(run.text)
        says_so = phrases("offers", "buy").search(text) or phrases("offers", "buy").starts(
            line.folded
        )
        if len(text) <= MAX_LABEL_LENGTH and (
            says_so or (control and phrases("offers", "buy_alone").is_all_of(text))
        ):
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
