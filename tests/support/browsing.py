"""Small sites held in a dict, and what discovery makes of them."""

from urllib.parse import urljoin

from extraction.discovery.hierarchy import arrange
from extraction.discovery.navigation import read_navigation
from extraction.discovery.scope import CrawlScope
from extraction.html.parsing import parse
from extraction.sdom.adapter import PageReader
from extraction.values.context import Options
from extraction.visual.building import lay_out

ORIGIN = "https://site.example"
PROSE = "<p>This paragraph is long enough to be the page's own text, and says little else.</p>"


def navigate(html, path="/"):
    return read_navigation(PageReader(lay_out(parse(html, urljoin(ORIGIN, path))), Options()).view)


def short(url):
    return url and url.removeprefix(ORIGIN)


def page(title, body="", before="", after="", head=""):
    return (
        f"<!DOCTYPE html><title>{title} - Site</title>{head}"
        f"{before}<div><h1>{title}</h1>{body}</div>{after}"
    )


def link(href, text):
    return f'<a href="{href}">{text}</a>'


def listed(*items):
    """A list of (href, text) pairs; a third member is put into the item, after its link."""
    inner = "".join(f"<li>{link(href, text)}{''.join(rest)}</li>" for href, text, *rest in items)
    return f"<ul>{inner}</ul>"


def trail(*crumbs):
    """A breadcrumb of (href, text) pairs and plain names."""
    parts = (crumb if isinstance(crumb, str) else link(*crumb) for crumb in crumbs)
    return f"<p>{' › '.join(parts)}</p>"


def goods(*hrefs):
    card = '<div><a href="{0}"><img src="/{1}.jpg"></a><h3><a href="{0}">{2}</a></h3>'
    card += "<p>£{1}.50</p></div>"
    cards = (card.format(href, price, name_of(href)) for price, href in enumerate(hrefs, 12))
    return f"<div>{''.join(cards)}</div>"


def product(href, body="", before=""):
    offer = f"<p>£12.50</p><form><button>Add to basket</button></form>{PROSE}"
    return page(name_of(href), offer + body, before)


def name_of(href):
    return f"Fine {href.rpartition('/')[2].removesuffix('.html')}"


class Browsed:
    """The pages that a scope asks for, and their places."""

    def __init__(self, site, start="/", **options):
        self.pages = {ORIGIN + start: navigate(site[start], start)}
        self.scope = CrawlScope(ORIGIN + start, self.pages[ORIGIN + start], **options)
        self.requests = [start]
        self.reasons = {}
        for path in self.requests:
            if path not in site:
                continue
            navigation = self.pages[ORIGIN + path] = navigate(site[path], path)
            for choice in self.scope.choose(ORIGIN + path, navigation):
                target = short(choice.link.url)
                self.reasons[path, target] = choice.reason
                if choice.follow and target not in self.requests:
                    self.requests.append(target)
        self.placed = self.arranged(list(self.pages.items()))
        self.parents = {path: short(place.parent) for path, place in self.placed.items()}
        self.documents = {path: short(place.document) for path, place in self.placed.items()}

    def arranged(self, pages):
        known = dict(pages)
        placed = arrange(lambda: pages, self.scope, lambda url: url if url in known else None)
        return {short(url): place for url, place in placed.items()}
