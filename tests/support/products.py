"""Small product pages."""

import json

import extraction

URL = "https://shop.example/p/kettle"
BUTTON = '<form action="/basket"><button>Add to basket</button></form>'


def page(body, *, head="", lang="en", button=BUTTON, before="", after="", name="Kettle Pro"):
    return (
        f'<html lang="{lang}"><head><title>{name} | Hearth</title>{head}</head><body>'
        f'<nav><a href="/">Home</a> <a href="/help">Help</a></nav>{before}'
        f"<main><h1>{name}</h1>{body}{button}</main>{after}</body></html>"
    )


def product(body, *, url=URL, locale=None, currency=None, **parts):
    """The one record of a page with this body under its title."""
    [record] = extraction.extract(page(body, **parts), url, locale=locale, currency=currency)
    return record


def fields(body, **parts):
    return product(body, **parts).fields


def json_ld(**stated):
    data = {"@context": "https://schema.org", "@type": "Product", "name": "Kettle Pro", **stated}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'
