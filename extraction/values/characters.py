"""The simplest questions about a text: whether it has digits, letters or a colon."""

import re

DIGIT = re.compile(r"\d")
# A letter or a digit, in any script.
WORD_CHARACTER = re.compile(r"[^\W_]")
# What stands between two spaces, punctuation included.
SPACED_WORD = re.compile(r"\S+")


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def contains_colon(text: str) -> bool:
    return ":" in text or "：" in text


def without_colon(label: str) -> str:
    """The label less the colon and the spaces that close it."""
    return label.rstrip(":： ")
