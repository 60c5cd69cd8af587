"""From the tables of a schema file to a `Schema`, on top of the one that it extends."""

import re
from dataclasses import replace
from hashlib import sha256
from typing import Any
from urllib.parse import urlsplit

from extraction.schemas.checking import Table, nearest
from extraction.schemas.model import TYPES, Override, Query, Schema, Term, Tolerances

SCHEMA_KEYS = ("name", "extends", "about", "markup", "terms", "query", "overrides")
FLAGS = ("required", "repeated", "title", "identity", "labelled", "byline")
WORD_LISTS = ("synonyms", "after", "unlike", "not_under", "examples", "markup")
PATTERNS = ("pattern", "looks_like")
TERM_KEYS = ("type", *WORD_LISTS, *FLAGS, *PATTERNS, "choices", "terms")
QUERY_KEYS = ("pattern", "capture", "children")
TOLERANCES = ("diff", "qskip", "mskip")
# Names become keys in the store and columns in exports.
NAME = re.compile(r"[^\W_][\w-]*")
NAME_RULE = "must be letters, digits, '_' and '-', and begin with a letter or digit"


def build_schema(table: Table, default_name: str, parent: Schema | None) -> Schema:
    table.allow(SCHEMA_KEYS)
    name = table.get("name", str)
    if name is not None and not NAME.fullmatch(name):
        raise table.error("name", NAME_RULE)
    parent = parent or Schema(name="", terms={})
    terms = _terms(table.table("terms"), parent.terms)
    if parent.base == "product":
        # Variants, former prices and a site's checks all reckon with it.
        terms["price"] = replace(terms["price"], type="money", repeated=False)
    # Its records are its parent's, and keep their ids.
    only_overrides = table.content.keys() == {"extends", "overrides"}
    schema = replace(
        parent,
        name=name or (parent.name if only_overrides else default_name),
        terms=terms,
        fingerprint=sha256(f"{parent.fingerprint}{table.content!r}".encode()).hexdigest()[:16],
        about=parent.about + table.words("about"),
        markup=parent.markup + table.words("markup"),
        added_terms=(*parent.added_terms, *(one for one in terms if one not in parent.terms))
        if parent.base
        else (),
        overrides=(*_overrides(table.table("overrides"), terms), *parent.overrides),
    )
    if "query" in table.content:
        root = table.table("query")
        query = _query(root, terms, (*QUERY_KEYS, *TOLERANCES))
        return replace(schema, query=query, tolerances=_tolerances(root))
    return schema


def _terms(table: Table, inherited: dict[str, Term]) -> dict[str, Term]:
    terms = dict(inherited)
    for name in table.content:
        if not NAME.fullmatch(name):
            raise table.error(name, f"a term's name {NAME_RULE}")
        terms[name] = _term(table.table(name), inherited.get(name) or Term(name=name))
    titles = [name for name, term in terms.items() if term.title]
    if len(titles) > 1:
        raise table.error(f"{titles[1]}.title", f"'{titles[0]}' is the title already")
    return terms


def _term(table: Table, inherited: Term) -> Term:
    """Lists add to what is inherited, and other keys replace it."""
    table.allow(TERM_KEYS)
    given: dict[str, Any] = {key: table.get(key, bool) for key in FLAGS}
    given |= {key: table.pattern(key) for key in PATTERNS}
    given |= {key: table.words(key) + getattr(inherited, key) for key in WORD_LISTS}
    given["synonyms"] = tuple(dict.fromkeys((*given["synonyms"], inherited.name.replace("_", " "))))
    given["choices"] = inherited.choices | _choices(table)
    given["terms"] = _terms(table.table("terms"), inherited.terms)
    given["type"] = table.one_of("type", TYPES, "type")
    if given["type"] is None and inherited.type == "text":
        given["type"] = "choice" if given["choices"] else "pattern" if given["pattern"] else None
    term = replace(inherited, **{key: value for key, value in given.items() if value is not None})
    if term.type == "pattern" and not term.pattern:
        raise table.error("pattern", "missing; the type 'pattern' needs a regular expression")
    if (term.type == "choice") != bool(term.choices):
        raise table.error("choices", "the type 'choice' needs them, and no other type takes them")
    return term


def _choices(table: Table) -> dict[str, tuple[str, ...]]:
    if isinstance(table.content.get("choices"), dict):
        spellings = table.table("choices")
        return {value: spellings.words(value) for value in spellings.content}
    return dict.fromkeys(table.words("choices"), ())


def _query(table: Table, terms: dict[str, Term], keys: tuple[str, ...]) -> Query:
    table.allow(keys)
    capture = table.one_of("capture", terms, "term")
    children = tuple(_query(child, terms, QUERY_KEYS) for child in table.tables("children"))
    kind = terms[capture].type if capture else "text"
    return Query(table.pattern("pattern") or "", children, capture, kind)


def _tolerances(table: Table) -> Tolerances:
    given = {key: value for key in TOLERANCES if (value := table.get(key, int)) is not None}
    for key, value in given.items():
        if value < 0:
            raise table.error(key, "must be 0 or more")
    return Tolerances(**given)


def _overrides(sites: Table, terms: dict[str, Term]) -> list[Override]:
    found = []
    for site in sites.content:
        table = sites.table(site)
        for name in table.content:
            if name not in terms:
                hint = f"{nearest(name, terms)} (a site's name goes in quotes)"
                raise table.error(name, f"unknown term; {hint}")
            language, selector = _selector(table, name)
            found.append(
                Override(site=_host(site), term=name, language=language, selector=selector)
            )
    return found


def _host(site: str) -> str:
    try:
        host = urlsplit(site if "//" in site else f"//{site}").hostname
    except ValueError:
        host = None
    return (host or site).removeprefix("www.")


def _selector(site: Table, name: str) -> tuple[str, str]:
    from cssselect import SelectorError
    from parsel import Selector

    table = site.table(name)
    table.allow(("css", "xpath"))
    if len(table.content) != 1:
        raise site.error(name, "needs either 'css' or 'xpath'")
    [language] = table.content
    selector = table.get(language, str) or ""
    try:
        getattr(Selector(text="<p></p>"), language)(selector)
    except (SelectorError, ValueError) as error:
        raise table.error(language, f"not a usable selector: {error}") from None
    return language, selector
