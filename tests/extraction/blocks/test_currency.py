"""Which currency a bare sign stands for, and what that rests on."""

import pytest

from extraction.blocks.prices import find_prices
from extraction.html.parsing import parse
from extraction.values.context import Basis, Options
from extraction.visual.building import lay_out

MARKED = '<meta property="og:price:currency" content="NZD">'
SETTING = '<script>shop.currency = {"active": "CLP"}; track({currencyCode: "CLP"})</script>'


@pytest.mark.parametrize(
    ("language", "more", "currency", "basis"),
    [
        ("en-US", "", "USD", Basis.SHARED_SIGN),
        ("es", "", None, Basis.SHARED_SIGN),
        ("en-AU", "", "AUD", Basis.COUNTRY),
        ("en-AU", '<script>track({"currency": "USD"})</script>', "AUD", Basis.COUNTRY),
        ("es", SETTING, "CLP", Basis.SCRIPT),
        ("en", '<a data-currency="CAD"></a><a data-currency="AUD"></a>', "USD", Basis.SHARED_SIGN),
        ("en", "<p>Free delivery over $80 CAD</p>", "CAD", Basis.OWN_SIGN),
        ("en-AU", MARKED + SETTING, "NZD", Basis.MARKUP),
        ("en", f"{MARKED}<p>All prices are in Canadian dollars.</p>", "CAD", Basis.WORDS),
        ("en", "<p>We ship from the USA. PRICES IN AUD</p>", "AUD", Basis.WORDS),
        ("es", "<p>Precios expresados en pesos mexicanos</p>", "MXN", Basis.WORDS),
        ("ja", "<p>価格はすべてカナダドルです</p>", "CAD", Basis.WORDS),
        ("en", '<p><a href="?c=CAD">Show prices in CAD</a></p>', "USD", Basis.SHARED_SIGN),
        ("en", "<p>Prices in CAD or AUD on request</p>", "USD", Basis.SHARED_SIGN),
    ],
)
def test_a_bare_dollar(language, more, currency, basis):
    layout = lay_out(parse(f'<html lang="{language}"><p>$45</p>{more}'))
    price = find_prices(layout, Options()).all[0]
    assert (price.amount, price.currency, price.basis) == (45, currency, basis)
    given = find_prices(layout, Options(currency="SGD")).all[0]
    assert (given.currency, given.basis) == ("SGD", Basis.GIVEN)


@pytest.mark.parametrize(
    ("tags", "currencies"),
    [
        (["R1,149", "R920", "from R2,400"], ["ZAR"] * 3),
        (["Regular Price R2,999 Special Price R2,400", "R1,149"], ["ZAR"] * 3),
        (["200 Р", "25 Р"], ["RUB"] * 2),
        (["R16", "R17", "R18"], []),
        (["2,700 K", "4,000 K"], []),
    ],
)
def test_a_letter_is_a_sign_where_the_page_s_price_tags_have_no_other(tags, currencies):
    layout = lay_out(parse("".join(f"<p>{tag}</p>" for tag in tags)))
    assert [price.currency for price in find_prices(layout, Options()).all] == currencies


def test_a_sign_of_its_own_outranks_all_that_the_page_says():
    layout = lay_out(parse(f"<p>€45</p><p>Prices in Canadian dollars</p>{MARKED}"))
    price = find_prices(layout, Options()).all[0]
    assert (price.currency, price.basis) == ("EUR", Basis.OWN_SIGN)
