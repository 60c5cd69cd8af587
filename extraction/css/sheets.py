"""A page's stylesheets, in the order in which they apply."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files

from extraction.css.conditions import media_applies
from extraction.css.selectors import needed_names
from extraction.css.syntax import parse_rules, split_selectors, sublayer
from extraction.html.decoding import decode
from extraction.html.document import Document
from extraction.html.element import Element
from extraction.html.urls import resolve
from extraction.limits import describe

Stylesheets = Mapping[str, str | bytes]

CHARSET = re.compile(rb'@charset "([\w-]+)"')
# Sheets are kept for the site's next pages; a process that serves many sites must let them go.
SHEETS_KEPT = 64


class Sheet:
    """A sheet's rules, each filed under one class or id that it needs."""

    def __init__(self, css: str) -> None:
        self.css = css
        parsed = parse_rules(css)
        self.rules, self.imports, self.layers = parsed.rules, parsed.imports, parsed.layers
        self._filed: dict[str, list[tuple[int, str, list[str]]]] = {"": []}
        for place, (selectors, _, _) in enumerate(self.rules):
            for selector in split_selectors(selectors):
                names = needed_names(selector)
                self._filed.setdefault(names[0] if names else "", []).append(
                    (place, selector, names)
                )

    def candidates(self, present: Set[str]) -> Iterator[tuple[int, str]]:
        """The selectors whose classes and ids are all on the page, each after its rule's place."""
        for key in ("", *(self._filed.keys() & present)):
            for place, selector, names in self._filed[key]:
                if len(names) < 2 or all(name in present for name in names):
                    yield place, selector


@dataclass(slots=True)
class PageSheets:
    """The sheets that could be had, each with the layer that it was imported into."""

    sheets: list[tuple[Sheet, str]] = field(default_factory=list)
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
        if not _is_active(element):
            continue
        if element.tag == "style":
            gatherer.add(compile_sheet(element.own_text), document.base_url, "", 0)
        else:
            gatherer.link(document.resolve(element.attrs["href"]), "", 0)
    return gatherer.found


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
        return is_css and not element.closest("noscript") and media_applies(attrs.get("media", ""))
    relations = attrs.get("rel", "").lower().split()
    if not attrs.get("href", "").strip() or "alternate" in relations or "disabled" in attrs:
        return False
    # A sheet that is loaded late passes for print or a preload until its `onload` has run.
    if "onload" in attrs and ("stylesheet" in relations or attrs.get("as") == "style"):
        return True
    return "stylesheet" in relations and media_applies(attrs.get("media", ""))


class _Gatherer:
    def __init__(self, document: Document, held: Stylesheets) -> None:
        self.found = PageSheets()
        self._limits = document.limits
        self._held = held
        self._seen: set[str] = set()

    def add(self, sheet: Sheet, url: str | None, layer: str, depth: int) -> None:
        for imported in sheet.imports:
            self.link(resolve(url, imported.href), sublayer(layer, imported.layer), depth + 1)
        self.found.sheets.append((sheet, layer))

    def link(self, url: str | None, layer: str, depth: int) -> None:
        if url is None or url in self._seen:
            return
        self._seen.add(url)
        css = self._held.get(url)
        if limit := self._limit_passed(css, depth):
            reason = describe(self._limits, limit)
            self.found.warnings.append(f"skipped the stylesheet {url}: it is past {reason}")
        elif css:
            self.add(compile_sheet(css), url, layer, depth)
            return
        elif css is None:
            self.found.missing.append(url)
        self.found.incomplete = True

    def _limit_passed(self, css: str | bytes | None, depth: int) -> str | None:
        amounts = {
            "stylesheets": len(self._seen),
            "import_depth": depth,
            "stylesheet_bytes": len(css or ""),
        }
        return next((name for name in amounts if amounts[name] > getattr(self._limits, name)), None)
