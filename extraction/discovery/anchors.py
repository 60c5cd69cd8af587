"""A page's links as a reader meets them."""

from dataclasses import dataclass
from functools import lru_cache

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import Address, address
from extraction.visual.areas import Run
from extraction.visual.layout import join_runs
from extraction.vocabulary import fold, phrases

MAX_TEXT_LENGTH = 120
# A link round a whole card is known by how it begins.
MAX_TEXT_RUNS = 12
ORNAMENTS = " <>«»‹›←→↑⇐⇒⟨⟩〈〉《》◀▶◄►▸▹❮❯➔➜⟵⟶≪≫-–—|[](){}【】.…:·•*+"


@dataclass(slots=True, eq=False)
class Anchor:
    element: Element
    # Without its fragment.
    url: str
    address: Address
    # What it shows, or else what its picture or tooltip says.
    text: str
    # The text folded, without arrows and brackets.
    label: str
    runs: list[Run]
    region: Region
    has_fragment: bool

    def leads_to_top(self, here: Address) -> bool:
        """Whether it only scrolls up. It may name the listing's first page, and not this one."""
        if self.address.path != here.path or not self.address.parameters <= here.parameters:
            return False
        fragment = self.element.attrs["href"].partition("#")[2].lower()
        said = {fragment or "top", self.label, self.tooltip}
        return not all(said.isdisjoint(phrases("navigation", way).all) for way in ("top", "up"))

    @property
    def tooltip(self) -> str:
        attrs = self.element.attrs
        return label_of(attrs.get("aria-label") or attrs.get("title") or "")


def read_anchors(view: View) -> list[Anchor]:
    """The links that lead to web pages, this one included, in order."""
    layout, document = view.layout, view.layout.document
    anchors, here = [], address(document.url or "")
    for element in (*document.all("a"), *document.all("area")):
        url = target_of(document, element.attrs.get("href"))
        if url is None:
            continue
        start, end = layout.run_starts[element.index], layout.run_ends[element.index]
        runs = layout.runs[start : min(end, start + MAX_TEXT_RUNS)]
        text = (join_runs(runs) or unseen_text(document, element))[:MAX_TEXT_LENGTH]
        region = view.regions.of(element)
        has_fragment = "#" in element.attrs["href"]
        anchor = Anchor(
            element, url, address(url), text, label_of(text), runs, region, has_fragment
        )
        if not (has_fragment and anchor.leads_to_top(here)):
            anchors.append(anchor)
    return anchors


def target_of(document: Document, href: str | None) -> str | None:
    """The page that an address leads to."""
    if href is None:
        return None
    if href.startswith("#"):
        return (document.url or "").partition("#")[0]
    return document.resolve(href.partition("#")[0])


@lru_cache(maxsize=8192)
def label_of(text: str) -> str:
    return fold(text).strip(ORNAMENTS)


def resembles(label: str, title: str) -> bool:
    """Whether a link's label could be short for a page's title, or the title for the label."""
    return bool(label and title) and (label in title or title in label)


def names_of(element: Element) -> str:
    """The words by which the markup calls an element: weak hints."""
    attrs = element.attrs
    return f"{attrs.get('class', '')} {attrs.get('id', '')}".lower()


def unseen_text(document: Document, element: Element) -> str:
    """What a link without text says by its picture or tooltip."""
    image = document.first("img", element) or element
    attrs = element.attrs
    said = image.attrs.get("alt") or attrs.get("aria-label") or attrs.get("title") or ""
    return " ".join(said.split())
