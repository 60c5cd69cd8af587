"""Gathering the regions that a page's markup and headings point to."""

from extraction.blocks.regions.declared import declared_extents
from extraction.blocks.regions.headed import headed_extents
from extraction.blocks.regions.model import Region, Regions
from extraction.html.element import Element
from extraction.html.urls import is_home
from extraction.visual.layout import Layout

MAX_TITLES = 5


def find_regions(layout: Layout) -> Regions:
    heart = _heart(layout)
    extents = [*declared_extents(layout, heart), *headed_extents(layout)]
    by_index = [Region.CONTENT] * len(layout.document.elements)
    for extent in sorted(extents, key=lambda extent: (extent.start, -extent.end)):
        outer = by_index[extent.start]
        if any(extent.start <= element.index < extent.end for element in heart):
            continue
        if outer is extent.region or (extent.region is Region.FEATURED and outer != Region.CONTENT):
            continue
        by_index[extent.start : extent.end] = [extent.region] * (extent.end - extent.start)
    return Regions(by_index)


def _heart(layout: Layout) -> list[Element]:
    """The page's title and its `<main>`: whatever holds one of them is no furniture."""
    document = layout.document
    titles = [
        title
        for title in document.all("h1")[:MAX_TITLES]
        if layout.has_text(title) and not layout.style(title).hidden and not is_logo(layout, title)
    ]
    title = min(titles, key=_is_in_furniture, default=None)
    main = document.first("main")
    if title and main and title not in main and _is_in_furniture(title):
        title = None
    return [element for element in (title, main) if element]


def is_logo(layout: Layout, title: Element) -> bool:
    """Whether a heading leads to the home page, or is named a logo."""
    link = title.closest("a") or layout.document.first("a", title)
    href = link.attrs.get("href", "#") if link else "#"
    address = None if href.startswith("#") else layout.document.resolve(href)
    return is_home(address) or "logo" in title.attrs.get("class", "") + title.attrs.get("id", "")


def _is_in_furniture(title: Element) -> bool:
    holder = title.closest("header", "footer", "nav", "aside")
    return holder is not None and holder.closest("main", "article", "section") is None
