"""Small shop pages in the shapes that shop software and hand-made sites give them."""

import extraction

URL = "https://shop.example/kitchen/bowls"
GOODS = [
    ("Walnut serving tray", "32.00"),
    ("Maple salad bowl", "18.50"),
    ("Ash cooking spoon", "7.00"),
    ("Elm bread board", "45.00"),
    ("Oak pepper mill", "29.95"),
]
OTHER_GOODS = [("Linen apron", "24.00"), ("Cotton oven glove", "9.00"), ("Tea towel", "6.50")]
MENU = '<nav><a href="/">Home</a> <a href="/kitchen">Kitchen</a> <a href="/help">Help</a></nav>'
CARD = (
    '<div class="card"><a href="/p/{slug}"><img src="/i/{slug}.jpg"></a>'
    '<h3><a href="/p/{slug}">{name}</a></h3><p>${price}</p></div>'
)


def cards(template=CARD, goods=GOODS, between=""):
    """The template filled in for each of the goods."""
    return between.join(
        template.format(name=name, price=price, slug=name.lower().replace(" ", "-"), n=number)
        for number, (name, price) in enumerate(goods, 1)
    )


def page(body, title="<h1>Bowls</h1>"):
    return (
        f'<!DOCTYPE html><html lang="en"><title>Shop</title><body>{MENU}{title}{body}'
        "<footer><p>Free delivery over $50</p></footer>"
    )


def fields(html, url=URL):
    return [record.fields for record in extraction.extract(html, url=url)]


def offers(html, url=URL):
    """Each record's name and price."""
    return [(found.get("name"), found.get("price")) for found in fields(html, url)]


def kind(html, url=URL):
    return extraction.analyze(html, url=url).kind
