"""The words that sites use, kept as data: a file for each topic, a table for each concept.

    [sold_out]
    en = ["sold out", "out of stock"]
    de = ["ausverkauft"]

The key `any` holds what belongs to no language, such as arrows and words in class names.
"""

from extraction.vocabulary.matching import LANGUAGES, Occurrence, Phrases, fold, phrases, topic

__all__ = ["LANGUAGES", "Occurrence", "Phrases", "fold", "phrases", "topic"]
