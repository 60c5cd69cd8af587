"""A small shop whose pages one template makes, for what only a whole site shows."""

NAMES = ["Alder Kettle", "Birch Teapot", "Cedar Tray", "Dalby Mug", "Elm Board", "Fir Ladle"]
NAMES += ["Gorse Jug", "Holly Bowl"]
BUTTON = "<form class=buy><button>Add to basket</button></form>"


def path_of(name):
    return f"/p/{name.lower().replace(' ', '-')}"


def price_of(name):
    return 20 + 5 * NAMES.index(name)


def page(title, body, kind="text", head=""):
    links = '<a href="/">Home</a> <a href="/shop/">Kitchen</a> <a href="/delivery">Notes</a>'
    return (
        f"<html lang=en><title>{title}</title>{head}<nav>{links}</nav>"
        f"<main class={kind}><h1>{title}</h1>{body}</main></html>"
    )


def plain_offer(name):
    return f"<p class=price>£{price_of(name)}.00</p>{BUTTON}"


def plain_card(name):
    return f"<p>£{price_of(name)}.00</p>"


def listing(names, card=plain_card, above="", below=""):
    cards = "".join(
        f'<li class=card><a href="{path_of(name)}"><img src="/i{path_of(name)}.jpg" alt="">'
        f"<h3>{name}</h3></a>{card(name)}</li>"
        for name in names
    )
    return page("Kitchen", f"{above}<ul class=grid>{cards}</ul>{below}", "listing")


def shop(offer=plain_offer, card=plain_card, notes="<p>We pack with care.</p>", above=""):
    """Its pages by their paths. `offer` and `card` give the HTML for a product's name."""
    return {
        "/": page("Welcome", "<p>Goods for the kitchen.</p>", "home"),
        "/shop/": listing(NAMES, card, above),
        "/delivery": page("Notes", notes),
        **{
            path_of(name): page(name, f"<div class=offer>{offer(name)}</div>", "product")
            for name in NAMES
        },
    }
