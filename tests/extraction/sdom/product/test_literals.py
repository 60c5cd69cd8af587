"""Data in scripts, however carelessly it is written."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.html.markup.literals import decode_literal
from tests.support.products import fields


@pytest.mark.parametrize(
    ("source", "data"),
    [
        ('{"name": "A 27" screen", "price": 9.50,}', {"name": 'A 27" screen', "price": "9.50"}),
        (r"{name: 'Jo\'s \"best\"', ids: [1, 2,]}", {"name": 'Jo\'s "best"', "ids": ["1", "2"]}),
        ('{/* old */ "a": "//x" // new\n}; more()', {"a": "//x"}),
        ("{price: rate * 2, at: now(1, 2), sold: true}", {"price": None, "at": None, "sold": True}),
        ('{"a": [1, 2}', None),
        ('{"a": "never closed', None),
        ("[" * 5000, None),
    ],
)
def test_what_can_be_mended_is(source, data):
    assert decode_literal(source) == data


WORDS = st.text(st.characters(codec="utf-8", exclude_characters='"'), max_size=8)
DATA = st.recursive(
    WORDS | st.booleans(),
    lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(DATA)
def test_a_trailing_comma_changes_nothing(data):
    assert decode_literal(f"[{json.dumps(data)},]") == [data]


PIECES = [*"{}[]:,\"'\\/*() 0a\n", '"offers"', '"price"', '"sku"', '"@id"', "null", r"\ud800"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.sampled_from(["", "ld+json"])
)
def test_broken_data_costs_nothing(rest, kind):
    head = f'<script type="{kind}">{{"@type": "Product", "name": "Kettle Pro", {rest}}}</script>'
    assert fields("<p>£55.00</p>", head=head)["price"] == "55.00"
