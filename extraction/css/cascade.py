"""The cascade: which declarations reach each element, and which of them win."""

from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter

from extraction.css.computing import Computed, Variables, compute
from extraction.css.declarations import Declarations, parse_declarations
from extraction.css.matching import Matcher
from extraction.css.presentational import COLOR_ATTRIBUTES, presentational_css
from extraction.css.selectors import Selector, compile_selector, specificity
from extraction.css.sheets import Sheet, Stylesheets, built_in_sheet, gather_sheets
from extraction.css.style import Style
from extraction.css.syntax import sublayer
from extraction.css.values import MEDIUM
from extraction.html.document import Document
from extraction.html.element import Element

# Where a declaration comes from, weakest first. The page's layers count up from `AUTHOR`.
BROWSER, HINT, ATTRIBUTE, AUTHOR, INLINE = -3, -2, -1, 0, 1 << 30
NO_VARIABLES = Variables()
# A site's pages share their rules and their looks, so both are kept from page to page.
RULES_KEPT = 16_384
STYLES_KEPT = 4096


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Declarations and their rank: origin or layer, specificity, sheet, place in the sheet."""

    rank: tuple[int, int, int, int]
    declarations: Declarations


def compute_styles(document: Document, stylesheets: Stylesheets) -> list[Style]:
    """Every element's style, by its index."""
    matched = _matched_rules(document, stylesheets)
    top, rem = _one_of(Style(), NO_VARIABLES, False), MEDIUM
    computed: list[Computed] = []
    for element, rules in zip(document.elements, matched, strict=True):
        parent = computed[element.parent.index] if element.parent else top
        own = _computed(parent, rules, element.attrs.get("style"), rem)
        if element.parent is None or element.tag == "body":
            # A page that is hidden whole waits for a script to show it.
            style = own.style._replace(hidden=0, size=own.style.size or MEDIUM)
            own = _one_of(style, own.variables, False)
            rem = rem if element.parent else style.size
        computed.append(own)
    return [one.style for one in computed]


@lru_cache(maxsize=STYLES_KEPT)
def _computed(
    parent: Computed, rules: tuple[Rule, ...], inline: str | None, rem: float
) -> Computed:
    declared, removed = _winners(rules, inline)
    own = compute(declared, parent, rem, removed)
    return _one_of(own.style, own.variables, own.invisible)


# Equal parents must be one object, for their children to share in turn.
_one_of = lru_cache(maxsize=STYLES_KEPT)(Computed)


def _matched_rules(document: Document, stylesheets: Stylesheets) -> list[tuple[Rule, ...]]:
    matched: list[tuple[Rule, ...]] = [()] * len(document.elements)
    matcher = Matcher(document)
    for order, (sheet, origins) in enumerate(_sheets(document, stylesheets)):
        for place, text in sheet.candidates(matcher.names):
            _, body, layer = sheet.rules[place]
            if compiled := _compiled(text, body, origins[layer], order, place):
                selector, rule = compiled
                for element in matcher.match(selector):
                    matched[element.index] += (rule,)
    for element in _presentational_elements(document):
        if compiled := _compiled("*", presentational_css(element), ATTRIBUTE, 0, 0):
            matched[element.index] += compiled[1:]
    return matched


@lru_cache(maxsize=RULES_KEPT)
def _compiled(
    text: str, body: str, origin: int, order: int, place: int
) -> tuple[Selector, Rule] | None:
    """A selector and its rule; None when it sets nothing that we read, or can match nothing."""
    declarations = parse_declarations(body)
    selector = compile_selector(text) if any(declarations) else None
    if selector and selector.pseudo:
        declarations = _as_generated(declarations, selector.pseudo)
    if not selector or not any(declarations):
        return None
    return selector, Rule((origin, specificity(selector), order, place), declarations)


def _presentational_elements(document: Document) -> list[Element]:
    return [element for tag in COLOR_ATTRIBUTES for element in document.all(tag)]


def _sheets(document: Document, stylesheets: Stylesheets) -> list[tuple[Sheet, dict[str, int]]]:
    """All sheets in order, each with the origin of each of its layers."""
    found = gather_sheets(document, stylesheets)
    document.warnings += found.warnings
    ranks = _layer_ranks(
        [sublayer(outer, name) for sheet, outer in found.sheets for name in ("", *sheet.layers)]
    )
    sheets = [(built_in_sheet("defaults"), {"": BROWSER})]
    if found.incomplete:
        sheets.append((built_in_sheet("hints"), {"": HINT}))
    for sheet, outer in found.sheets:
        sheets.append((sheet, {name: ranks[sublayer(outer, name)] for name in ("", *sheet.layers)}))
    return sheets


def _layer_ranks(mentions: list[str]) -> dict[str, int]:
    """Later layers outrank earlier ones, and a layer's own rules those of its sublayers."""
    first_seen: dict[str, int] = {}
    paths = {}
    for layer in mentions:
        name, path = "", []
        for part in filter(None, layer.split(".")):
            name = sublayer(name, part)
            path.append(first_seen.setdefault(name, len(first_seen)))
        paths[layer] = (*path, INLINE)
    return {layer: rank for rank, layer in enumerate(sorted(paths, key=paths.__getitem__), AUTHOR)}


def _as_generated(declarations: Declarations, pseudo: str) -> Declarations:
    """Of a `::before` or `::after` rule only the text matters, and only when it has some."""
    normal, important = (
        {pseudo: part["content"]} if part.get("content", "").strip("\"' ") else {}
        for part in declarations
    )
    return Declarations(normal, important)


def _winners(rules: tuple[Rule, ...], inline: str | None) -> tuple[dict[str, str], bool]:
    """The winning values, and whether `display: none` is one: hidden text keeps its layout."""
    ordered = sorted(rules, key=attrgetter("rank"))
    blocks = [rule.declarations.normal for rule in ordered]
    # Among important declarations, the earlier layer wins.
    ordered.sort(key=lambda rule: -rule.rank[0])
    important = [rule.declarations.important for rule in ordered]
    if inline:
        own = parse_declarations(inline)
        blocks.append(own.normal)
        important.append(own.important)
    declared: dict[str, str] = {}
    shown_as = "inline"
    for block in filter(None, blocks + important):
        declared.update(block)
        if block.get("display", "none") != "none":
            shown_as = block["display"]
    removed = declared.get("display") == "none"
    declared["display"] = shown_as
    return declared, removed
