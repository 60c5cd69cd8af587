"""The trail that leads from the home page to this one."""

from extraction.blocks.model import View
from extraction.discovery.model import Crumb


def read_breadcrumb(view: View) -> list[Crumb]:
    """The pages above this one, from the top."""
    document, layout = view.layout.document, view.layout
    for element in document.elements:
        if "breadcrumb" in element.attrs.get("class", ""):
            anchors = document.all("a", element)
            return [
                Crumb(layout.text(a), document.resolve(a.attrs.get("href", ""))) for a in anchors
            ]
    return []
