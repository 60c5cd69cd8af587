"""How likely a record's name and price are to be right.

Each signal adds to the log-odds. `benchmarks/confidence.py` checks the weights against the corpus.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import exp, log

from extraction.records import Record

WEIGHTS = {
    # A product's own page.
    "detail": 0.6,
    "price_in_markup_too": 1.6,
    "price_against_markup": -1.2,
    "price_only_in_markup": 0.2,
    "price_by_the_button": 0.8,
    "price_unrivalled": 1.2,
    "price_doubtful": -1.5,
    "price_on_request": 1.4,
    "name_confirmed": 0.6,
    # One entry or row.
    "listed": 1.6,
    "several_prices": -1.8,
    "unpriced": -1.2,
    "nameless": -3.0,
    "name_repeated": -0.8,
    "linked": 0.6,
    "labelled": 1.2,
    # The listing that it is part of.
    "listing_priced": 1.2,
    "listing_short": -0.6,
}
SHORT_LISTING = 3
CEILING = 0.99


def confidence(signals: Mapping[str, float], prior: float = 0.5) -> float:
    """The probability that the signals give, starting from `prior`."""
    odds = log(prior / (1 - prior)) + sum(WEIGHTS[name] * value for name, value in signals.items())
    return min(1 / (1 + exp(-odds)), CEILING)


def rate_listed(records: Sequence[Record], labelled: bool) -> None:
    """Rate the records of one listing or table. `labelled` says that headers name the values.

    A record that already has a confidence keeps it as its starting point.
    """
    priced = sum("price" in record.fields for record in records) / max(len(records), 1)
    names = Counter(record.fields.get("name") for record in records)
    for record in records:
        fields = record.fields
        is_product = "name" in fields or priced > 0
        signals = {
            "listed": 1.0,
            "labelled": labelled,
            "linked": "url" in fields,
            "nameless": is_product and "name" not in fields,
            "name_repeated": not labelled and is_product and names[fields.get("name")] > 1,
            "unpriced": priced if "price" not in fields else 0,
            "listing_priced": priced**2,
            "listing_short": len(records) < SHORT_LISTING,
        }
        record.confidence = confidence(signals, record.confidence or 0.5)
