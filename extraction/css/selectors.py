"""What a selector needs of a page, and how specific it is."""

import re
from itertools import groupby
from typing import NamedTuple

from extraction.css.values import Token, lex

NAME = r"(?:[\w-]|\\[^0-9a-fA-F\n])++(?!\\)"
CLASS_OR_ID = re.compile(rf"[.#]{NAME}")
PLAIN = re.compile(rf"(?:[\w\s>*-]|[.#]{NAME})++")
STEP = re.compile(r"(>?)\s*([\w-]+|\*|(?=[.#]))((?:[^\s>\\]|\\.)*)\s*")
BRACKETED = re.compile(r"\[[^\]]*\]|\(.*\)", re.S)
ESCAPE = re.compile(r"\\(.)")
GENERATED = re.compile(r"(?<!\\)::?(before|after)$", re.I)
# Nobody points at, focuses or has visited anything; the matcher knows only `:hover` of these.
TRANSIENT = re.compile(r"(?<!\\):(?:focus(?:-within|-visible)?|active|visited|target)\b", re.I)
NEVER = re.compile(r"::|(?<!\\):hover\b", re.I)
ID, CLASS, TAG = 1 << 20, 1 << 10, 1


class Step(NamedTuple):
    """A compound such as `a.button`, as a child or a descendant of the step before it."""

    is_child: bool
    tag: str
    names: tuple[str, ...]


class Selector(NamedTuple):
    text: str
    # "before" or "after" when it selects generated content.
    pseudo: str
    # For a selector of tags, classes and ids alone; the rest go to the parser's own matcher.
    steps: tuple[Step, ...]


def needed_names(selector: str) -> list[str]:
    """The classes and ids, in lower case and with their marks, without which nothing matches."""
    if "(" in selector or "[" in selector:
        selector = BRACKETED.sub("", selector)
    if "\\" not in selector:
        return CLASS_OR_ID.findall(selector.lower())
    return _names(selector.lower())


def compile_selector(text: str) -> Selector | None:
    """The selector ready for matching; None when it can match nothing on a page at rest."""
    text, pseudo = text.strip(), ""
    if generated := GENERATED.search(text):
        text, pseudo = text[: generated.start()], generated[1].lower()
        if not text or text[-1] in " >+~":
            text += "*"
    if PLAIN.fullmatch(text) and text[0] != ">" and text[-1] != ">":
        steps = (
            Step(bool(child), tag.lower().strip("*"), tuple(_names(rest)))
            for child, tag, rest in STEP.findall(text)
        )
        return Selector(text, pseudo, tuple(steps))
    text = TRANSIENT.sub(":hover", text)
    return None if not text or NEVER.search(BRACKETED.sub("", text)) else Selector(text, pseudo, ())


def specificity(selector: Selector) -> int:
    if not selector.steps:
        return _specificity_of(lex(selector.text))
    return sum(
        TAG * bool(step.tag) + sum(ID if name[0] == "#" else CLASS for name in step.names)
        for step in selector.steps
    )


def _names(text: str) -> list[str]:
    return [ESCAPE.sub(r"\1", name) if "\\" in name else name for name in CLASS_OR_ID.findall(text)]


def _specificity_of(tokens: list[Token]) -> int:
    total, previous = 0, None
    for token in tokens:
        if token.type == "hash":
            total += ID
        elif token.type == "ident":
            total += CLASS if previous in (".", ":") else TAG
        elif token.type == "function" and token.lower_name in ("is", "not", "has"):
            choices = groupby(token.arguments, lambda one: one == ",")
            total += max((_specificity_of(list(choice)) for _, choice in choices), default=0)
        elif token.type == "[] block" or (token.type == "function" and token.lower_name != "where"):
            total += CLASS
        previous = token
    return total
