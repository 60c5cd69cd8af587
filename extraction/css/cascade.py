"""The cascade: which declarations reach each element, and which of them win."""

import re
from functools import lru_cache

from extraction.css.computing import Computed, Variables, compute, with_attributes
from extraction.css.declarations import parse_declarations
from extraction.css.paths import Paths, Rule, Source, shared_rule
from extraction.css.presentational import COLOR_ATTRIBUTES, presentational_css
from extraction.css.sheets import Stylesheets, built_in_sheet, gather_sheets
from extraction.css.style import Style
from extraction.css.syntax import sublayer
from extraction.css.values import MEDIUM
from extraction.html.document import Document
from extraction.html.element import HEADINGS, Element

# Where a declaration comes from, weakest first. The page's layers count up from `AUTHOR`.
BROWSER, HINT, ATTRIBUTE, AUTHOR, INLINE = -3, -2, -1, 0, 1 << 30
NO_VARIABLES = Variables()
# A site's pages share their rules and their looks, so both are kept from page to page.
SHEET_SETS_KEPT = 16
STYLES_KEPT = 8192
# A box with one of these, or with more elements, would leave a hole in the page if it stayed blank.
SUBSTANTIAL_TAGS = frozenset({"img", *HEADINGS})
MAX_BLANK_ELEMENTS = 12
DOCTYPE = re.compile(r"<!doctype\s", re.I)
DOCTYPE_WINDOW = 4096


def compute_styles(document: Document, stylesheets: Stylesheets) -> list[Style]:
    """Every element's style, by its index."""
    matched = _matched_rules(document, stylesheets)
    top, rem = _one_of(Style(), NO_VARIABLES), MEDIUM
    computed: list[Computed] = []
    styles = []
    for element, rules in zip(document.elements, matched, strict=True):
        above = element.parent
        parent = computed[above.index] if above else top
        inline = element.attrs.get("style")
        own = _computed(parent, rules, inline, rem)
        if own.is_blank and _is_substantial(document, element):
            # Pages keep their parts blank until a script fades them in.
            own = _computed(parent, rules, inline, rem, True)
        if above is None or element.tag == "body":
            # A page that is hidden whole waits for a script to show it.
            style = own.style._replace(hidden=0, size=own.style.size or MEDIUM)
            own = _one_of(style, own.variables)
            rem = rem if above else style.size
        computed.append(own)
        styles.append(with_attributes(own.style, element) if own.cites_attributes else own.style)
    return styles


def _is_substantial(document: Document, box: Element) -> bool:
    if box.end - box.index > MAX_BLANK_ELEMENTS:
        return True
    return any(element.tag in SUBSTANTIAL_TAGS for element in document.subtree(box))


@lru_cache(maxsize=STYLES_KEPT)
def _computed(
    parent: Computed,
    rules: tuple[Rule, ...],
    inline: str | None,
    rem: float,
    is_faded_in: bool = False,
) -> Computed:
    own = [rule for rule in rules if not rule.pseudo]
    if inline:
        own.append(Rule(INLINE, "", parse_declarations(inline)))
    declared = _winners(own)
    if is_faded_in:
        declared |= {"visibility": "inherit", "opacity": "1"}
    generated = {}
    for pseudo in {rule.pseudo for rule in rules} - {""}:
        generated[pseudo] = _winners([rule for rule in rules if rule.pseudo == pseudo])
    return _one_of(*compute(declared, generated, parent, rem))


# Equal parents must be one object, for their children to share in turn.
_one_of = lru_cache(maxsize=STYLES_KEPT)(Computed)
_paths = lru_cache(maxsize=SHEET_SETS_KEPT)(Paths)


def _matched_rules(document: Document, stylesheets: Stylesheets) -> list[tuple[Rule, ...]]:
    # With no doctype, browsers ignore the case of classes and ids.
    ignores_case = not DOCTYPE.search(document.source, 0, DOCTYPE_WINDOW)
    matched = _paths(_sources(document, stylesheets), ignores_case).rules_of(document)
    for tag in COLOR_ATTRIBUTES:
        for element in document.all(tag):
            if css := presentational_css(element):
                matched[element.index] += (shared_rule(ATTRIBUTE, "", parse_declarations(css)),)
    return matched


def _sources(document: Document, stylesheets: Stylesheets) -> tuple[Source, ...]:
    """All sheets in order. Of one that the page repeats, only the last copy can win."""
    found = gather_sheets(document, stylesheets)
    document.warnings += found.warnings
    layers = [sublayer(use.layer, name) for use in found.sheets for name in use.sheet.layers]
    ranks = _layer_ranks(layers)
    sources = [Source(built_in_sheet("defaults"), (BROWSER,), None)]
    if found.incomplete:
        sources.append(Source(built_in_sheet("hints"), (HINT,), None))
    for sheet, layer, roots in found.sheets:
        origins = tuple(ranks[sublayer(layer, name)] for name in sheet.layers)
        sources.append(Source(sheet, origins, frozenset(roots)))
    return tuple(reversed(dict.fromkeys(reversed(sources))))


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


def _winners(rules: list[Rule]) -> dict[str, str]:
    """The winning values. `shown-as` is the last display but `none`: hidden text keeps its form."""
    rules = sorted(rules, key=lambda rule: rule.origin)
    blocks = [rule.declarations.normal for rule in rules]
    # Among important declarations the earlier layer wins, but the element's own beat all.
    important = [rule for rule in rules if rule.declarations.important]
    important.sort(key=lambda rule: (rule.origin == INLINE, -rule.origin))
    blocks += [rule.declarations.important for rule in important]
    declared: dict[str, str] = {}
    for block in blocks:
        declared.update(block)
        if block.get("display", "none") != "none":
            declared["shown-as"] = block["display"]
    if "revert" in declared.values():
        unasked = _winners([rule for rule in rules if rule.origin == BROWSER])
        for name, value in declared.items():
            if value == "revert":
                declared[name] = unasked.get(name, "unset")
    return declared
