"""A django-oscar shop with its stock templates, in one file, for `live_shop` to run.

It runs in an environment of its own, as `oscar_shop.py FOLDER STEP`. The steps are `fill`,
`serve PORT`, `change`, and `dump` for the database's products as JSON.
"""

import io
import json
import random
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import django
import oscar
from django.conf import settings
from django.core.management import call_command
from oscar import defaults

FOLDER = Path(sys.argv[1])
settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.startswith("OSCAR_")}
    | {"OSCAR_SHOP_NAME": "Fell & Field", "OSCAR_PRODUCTS_PER_PAGE": 8},
    SECRET_KEY="only on loopback",
    DEBUG=True,
    SITE_ID=1,
    LANGUAGE_CODE="en-gb",
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=FOLDER / "media",
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": FOLDER / "shop.db"}},
    HAYSTACK_CONNECTIONS={
        "default": {
            "ENGINE": "haystack.backends.whoosh_backend.WhooshEngine",
            "PATH": str(FOLDER / "index"),
        }
    },
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
        "django.contrib.flatpages.middleware.FlatpageFallbackMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                    "oscar.apps.search.context_processors.search_form",
                    "oscar.apps.checkout.context_processors.checkout",
                    "oscar.core.context_processors.metadata",
                ]
            },
        }
    ],
)
django.setup()

# Models can be imported only once Django is set up.
# ruff: noqa: E402
from django.apps import apps
from django.conf.urls.static import static
from django.contrib.flatpages.models import FlatPage
from django.core.files.base import ContentFile
from django.db import transaction
from django.urls import include, path
from oscar.apps.catalogue.categories import create_from_breadcrumbs
from oscar.apps.catalogue.models import Product, ProductClass
from oscar.apps.partner.models import Partner, StockRecord
from oscar.apps.partner.strategy import Selector
from PIL import Image
from sorl.thumbnail import get_thumbnail

urlpatterns = [
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include(apps.get_app_config("oscar").urls[0])),
    *static(settings.MEDIA_URL, document_root=settings.MEDIA_ROOT),
]

# A category, the things in it, and how many.
RANGES = (
    ("Camping > Cooking", ("Kettle", "Stove", "Mess Tin"), 18),
    ("Camping > Shelter > Tents", ("Tent", "Bivvy"), 10),
    ("Camping > Shelter > Tarps", ("Tarp",), 5),
    ("Clothing > Jackets", ("Jacket", "Smock"), 9),
    ("Clothing > Shirts", ("Shirt",), 6),
    ("Lighting", ("Lantern", "Head Torch"), 12),
)
FELLS = ("Askham", "Bowfell", "Catbells", "Dodd", "Eskdale", "Fairfield", "Glaramara", "Helvellyn")
STYLES = ("Classic", "Ultralight", "Expedition", "Compact", "Trail")
MATERIALS = ("Aluminium", "Cotton", "Nylon", "Titanium")
SIZES = ("Small", "Medium", "Large")
FLAT_PAGES = {
    "Terms": "<p>Goods may be returned within 30 days. Our liability is limited to £100.00.</p>",
    "Delivery": "<table class='table'><tr><th>Service</th><th>Time</th><th>Cost</th></tr>"
    "<tr><td>Standard</td><td>3 to 5 days</td><td>£3.95</td></tr>"
    "<tr><td>Next day</td><td>1 day</td><td>£6.95</td></tr>"
    "<tr><td>Highlands and islands</td><td>5 days</td><td>£12.50</td></tr></table>",
}
rng = random.Random(1)


def fill() -> None:
    call_command("migrate", verbosity=0)
    with transaction.atomic():
        goods = ProductClass.objects.create(name="Outdoor goods")
        for name in ("Material", "Weight", "Size"):
            goods.attributes.create(name=name, code=name.lower(), type="text")
        for category, things, count in RANGES:
            names = [f"{a} {b} {c}" for a in FELLS for b in STYLES for c in things]
            for name in rng.sample(names, count):
                add_product(goods, name, category)
        for product in rng.sample(list(Product.objects.browsable().order_by("pk")), 7):
            product.categories.add(create_from_breadcrumbs("Gifts"))
        add_flat_pages()
    call_command("rebuild_index", interactive=False, verbosity=0)


def add_product(goods: ProductClass, name: str, category: str) -> None:
    has_sizes = category.startswith("Clothing") and rng.random() < 0.6
    material = rng.choice(MATERIALS)
    product = Product(
        product_class=goods,
        structure=Product.PARENT if has_sizes else Product.STANDALONE,
        title=name,
        upc=make_upc(),
        description=f"The {name} is made of {material.lower()}, and was tried on the fells for "
        f"{rng.randint(2, 9)} winters. It packs small and dries quickly.",
    )
    product.attr.material = material
    product.attr.weight = f"{rng.randint(90, 2400)} g"
    product.save()
    product.categories.add(create_from_breadcrumbs(category))
    picture = io.BytesIO()
    Image.new("RGB", (600, 600), tuple(rng.randbytes(3))).save(picture, "JPEG")
    product.images.create(original=ContentFile(picture.getvalue(), f"{product.slug}.jpg"))
    price = rng.randint(8, 240) + Decimal(rng.choice(("0.00", "0.50", "0.99")))
    if not has_sizes:
        add_stock(product, price)
        return
    for step, size in enumerate(SIZES):
        child = Product(
            parent=product, structure=Product.CHILD, title=f"{name} - {size}", upc=make_upc()
        )
        child.attr.size = size
        child.save()
        add_stock(child, price + 2 * step)


def add_stock(product: Product, price: Decimal) -> None:
    product.stockrecords.create(
        partner=Partner.objects.get_or_create(name="Warehouse")[0],
        partner_sku=f"FF-{1000 + product.pk}",
        price=price,
        num_in_stock=0 if rng.random() < 0.15 else rng.randint(1, 40),
    )


def make_upc() -> str:
    digits = [rng.randint(0, 9) for _ in range(11)]
    check = -(3 * sum(digits[::2]) + sum(digits[1::2])) % 10
    return "".join(map(str, [*digits, check]))


def add_flat_pages() -> None:
    """The stock templates link to no flat page, so a category's description does."""
    lighting = create_from_breadcrumbs("Lighting")
    for title, content in FLAT_PAGES.items():
        page = FlatPage.objects.create(url=f"/{title.lower()}/", title=title, content=content)
        page.sites.add(settings.SITE_ID)
        lighting.description += f'<p>Please read our <a href="{page.url}">{title}</a> page.</p>'
    lighting.save()


def change() -> None:
    """Five products and one size get new prices, two sell out, and one is back in stock."""
    records = StockRecord.objects.order_by("pk")
    in_stock = records.filter(num_in_stock__gt=0)
    single = rng.sample(list(in_stock.filter(product__parent=None)), 7)
    for record in [*single[:5], in_stock.filter(product__title__endswith=SIZES[-1])[0]]:
        record.price += rng.choice((-3, 4))
        record.save()
    back = records.filter(num_in_stock=0, product__parent=None)[0]
    for record, count in ((single[5], 0), (single[6], 0), (back, 12)):
        record.num_in_stock = count
        record.save()


def dump() -> None:
    products = []
    for product in Product.objects.browsable().order_by("pk"):
        categories = [category.full_name.split(" > ") for category in product.categories.all()]
        picture = product.primary_image().original
        products.append(
            {
                **offer_of(product),
                "description": product.description,
                "material": product.attr.material,
                "categories": categories,
                "images": [picture.url, get_thumbnail(picture, "440x400", upscale=False).url],
                "variants": [offer_of(child) for child in product.children.order_by("pk")],
            }
        )
    json.dump(products, sys.stdout)


def offer_of(product: Product) -> dict[str, Any]:
    strategy = Selector().strategy()
    offer = (strategy.fetch_for_parent if product.is_parent else strategy.fetch_for_product)(
        product
    )
    return {
        "path": product.get_absolute_url(),
        "name": product.title,
        "gtin": product.upc,
        "price": str(offer.price.excl_tax),
        "currency": offer.price.currency,
        "availability": "InStock" if offer.availability.is_available_to_buy else "OutOfStock",
        "stock_quantity": getattr(offer.availability, "num_available", None) or None,
    }


def serve(port: str) -> None:
    # Threads would lock each other out of SQLite as they make thumbnails.
    call_command("runserver", f"127.0.0.1:{port}", "--noreload", "--nothreading", "--skip-checks")


if __name__ == "__main__":
    {"fill": fill, "serve": serve, "change": change, "dump": dump}[sys.argv[2]](*sys.argv[3:])
