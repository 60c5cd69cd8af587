"""What a selector needs of a page, and how specific it is."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from extraction.css.attributes import as_classes
from extraction.css.values import Token, lex
from extraction.html.shadows import SHADOW_ROOT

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
# What the matcher does not know, said in words that it does.
PARAPHRASES = (
    (re.compile(r"(?<!\\):host\(([^()]*)\)"), rf":is(\1):where(:has(>{SHADOW_ROOT}))"),
    (re.compile(r"(?<!\\):host(?![\w-])"), rf":not(:hover):where(:has(>{SHADOW_ROOT}))"),
    (re.compile(r"(?<!\\):defined\b"), ":not(:hover)"),
    (re.compile(r"(?<!\\):lang\(([^(),]*)\)"), r":is([lang|=\1],[lang|=\1] *)"),
    (re.compile(r"(?<!\\):dir\(rtl\)"), ":is([dir=rtl],[dir=rtl] *)"),
    (re.compile(r"(?<!\\):dir\(ltr\)"), ":not([dir=rtl],[dir=rtl] *)"),
)
OF_HOST = re.compile(r":host(?:\([^()]*\))?")
# A test of an attribute or a state, which narrows what the rest of its compound matches.
QUALIFIER = re.compile(r"(?<!\\)(?:\[[^\]]*\]|:[\w-]+(?:\((?:[^()]++|\([^()]*+\))*+\))?)")
BEFORE_SIBLING = re.compile(r"(?<![^\s>+~])(?:\\.|[^\s>+~\\])++\s*[+~]\s*")
LONE_BLANK = re.compile(r"(?<![^\s>])\0+(?![^\s>])")
# A negation of single names, which is carried to its step as a made-up class for each.
NEGATION = re.compile(rf"(?<!\\):not\(\s*([.#]{NAME}(?:\s*,\s*[.#]{NAME})*+)\s*\)")
NEGATED = ".--not-"
UNCHECKED = re.compile(r"""\\[0-9a-fA-F]{1,6}\s?|\\.|"[^"]*"|'[^']*'|\[[^\]]*\]""", re.S)
FORGIVING = re.compile(r":(?:is|where)\((?:[^()]|\([^()]*\))*\)", re.I)
# A browser drops the whole rule for one of these, and sheets use that to address one browser.
INVALID = re.compile(
    r"""
      :-(?:ms|moz|o)- | (?<!:):-webkit-(?!any|autofill|full-|drag) | :(?:contains|matches|eq)\(
    | :(?:first|last|even|odd|visible|hidden|selected|deep|global|input-placeholder)(?![\w-])
    | (?<!:):placeholder(?![\w-]) | ::(?:v|ng)-deep | /deep/
    | [.#]-?\d | [.#:](?![\w:\x80-\U0010ffff-]) | \*\w | [>+~]\s*[>+~,] | (?:^|,)\s*(?:,|$)
    """,
    re.I | re.X,
)
ID, CLASS, TAG = 1 << 20, 1 << 10, 1


class Step(NamedTuple):
    """A compound such as `a.button`, as a child or a descendant of the step before it."""

    is_child: bool
    tag: str
    names: tuple[str, ...]
    # The names of its `:not()`.
    without: tuple[str, ...]


class Selector(NamedTuple):
    text: str
    # "before" or "after" when it selects generated content.
    pseudo: str
    # Its tags, classes and ids. Where they are not all of it, they match more than it does.
    steps: tuple[Step, ...]
    is_plain: bool
    specificity: int
    # Whether it selects the host of the shadow root whose rule it is.
    is_of_host: bool = False
    # The tags, classes and ids, in lower case, that it asks of earlier siblings.
    siblings: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def is_valid_list(selectors: str) -> bool:
    return not INVALID.search(FORGIVING.sub("x", UNCHECKED.sub("x", selectors)))


def needed_names(selector: str) -> list[str]:
    """The classes and ids, in lower case, that a match and its ancestors must bear."""
    if "(" in selector or "[" in selector:
        selector = QUALIFIER.sub("*", selector)
        if "(" in selector or "[" in selector:
            selector = BRACKETED.sub("", selector)
    if "+" in selector or "~" in selector:
        selector = BEFORE_SIBLING.sub("", selector)
    if "\\" not in selector:
        return CLASS_OR_ID.findall(selector.lower())
    return _names(selector.lower())


def mentioned_names(selector: str) -> list[str]:
    """All its classes and ids, in lower case."""
    return _names(selector.lower())


def compile_selector(text: str) -> Selector | None:
    """The selector ready for matching; None when it can match nothing on a page at rest."""
    text, pseudo = text.strip(), ""
    if generated := GENERATED.search(text):
        text, pseudo = text[: generated.start()], generated[1].lower()
        if not text or text[-1] in " >+~":
            text += "*"
    if steps := _steps(text):
        names = [name for step in steps for name in step.names]
        tags = sum(bool(step.tag) for step in steps)
        specificity = TAG * tags + sum(ID if name[0] == "#" else CLASS for name in names)
        return Selector(text, pseudo, steps, True, specificity)
    if steps := _steps(_in_classes(text)):
        return Selector(text, pseudo, steps, True, _specificity_of(lex(text)))
    is_of_host = bool(OF_HOST.fullmatch(text))
    text = TRANSIENT.sub(":hover", text)
    if not text or NEVER.search(BRACKETED.sub("", text)):
        return None
    for pattern, paraphrase in PARAPHRASES:
        text = pattern.sub(paraphrase, text)
    specificity = _specificity_of(lex(text))
    bare = QUALIFIER.sub("\0", _in_classes(text))
    siblings = [_outline(one.rstrip().rstrip("+~")) for one in BEFORE_SIBLING.findall(bare)]
    theirs = {name.lower() for steps in siblings for one in steps for name in (one.tag, *one.names)}
    steps = _outline(BEFORE_SIBLING.sub("", bare))
    # Where it cannot be cut into steps, what looked like a sibling may be in brackets.
    asked = frozenset(theirs - {""} if steps else ())
    return Selector(text, pseudo, steps, False, specificity, is_of_host, asked)


def _steps(text: str) -> tuple[Step, ...]:
    if not PLAIN.fullmatch(text) or text[0] == ">" or text[-1] == ">":
        return ()
    steps = []
    for child, tag, rest in STEP.findall(text):
        names = _names(rest)
        barred = [name.removeprefix(NEGATED) for name in names if name.startswith(NEGATED)]
        required = tuple(name for name in names if not name.startswith(NEGATED))
        without = tuple(("#" if name[:1] == "i" else ".") + name[1:] for name in barred)
        steps.append(Step(bool(child), tag.lower().strip("*"), required, without))
    return tuple(steps)


def _in_classes(text: str) -> str:
    def negated(found: re.Match[str]) -> str:
        names = CLASS_OR_ID.findall(found[1])
        return "".join(NEGATED + ("i" if name[0] == "#" else "c") + name[1:] for name in names)

    return NEGATION.sub(negated, as_classes(text))


def _outline(bare: str) -> tuple[Step, ...]:
    """The steps of a selector whose qualifiers are blanked out; none if it cannot be cut so."""
    return _steps(LONE_BLANK.sub("*", bare.strip()).replace("\0", ""))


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
