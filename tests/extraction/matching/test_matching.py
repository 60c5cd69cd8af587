import pytest

from extraction.matching import Product, footing_of, match


def fields(one):
    return {"name": one} if isinstance(one, str) else one


def matches(ours, *theirs, **options):
    others = [Product(str(n), fields(one)) for n, one in enumerate(theirs)]
    return match([Product("ours", fields(ours))], others, **options)


SAME = [
    ("Dalby Casserole", {"name": "Dalby Casserole", "brand": "Tern", "color": "Slate"}),
    ("Tern Dalby cast iron casserole", {"name": "Dalby Casserole", "material": "Cast iron"}),
    ("Dalby Casserole", "Tern Dalby Casserole 20 cm"),
    ("Ridge trail shoe", "Ridge Trail Shoe, black"),
    ("Steel Kettle", "steel kettle"),
    ("Acme Steel Kettle 1.5 l", "Steel kettle, 1500 ml, by Acme"),
    ("Acme Wasserkocher 1,7 L weiß", "ACME Wasserkocher weiss 1.7l"),
    ("Acme KX-200 cordless drill", "Acme drill KX200 with charger"),
    ("Acme Phone 15 128GB Black", "Acme Phone 15 (128 GB) - schwarz"),
    ("Acme AA batteries, pack of 12", "Acme AA Batteries 12-pack"),
    ("Café crème moulu 250 g", "Cafe creme moulu 250g"),
    ("Acme garden hose 15 m", "Acme Garden Hose Pipe 15m"),
    ("Acme Aurora desk lamp", "Acme Aurora LED desk lamp"),
    ("Acme Nimbus wireless headphones", "Nimbus Wireless Headphone"),
    ({"name": "Trail shoe Ridge", "brand": "Acme"}, "Acme Ridge trail shoe"),
    ("Acme T-shirt size M", {"name": "Acme T-shirt", "size": "Medium"}),
    ("小熊电热水壶 1.5升", "小熊 电热水壶 1.5L"),
    ("Чайник электрический Акме 1,7 л", "Электрический чайник Акме, 1.7л"),
]
DIFFERENT = [
    ("Acme Steel Kettle 1.5 l", "Acme Steel Kettle 1.7 l"),
    ("Acme Steel Kettle 1 l", "Acme Steel Kettle 500 ml"),
    ("Acme Phone 15 8GB 128GB", "Acme Phone 15 8GB 256GB"),
    ("Acme Phone 15", "Acme Phone 14"),
    ("Acme Phone 15", "Acme Phone 15 Pro"),
    ("Acme Phone 15", "Leather case for Acme Phone 15"),
    ("Acme KX-200 cordless drill", "Acme KX-300 cordless drill"),
    ("Acme KX200 cordless drill", "Acme KX2000 cordless drill"),
    ("Acme KX200B cordless drill", "Acme KX200W cordless drill"),
    ("Acme KX200 cordless drill", "Acme DL450 cordless drill"),
    ("Acme mug, red", "Acme mug, blau"),
    ("Acme T-shirt M", "Acme T-shirt L"),
    ("Acme T-shirt XL", "Acme T-shirt XXL"),
    ("Acme trail shoe size 42", "Acme trail shoe size 43"),
    ("Acme trail shoe, men's", "Acme trail shoe, women's"),
    ("Acme AA batteries 4 pack", "Acme AA batteries, pack of 12"),
    ("Acme AA batteries 4 pack", "Acme AAA batteries 4 pack"),
    ("Acme cola 6 x 330 ml", "Acme cola 24x330ml"),
    ("Acme rug 120 x 170 cm", "Acme rug 120x180cm"),
    ("Acme wood screws 4x40", "Acme wood screws 4x50"),
    ("Acme oak dining table", "Acme oak coffee table"),
    ("Acme kitchen scale", "Acme kitchen towel"),
    ("Kettle", "Kettle descaler tablets"),
    ({"name": "Steel kettle", "brand": "Acme"}, {"name": "Steel kettle", "brand": "Borex"}),
    ({"name": "Mug", "color": "Sage"}, {"name": "Mug", "color": "Rust"}),
    ({"name": "Mug", "gtin": "4006381333931"}, {"name": "Mug", "gtin": "036000291452"}),
    (
        {"name": "Tee S", "brand": "Acme", "mpn": "T-100"},
        {"name": "Tee XL", "brand": "Acme", "mpn": "T-100"},
    ),
]


@pytest.mark.parametrize(("ours", "theirs"), SAME)
def test_the_same_product_in_other_words(ours, theirs):
    assert matches(ours, theirs)
    assert matches(theirs, ours)


@pytest.mark.parametrize(("ours", "theirs"), DIFFERENT)
def test_a_sibling_is_another_product(ours, theirs):
    assert not matches(ours, theirs)
    assert not matches(theirs, ours)


def test_codes_match_whatever_the_names_say():
    ours = {"name": "Kettle", "gtin": "036000291452", "brand": "Acme", "mpn": "KX-200"}
    found = matches(
        ours,
        {"name": "Wasserkocher", "gtin": "0036000291452"},
        {"name": "Bouilloire", "brand": "ACME", "mpn": "kx 200"},
        {"name": "Drill", "brand": "Borex", "mpn": "KX-200"},
    )
    assert [(one.theirs, one.confidence, one.reason) for one in found] == [
        ("0", 1.0, "same GTIN"),
        ("1", 0.99, "same brand and part number"),
    ]


def test_one_variant_of_a_family_is_matched():
    sizes = [Product(size, {"name": "Acme Tee", "size": size}, "tee") for size in ("S", "M", "L")]
    theirs = [Product("tee", {"name": "Acme Tee"}), *sizes]
    ours = [Product("medium", {"name": "Acme Tee, size M"}), Product("any", {"name": "Acme Tee"})]
    assert {one.ours: one.theirs for one in match(ours, theirs)} == {"medium": "M", "any": "tee"}


def test_the_leftovers_of_two_alike_shops_are_not_matched():
    kinds = ("Casserole", "Stock Pot", "Table Lamp", "Whistling Kettle", "Planter", "Frying Pan")
    lines = ("Alder", "Bramley", "Calder", "Dalby", "Elmet", "Farndale", "Gala", "Hawes")
    both = [f"{line} {kind}" for line in lines for kind in kinds]
    ours = [*both, "Ilkley Stock Pot", "Oak Garden Bench", "Dalby Milk Jug"]
    theirs = [*both, "Juniper Stock Pot", "Teak Garden Bench", "Dalby Water Jug"]
    found = match(*([Product(name, {"name": name}) for name in side] for side in (ours, theirs)))
    assert sorted((one.ours, one.theirs) for one in found) == sorted(zip(both, both, strict=True))


def test_a_rejected_pair_is_not_matched():
    (found,) = matches("Steel kettle", "Steel kettle", "Steel kettle", rejected={("ours", "0")})
    assert found.theirs == "1"


@pytest.mark.parametrize(
    ("ours", "theirs", "differences"),
    [
        ({"currency": "EUR"}, {"currency": "GBP"}, ["in GBP, not EUR"]),
        ({}, {"currency": "GBP", "tax_included": True, "unit": "each"}, []),
        ({}, {"tax_included": False}, ["before tax, and ours is not"]),
        ({"unit": "kg"}, {"unit": "per 1000 g"}, []),
        ({"unit": "kg"}, {"unit": "100 g"}, ["per 100 g, not per kg"]),
        ({"name": "Mug"}, {"name": "Mug, set of 6"}, ["for a pack of 6, not 1"]),
    ],
)
def test_prices_on_another_footing(ours, theirs, differences):
    assert footing_of(ours).differences(footing_of(theirs)) == differences
