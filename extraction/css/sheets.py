"""A page's stylesheets, in the order in which they apply."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from extraction.css.attributes import as_classes
from extraction.css.conditions import media_applies
from extraction.css.declarations import Declarations, parse_declarations
from extraction.css.selectors import (
    Selector,
    compile_selector,
    is_valid_list,
    mentioned_names,
    needed_names,
)
from extraction.css.syntax import parse_rules, split_selectors, sublayer
from extraction.html.decoding import decode
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.shadows import SHADOW_MARK
from extraction.html.urls import resolve
from extraction.limits import describe

Stylesheets = Mapping[str, str | bytes]

CHARSET = re.compile(rb'@charset "([\w-]+)"')
IMPORTED = re.compile(rb"""(@import\s*(?:url\(\s*["']?|["']))([^"')]+)""", re.I)
# Sheets are kept for the site's next pages; a process that serves many sites must let them go.
SHEETS_KEPT = 64


class SheetRule(NamedTuple):
    """One selector of a rule, with the rule's layer and its place in the sheet."""

    selector: Selector
    declarations: Declarations
    layer: str
    place: int


class Sheet:
    """A sheet's selectors, each filed under a class or id that it needs, and compiled on need."""

    def __init__(self, css: str) -> None:
        self.css = css
        parsed = parse_rules(css)
        self._rules, self.imports = parsed.rules, parsed.imports
        self.layers = ["", *parsed.layers]
        # The classes and ids that its selectors need, bar or ask of a sibling, in lower case.
        self.names: set[str] = set()
        self._filed: dict[str, list[tuple[list[str], tuple[int, str]]]] = defaultdict(list)
        self._compiled: dict[tuple[int, str], SheetRule | None] = {}
        for place, (selectors, _, _) in enumerate(self._rules):
            for selector in split_selectors(selectors):
                said = as_classes(selector)
                names = needed_names(said)
                has_others = ":not(" in said or "+" in said or "~" in said
                self.names.update(mentioned_names(said) if has_others else names)
                self._filed[names.pop() if names else ""].append((names, (place, selector)))

    def candidates(self, present: set[str]) -> list[SheetRule]:
        """The rules that set something that we read, and whose classes and ids are all present."""
        found, compiled = [], self._compiled
        for name in ("", *(self._filed.keys() & present)):
            for others, key in self._filed[name]:
                if present.issuperset(others):
                    if key not in compiled:
                        compiled[key] = self._compile(*key)
                    if rule := compiled[key]:
                        found.append(rule)
        return found

    def _compile(self, place: int, text: str) -> SheetRule | None:
        selectors, body, layer = self._rules[place]
        declarations = parse_declarations(body)
        if not (declarations.normal or declarations.important) or not is_valid_list(selectors):
            return None
        selector = compile_selector(text)
        return SheetRule(selector, declarations, layer, place) if selector else None


class Use(NamedTuple):
    """A sheet, the layer that it was imported into, and the shadow roots that it is for."""

    sheet: Sheet
    layer: str
    # The page's own tree is the root "".
    roots: set[str]


@dataclass(slots=True)
class PageSheets:
    """The sheets that could be had."""

    sheets: list[Use] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    # Whether some of the page's look is unknown: a sheet is missing, or could not be fetched.
    incomplete: bool = False
    warnings: list[str] = field(default_factory=list)


def missing_stylesheets(document: Document, held: Stylesheets) -> list[str]:
    """The linked and imported sheets that `held` lacks. Those may import more, so ask again."""
    return gather_sheets(document, held).missing


def gather_sheets(document: Document, held: Stylesheets) -> PageSheets:
    gatherer = _Gatherer(document, held)
    for element in sorted(document.all("style") + document.all("link"), key=lambda one: one.index):
        if not _is_active(element) or _is_for_want_of_scripts(document, element):
            continue
        gatherer.root = element.attrs.get(SHADOW_MARK, "")
        if element.tag == "style":
            gatherer.add(compile_sheet(element.own_text), document.base_url, "", 0)
        else:
            gatherer.link(document.resolve(element.attrs["href"]), "", 0)
    return gatherer.found


def moved(css: bytes, asked: str, found_at: str) -> bytes:
    """A sheet that came by a redirect, with its imports made to start from where it was found."""

    def absolute(found: re.Match[bytes]) -> bytes:
        target = resolve(found_at, found[2].decode(errors="replace"))
        return found[1] + target.encode() if target else found[0]

    return css if asked == found_at else IMPORTED.sub(absolute, css)


@lru_cache(maxsize=SHEETS_KEPT)
def compile_sheet(css: str | bytes) -> Sheet:
    if isinstance(css, bytes):
        declared = CHARSET.match(css)
        css = decode(css, declared[1].decode() if declared else "utf-8")
    return Sheet(css.removeprefix("\ufeff"))


@cache
def built_in_sheet(name: str) -> Sheet:
    return Sheet(files("extraction.css").joinpath(f"{name}.css").read_text("utf-8"))


def _is_active(element: Element) -> bool:
    attrs = element.attrs
    if element.tag == "style":
        is_css = attrs.get("type", "").lower() in ("", "text/css")
        return is_css and media_applies(attrs.get("media", ""))
    relations = attrs.get("rel", "").lower().split()
    if not attrs.get("href", "").strip() or "alternate" in relations or "disabled" in attrs:
        return False
    # A sheet that is loaded late passes for print or a preload until its `onload` has run.
    if "onload" in attrs and ("stylesheet" in relations or attrs.get("as") == "style"):
        return True
    return "stylesheet" in relations and media_applies(attrs.get("media", ""))


def _is_for_want_of_scripts(document: Document, element: Element) -> bool:
    """A link in `<noscript>` still counts when the page names its file again, for a script."""
    if not element.closest("noscript"):
        return False
    file = element.attrs.get("href", "").partition("?")[0].rpartition("/")[2]
    return not file or document.source.count(file) < 2


class _Gatherer:
    def __init__(self, document: Document, held: Stylesheets) -> None:
        self.found = PageSheets()
        self._limits = document.limits
        self._held = held
        self._seen: set[str] = set()
        self._linked: set[tuple[str, str]] = set()
        self._shadowed: dict[tuple[Sheet, str], set[str]] = {}
        # The shadow root of the element that is being read.
        self.root = ""

    def add(self, sheet: Sheet, url: str | None, layer: str, depth: int) -> None:
        for imported in sheet.imports:
            self.link(resolve(url, imported.href), sublayer(layer, imported.layer), depth + 1)
        # Each instance of a component repeats its sheet, which is matched once for all.
        roots = self._shadowed.setdefault((sheet, layer), set()) if self.root else set()
        if not roots:
            self.found.sheets.append(Use(sheet, layer, roots))
        roots.add(self.root)

    def link(self, url: str | None, layer: str, depth: int) -> None:
        if url is None or (url, self.root) in self._linked:
            return
        self._linked.add((url, self.root))
        self._seen.add(url)
        css = self._held.get(url)
        if limit := self._limit_passed(css, depth):
            reason = describe(self._limits, limit)
            self.found.warnings.append(f"skipped the stylesheet {url}: it is past {reason}")
        elif css:
            self.add(compile_sheet(css), url, layer, depth)
            return
        elif css is None and url not in self.found.missing:
            self.found.missing.append(url)
        self.found.incomplete = True

    def _limit_passed(self, css: str | bytes | None, depth: int) -> str | None:
        amounts = {
            "stylesheets": len(self._seen),
            "import_depth": depth,
            "stylesheet_bytes": len(css or ""),
        }
        return next((name for name in amounts if amounts[name] > getattr(self._limits, name)), None)
