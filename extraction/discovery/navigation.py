"""Reading what a page says of its place in the site."""

from hashlib import blake2b

from extraction.blocks.model import View
from extraction.discovery.breadcrumb import read_breadcrumb
from extraction.discovery.model import Link, LinkKind, Navigation
from extraction.discovery.pagers import next_page


def read_navigation(view: View) -> Navigation:
    layout, document = view.layout, view.layout.document
    next_url = next_page(view)
    links: dict[str, Link] = {}
    for anchor in document.all("a"):
        if url := (document.resolve(anchor.attrs.get("href", "")) or "").partition("#")[0]:
            kind = LinkKind.DOWN if view.regions.is_content(anchor) else LinkKind.MENU
            kind = LinkKind.NEXT if url == next_url else kind
            links.setdefault(url, Link(url, layout.text(anchor), kind, "region"))
    text = "\n".join(line.text for line in layout.lines)
    return Navigation(
        title=document.title,
        links=list(links.values()),
        breadcrumb=read_breadcrumb(view),
        next_url=next_url,
        fingerprint=blake2b(text.encode(errors="replace"), digest_size=12).hexdigest(),
    )
