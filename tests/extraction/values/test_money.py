from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import ExtractionError
from extraction.values.context import Conventions, Options, infer_conventions
from extraction.values.currencies import find_currency
from extraction.values.locales import currency_codes
from extraction.values.money import find_money, parse_money
from extraction.values.numbers import parse_number


def sums(text, conventions=None):
    found = find_money(text, conventions or Conventions())
    return ", ".join(f"{money.amount} {money.currency}" for money in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1,299.99", "1299.99 USD"),
        ("1.299,99 €", "1299.99 EUR"),
        ("1\u202f299,99\xa0€", "1299.99 EUR"),
        ("CHF 3’120.80", "3120.80 CHF"),
        ("Fr. 49.–", "49 CHF"),
        ("€ 1.299,-", "1299 EUR"),
        ("1 299,- Kč", "1299 CZK"),
        ("49,-", "49 None"),
        ("12€50", "12.50 EUR"),
        ("$.99", "0.99 USD"),
        ("Rs.499", "499 INR"),
        ("₹1,23,456.00", "123456.00 INR"),
        ("Rp 1.340.000,00", "1340000.00 IDR"),
        ("Rp340.000", "340000 IDR"),
        ("21,990,000₫", "21990000 VND"),
        ("350.000đ", "350000 VND"),
        ("Rp 2,5 juta", "2500000 IDR"),
        ("7.250 KWD", "7.250 KWD"),
        ("KD 1,250.500", "1250.500 KWD"),
        ("$0.125", "0.125 USD"),
        ("R$ 1.234,56", "1234.56 BRL"),
        ("US $5", "5 USD"),
        ("AU $5", "5 AUD"),
        ("HK$88", "88 HKD"),
        ("$20 CAD", "20 CAD"),
        ("CAD $20", "20 CAD"),
        ("₱23,000.00 PHP", "23000.00 PHP"),
        ("￥１，２８０", "1280 CNY"),
        ("１２８０円", "1280 JPY"),
        ("1.5万元", "15000 CNY"),
        ("¥12.88万", "128800 CNY"),
        ("3万5,000円", "35000 JPY"),
        ("1억 2000만원", "120000000 KRW"),
        ("13000RMB", "13000 CNY"),
        ("2 490 руб.", "2490 RUB"),
        ("129,99 zł", "129.99 PLN"),
        ("٧٫٢٥٠ د.ك", "7.250 KWD"),
        ("4 pairs for £22.60", "22.60 GBP"),
        ("2 $5", "5 USD"),
        ("Pack of 6 € 12,50", "12.50 EUR"),
        ("12,50 € 3 reviews", "12.50 EUR"),
        ("$20 $25", "20 USD, 25 USD"),
        ("20 € 25 €", "20 EUR, 25 EUR"),
        ("€20€25", "20 EUR, 25 EUR"),
        ("20,00€25,00€", "20.00 EUR, 25.00 EUR"),
        ("Free shipping", ""),
        ("AMD 5600", ""),
        ("PHP 8", ""),
        ("Bulb D2S/D2R", ""),
        ("6 Ft cable", ""),
        ("5 European cities", ""),
        ("Colors 5", ""),
        ("20% off", ""),
        ("30,000 IDR", "30000 IDR"),
    ],
)
def test_money_as_the_world_writes_it(text, expected):
    assert sums(text) == expected


@pytest.mark.parametrize(
    ("language", "url", "text", "expected"),
    [
        ("de", None, "1.299 €", "1299 EUR"),
        ("de", None, "1,459 €", "1.459 EUR"),
        ("en", None, "1.299 €", "1299 EUR"),
        ("en", None, "$1,299", "1299 USD"),
        ("es", None, "$1,299", "1299 None"),
        ("es-EC", None, "$12", "12 USD"),
        ("nl-SR", None, "$5", "5 SRD"),
        ("ar-QA", None, "120 ريال", "120 QAR"),
        ("ar-IQ", None, "25,000 دينار", "25000 IQD"),
        ("es-GT", None, "Q120.00", "120.00 GTQ"),
        ("ja", None, "\\1,980", "1980 JPY"),
        ("en", None, "C:\\1980", ""),
        ("en", None, "€1.659 per litre", "1.659 EUR"),
        ("de", None, "1.659 €/t", "1659 EUR"),
        ("en-IN", None, "₹ 1.24 Lakh", "124000 INR"),
        ("en-IN", None, "Rs. 2.5 Cr", "25000000 INR"),
        ("es-MX", None, "$1,299", "1299 MXN"),
        ("es-CL", None, "$12.990", "12990 CLP"),
        ("en-US", "https://shop.com.au/", "$5", "5 AUD"),
        ("en", "https://shop.example/en-ca/mug", "$5", "5 CAD"),
        ("en", "https://shop.co/", "$5", "5 USD"),
        ("en", "https://shop.de/", "$5", "5 USD"),
        ("ja", None, "¥1,280", "1280 JPY"),
        ("zh-TW", None, "350元", "350 TWD"),
        ("da", None, "199 kr.", "199 DKK"),
        (None, "https://shop.no/", "kr 199,-", "199 NOK"),
        ("hu", None, "990 Ft", "990 HUF"),
        ("en", "https://shop.co.za/", "R 199", "199 ZAR"),
    ],
)
def test_the_page_and_its_address_settle_what_is_ambiguous(language, url, text, expected):
    assert sums(text, infer_conventions(language, url, "", Options())) == expected


def test_every_code_of_iso_4217_is_known():
    assert len(currency_codes()) > 250
    for code in currency_codes():
        assert sums(f"{code} 12.50") == f"12.50 {code}"


def test_the_marks_that_a_page_shows_outrank_its_language():
    conventions = infer_conventions("en", None, "4,99 €\n12,50 €\n01.02.20", Options())
    assert parse_number("1.250", conventions) == 1250
    assert parse_number("1,250", conventions) == Decimal("1.25")


def test_the_user_overrules_inference():
    conventions = infer_conventions("en", "https://a.com.au/", "4.99", Options("de", "cad"))
    assert sums("$1.250", conventions) == "1250 CAD"
    assert sums("€5", conventions) == "5 EUR"
    assert parse_money("12,5", conventions).currency == "CAD"


@pytest.mark.parametrize("wrong", [{"locale": "xx-nowhere"}, {"currency": "DOLLAR"}])
def test_an_unknown_locale_or_currency_is_named(wrong):
    with pytest.raises(ExtractionError, match=next(iter(wrong.values()))):
        Options(**wrong)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("−3,5 °C", "-3.5"), ("A-4", "4"), ("1.2万", "12000"), ("1 200 g", "1200"), ("none", None)],
)
def test_numbers(text, expected):
    assert parse_number(text, Conventions()) == (expected and Decimal(expected))


@pytest.mark.parametrize(
    ("header", "expected"),
    [("价格(元/吨)", "CNY"), ("Price (EUR)", "EUR"), ("$ each", "USD"), ("Offers", None)],
)
def test_a_currency_with_no_sum(header, expected):
    assert find_currency(header, Conventions()) == expected


HOMES = {
    "en_US": "USD",
    "en_GB": "GBP",
    "en_IN": "INR",
    "de_DE": "EUR",
    "fr_FR": "EUR",
    "es_MX": "MXN",
    "it_IT": "EUR",
    "pt_BR": "BRL",
    "nl_NL": "EUR",
    "pl_PL": "PLN",
    "cs_CZ": "CZK",
    "ru_RU": "RUB",
    "ja_JP": "JPY",
    "ko_KR": "KRW",
    "vi_VN": "VND",
    "id_ID": "IDR",
    "zh_CN": "CNY",
    "sv_SE": "SEK",
    "tr_TR": "TRY",
}


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(sorted(HOMES)), st.integers(1, 10**9))
def test_what_babel_writes_is_read_back(locale, amount):
    text = format_currency(amount, HOMES[locale], locale=locale)
    assert [
        (money.amount, money.currency, text[money.start : money.end])
        for money in find_money(text, infer_conventions(locale, None, "", Options()))
    ] == [(amount, HOMES[locale], text)]


PIECES = [*"0123456789.,' -–$€£¥元万円%R\t３²", "000", "kr", "USD", "Rs.", " juta", "Ft"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join))
def test_any_text_gives_sums_that_lie_apart_and_in_order(text):
    end = 0
    for money in find_money(text, Conventions("de")):
        assert end <= money.start < money.end <= len(text)
        assert money.amount >= 0
        end = money.end
