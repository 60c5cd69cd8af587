"""The page on which a listing continues."""

from extraction.blocks.model import View


def next_page(view: View) -> str | None:
    document = view.layout.document
    for element in (*document.all("link"), *document.all("a")):
        if element.attrs.get("rel") == "next":
            return document.resolve(element.attrs.get("href", ""))
    return None
