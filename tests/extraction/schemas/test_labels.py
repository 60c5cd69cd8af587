"""Closest-label matching, and the built-in terminologies."""

import tomllib
from importlib.resources import files

import pytest

from extraction import load_schema
from extraction.schemas import LOOSE
from extraction.vocabulary import LANGUAGES


@pytest.mark.parametrize(
    ("label", "close", "loose"),
    [
        ("PRICE:", "price", "price"),
        ("价格（元/吨）", "price", "price"),
        ("钢厂/产地", "origin", "origin"),
        ("Art.-Nr.", "sku", "sku"),
        ("Manufactuer", "brand", "brand"),
        ("Preco", "price", "price"),
        ("Price (excl. VAT)", "net_price", "net_price"),
        ("Today's price", None, "price"),
        ("今日含税价格", None, "price"),
        ("Shipping price", None, None),
        ("Screen size", None, None),
        ("Band", None, None),
        ("", None, None),
    ],
)
def test_a_label_finds_the_closest_term(label, close, loose):
    schema = load_schema("product")
    found = [schema.term_for(label), schema.term_for(label, LOOSE)]
    assert [term and term.name for term in found] == [close, loose]


@pytest.mark.parametrize("name", ["product", "person"])
def test_each_terminology_speaks_every_language_and_no_synonym_is_claimed_twice(name):
    schema = load_schema(name)
    terms = tomllib.loads(files("extraction.schemas").joinpath(f"{name}.toml").read_text("utf-8"))
    for term, table in terms["terms"].items():
        synonyms = table.get("synonyms", {})
        if len(synonyms) > 2:
            assert set(synonyms) >= set(LANGUAGES), term
        for synonym in (one for listed in synonyms.values() for one in listed):
            assert schema.term_for(synonym).name == term, synonym
