import pytest

from extraction.values.codes import parse_code, parse_gtin
from extraction.values.ratings import find_rating, find_review_count
from extraction.values.stock import read_stock
from extraction.vocabulary import fold

REMARKS = {
    "InStock": [
        *("In stock", "Availability: In Stock", "Available", "In stock, ships in 2 days"),
        *("有货", "Auf Lager", "En stock", "Disponible", "Disponibile", "Em estoque"),
        *("Op voorraad", "Dostępny", "Skladem", "В наличии", "在庫あり", "재고 있음"),
        *("Còn hàng", "Stok tersedia", "No fuss: in stock", "In stock in 3 colours"),
    ],
    "OutOfStock": [
        *("Sold out", "Not in stock", "Not currently in stock", "In stock: no", "0 in stock"),
        *("Currently not available", "Sorry, this item is out of stock. Tell me when it is back."),
        *("没有现货", "暂时缺货", "Nicht auf Lager", "Derzeit nicht verfügbar", "Pas en stock"),
        *("No disponible", "Non disponibile", "Não disponível", "Niet op voorraad"),
        *("Produkt niedostępny", "Není skladem", "Нет в наличии", "在庫なし", "在庫がありません"),
        *("일시품절", "Không còn hàng", "Tidak tersedia", "No longer in stock"),
    ],
    "PreOrder": ["Pre-order now", "Available for pre-order", "Jetzt vorbestellen", "予約受付中"],
    "BackOrder": ["Available on backorder", "Out of stock, on back order", "Под заказ"],
    "Discontinued": ["Discontinued", "No longer available", "Nicht mehr lieferbar", "販売終了"],
    None: [
        *("Available in three colours", "Gift wrapping available", "Hide sold out items"),
        *("Check availability", "Sold by Hearth", "120 sold", "Stock photo"),
        *("Offer valid while in stock", "Out of stock?", "Next-day delivery not available"),
    ],
}


@pytest.mark.parametrize(
    ("text", "state"), [(text, state) for state, texts in REMARKS.items() for text in texts]
)
def test_availability_from_wording(text, state):
    stock = read_stock(fold(text))
    assert (stock and stock.availability) == state


@pytest.mark.parametrize(
    ("text", "quantity"),
    [
        ("Only 3 left", 3),
        ("Only 3 left in stock", 3),
        ("12 in stock", 12),
        ("In stock (22 available)", 22),
        ("Current stock: 1,200", 1200),
        ("5 in stock (can be backordered)", 5),
        ("Noch 4 Stück auf Lager", 4),
        ("Skladem 5 ks", 5),
        ("库存 36件", 36),
        ("残り2点", 2),
        ("In stock, 2-3 days", None),
        ("In stock 2 days", None),
    ],
)
def test_the_number_in_stock(text, quantity):
    assert read_stock(fold(text)) == ("InStock", quantity)


@pytest.mark.parametrize(
    ("text", "rating", "count"),
    [
        ("4.5 out of 5 stars (128 reviews)", 4.5, 128),
        ("Rated 4.00 out of 5 based on 3 customer ratings", 4.0, 3),
        ("Rating: 9/10", 4.5, None),
        ("4,6 von 5 Sternen, 1.204 Bewertungen", 4.6, 1204),
        ("4.7/5", 4.7, None),
        ("4.5 stars", 4.5, None),
        ("★★★★☆", 4.0, None),
        ("★★★★★ 4.6 (87 reviews)", 4.6, 87),
        ("Reviews (12)", None, 12),
        ("评分：4.8 2000+条评价", 4.8, 2000),
        ("5 star hotel towels", None, None),
        ("Page 1 of 5", None, None),
        ("Picture 1 out of 5", None, None),
        ("3/5", None, None),
        ("Power rating: 2 kW", None, None),
        ("Energy rating: 4", None, None),
    ],
)
def test_ratings_and_review_counts(text, rating, count):
    assert (find_rating(fold(text)), find_review_count(fold(text))) == (rating, count)


@pytest.mark.parametrize(
    ("text", "gtin"),
    [
        ("4006381333931", "4006381333931"),
        ("4006381333932", None),
        ("036000291452", "036000291452"),
        ("978-0-306-40615-7", "9780306406157"),
        ("96385074", "96385074"),
        ("0000000000000", None),
    ],
)
def test_a_gtin_needs_its_check_digit(text, gtin):
    assert parse_gtin(text) == gtin


@pytest.mark.parametrize(
    ("text", "code"),
    [("#00417", "00417"), ("AB 12 | Hearth", "AB 12"), ("N/A", None), ("{{sku}}", None)],
)
def test_codes(text, code):
    assert parse_code(text) == code
