"""The cascade: which declarations reach each element, and which of them win."""

from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from extraction.css.computing import Computed, Variables, compute, with_attributes
from extraction.css.declarations import Declarations, parse_declarations
from extraction.css.matching import Matcher
from extraction.css.presentational import COLOR_ATTRIBUTES, presentational_css
from extraction.css.selectors import Selector
from extraction.css.sheets import Stylesheets, Use, built_in_sheet, gather_sheets
from extraction.css.style import Style
from extraction.css.syntax import sublayer
from extraction.css.values import MEDIUM
from extraction.html.document import Document
from extraction.html.element import HEADINGS, Element
from extraction.html.shadows import SHADOW_MARK, SHADOW_ROOT

# Where a declaration comes from, weakest first. The page's layers count up from `AUTHOR`.
BROWSER, HINT, ATTRIBUTE, AUTHOR, INLINE = -3, -2, -1, 0, 1 << 30
NO_VARIABLES = Variables()
# A site's pages share their rules and their looks, so both are kept from page to page.
RULES_KEPT = 16_384
STYLES_KEPT = 8192
# A box with one of these, or with more elements, would leave a hole in the page if it stayed blank.
SUBSTANTIAL_TAGS = frozenset({"img", *HEADINGS})
MAX_BLANK_ELEMENTS = 12


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """Declarations with their origin or layer, for an element or its `before` or `after`."""

    origin: int
    pseudo: str
    declarations: Declarations


class _Candidate(NamedTuple):
    # Origin or layer, specificity, sheet, and place in the sheet.
    rank: tuple[int, int, int, int]
    selector: Selector
    rule: Rule
    # The shadow roots in which it holds; None for a rule of the browser, which holds in all.
    roots: set[str] | None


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
_rule = lru_cache(maxsize=RULES_KEPT)(Rule)


def _matched_rules(document: Document, stylesheets: Stylesheets) -> list[tuple[Rule, ...]]:
    """Each element's rules, the weakest first."""
    matcher = Matcher(document)
    candidates = sorted(_candidates(document, stylesheets, matcher), key=itemgetter(0))
    candidates = _without_mute_pseudos(candidates, matcher)
    found = matcher.match_all([one.selector for one in candidates])
    matched: list[tuple[Rule, ...]] = [()] * len(document.elements)
    for tag in COLOR_ATTRIBUTES:
        for element in document.all(tag):
            if css := presentational_css(element):
                matched[element.index] = (_rule(ATTRIBUTE, "", parse_declarations(css)),)
    has_shadows = SHADOW_ROOT in document.by_tag
    for (_, selector, rule, roots), elements in zip(candidates, found, strict=True):
        if has_shadows and roots is not None:
            elements = [one for one in elements if _root_of(one, selector) in roots]
        added = (rule,)
        for element in elements:
            matched[element.index] += added
    return matched


def _candidates(document: Document, stylesheets: Stylesheets, matcher: Matcher) -> list[_Candidate]:
    """The rules that set something that we read, and whose classes and ids the page has."""
    found = gather_sheets(document, stylesheets)
    document.warnings += found.warnings
    layers = [sublayer(use.layer, name) for use in found.sheets for name in use.sheet.layers]
    ranks = _layer_ranks(layers)
    sheets = [(Use(built_in_sheet("defaults"), "", None), {"": BROWSER})]
    if found.incomplete:
        sheets.append((Use(built_in_sheet("hints"), "", None), {"": HINT}))
    for use in found.sheets:
        sheets.append((use, {name: ranks[sublayer(use.layer, name)] for name in use.sheet.layers}))
    candidates = []
    for order, (use, origins) in enumerate(sheets):
        for selector, declarations, layer, place in use.sheet.candidates(matcher.names):
            origin = origins[layer]
            rank = (origin, selector.specificity, order, place)
            rule = _rule(origin, selector.pseudo, declarations)
            candidates.append(_Candidate(rank, selector, rule, use.roots))
    return candidates


def _without_mute_pseudos(candidates: list[_Candidate], matcher: Matcher) -> list[_Candidate]:
    """Most `::before` and `::after` rules draw shapes. They matter only where one has text."""
    speaking = {
        rule.pseudo
        for _, selector, rule, _ in candidates
        if rule.pseudo and rule.declarations.has_text and matcher.may_match(selector)
    }
    return [one for one in candidates if not one.rule.pseudo or one.rule.pseudo in speaking]


def _root_of(element: Element, selector: Selector) -> str:
    """The shadow root whose rules reach the element; empty for the page's own."""
    if selector.is_of_host:
        element = next((one for one in element.children if one.tag == SHADOW_ROOT), element)
    return element.attrs.get(SHADOW_MARK, "")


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
