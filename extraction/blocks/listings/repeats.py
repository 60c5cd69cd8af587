"""How things repeat: child by child, in runs of siblings, or with no markup at all."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise

from extraction.blocks.listings.stretches import (
    CARD,
    LINK,
    PRICE,
    TITLE,
    Group,
    Stretch,
    Survey,
    are_alike,
    is_of_a_size,
    look_of,
)
from extraction.html.element import Element

# How many unlike kinds of child are kept in mind, and how many of them are tried as listings.
MAX_KINDS = 8
# How many kinds of element are tried as the one that opens each run of siblings.
MAX_OPENERS = 2
# One that is rarer than this, beside the commonest kind, opens no entries.
MIN_OPENER_SHARE = 0.25
MAX_SIBLINGS_IN_RUN = 40
# The share of the runs that must be alike.
MIN_ALIKE = 0.6
MIN_ENTRIES = 3
# What follows the listing ends up inside its last entries.
MAX_TRAILING = 3


def alike_children(survey: Survey, children: list[Element]) -> list[list[Stretch]]:
    """The children that show text, sorted into kinds; those kinds that repeat."""
    tags = [child.tag for child in children]
    if len(set(tags)) == len(tags):
        return []
    stretches = [survey.of(child) for child in children]
    if sum(stretch.is_rich for stretch in stretches) < 2:
        return []
    kinds: list[list[Stretch]] = []
    for stretch in stretches:
        for kind in kinds:
            if are_alike(kind[-1], stretch) or are_alike(kind[0], stretch):
                kind.append(stretch)
                break
        else:
            if len(kinds) == MAX_KINDS:
                kinds.remove(min(kinds, key=len))
            kinds.append([stretch])
    return [kind for kind in _with_odd_cards(kinds) if len(kind) > 1]


def _with_odd_cards(kinds: list[list[Stretch]]) -> list[list[Stretch]]:
    """Among cards, a sibling with its own picture, link and price is one too, however dressed."""
    cards = max(kinds, key=len)
    usual = cards[len(cards) // 2]
    if usual.traits & CARD != CARD or len(cards) < 2:
        return kinds
    others, odd = [], []
    for kind in kinds:
        one = kind[0]
        if one.traits & CARD == CARD and is_of_a_size(usual, one):
            odd += kind
        elif kind is not cards:
            others.append(kind)
    return [sorted({*cards, *odd}, key=lambda one: one.start), *others]


def runs_of_siblings(survey: Survey, parent: Element) -> list[Stretch]:
    """Entries with no element of their own: parted by rules or breaks, or by what opens each."""
    styles = survey.layout.styles
    children = [child for child in parent.children if not styles[child.index].hidden]
    for cuts, at_separators in _ways_to_cut(survey, children):
        stretches = _cut(survey, parent, children, cuts, at_separators)
        rich = [stretch for stretch in stretches if stretch.is_rich]
        if len(rich) < 2:
            continue
        usual = rich[len(rich) // 2]
        alike = [stretch for stretch in stretches if _belongs_with(usual, stretch)]
        if len(alike) >= max(2, MIN_ALIKE * len(stretches)):
            return alike
    return []


def _belongs_with(usual: Stretch, other: Stretch) -> bool:
    """It looks the same, or holds the same, or at least opens with the same linked title."""
    if not other.is_rich:
        return other.traits == LINK | TITLE and are_alike(usual, other)
    return are_alike(usual, other) or (usual.traits == other.traits and other.traits & PRICE > 0)


def _ways_to_cut(survey: Survey, children: list[Element]) -> Iterator[tuple[list[int], bool]]:
    """The places of the children at which a run begins, and whether those are mere separators."""
    layout = survey.layout
    if rules := [place for place, child in enumerate(children) if _is_rule(survey, child)]:
        yield rules, True
    breaks = [place for place, child in enumerate(children) if child.tag == "br"]
    starts = [layout.run_starts[child.index] for child in children]
    if blanks := [b for a, b in pairwise(breaks) if b == a + 1 and starts[a] == starts[b]]:
        yield blanks, True
    parts = [_part_played(survey, child) for child in children]
    counts = Counter(parts)
    openers = [part for part, count in counts.items() if part and count > 1]
    usual = max((counts[part] for part in openers), default=0)
    frequent = [part for part in openers if counts[part] >= MIN_OPENER_SHARE * usual]
    for opener in frequent[:MAX_OPENERS]:
        yield [place for place, part in enumerate(parts) if part == opener], False
    if breaks and survey.count_prices(starts[0], starts[-1] + 1) * 2 >= len(breaks):
        yield breaks, True


def _is_rule(survey: Survey, child: Element) -> bool:
    """An `<hr>`, or a row or block that holds nothing else."""
    if child.tag == "hr":
        return True
    is_blank = child.children and not survey.layout.has_text(child)
    return bool(is_blank) and survey.layout.document.first("hr", child) is not None


def _part_played(survey: Survey, child: Element) -> Hashable:
    """What tells a child's part in its run: its tag, and how its text begins."""
    layout = survey.layout
    if not layout.has_text(child):
        return (child.tag, "picture") if layout.document.first("img", child) else None
    run = layout.runs[layout.run_starts[child.index]]
    is_priced = survey.count_prices(run.index, run.index + 1) > 0
    name = "" if child.tag == "tr" else look_of(child)[1]
    return child.tag, name, run.style.bold, run.style.size, run.link is None, is_priced


def _cut(
    survey: Survey, parent: Element, children: list[Element], cuts: list[int], at_separators: bool
) -> list[Stretch]:
    """The children as a stretch from each cut to the next; none if each would be a single child."""
    layout = survey.layout
    places = [0, *cuts] if at_separators and cuts[0] else cuts
    pieces = [children[a:b] for a, b in zip(places, [*places[1:], None], strict=True)]
    edges = [layout.run_starts[piece[0].index] for piece in pieces]
    edges.append(layout.run_ends[parent.index])
    if at_separators and not cuts[0]:
        pieces.insert(0, children[:1])
        edges.insert(0, 0)
    if at_separators:
        edges[0] = layout.run_starts[parent.index]
    seen = Counter(look for piece in pieces for look in set(map(look_of, piece)))
    stretches = []
    for piece, start, end in zip(pieces, edges, edges[1:], strict=False):
        if start < end and len(piece) <= MAX_SIBLINGS_IN_RUN:
            at_edge = piece is pieces[0] or piece is pieces[-1] or start == edges[0]
            stretches.append(_trimmed(survey, piece, start, end, seen if at_edge else None))
    if at_separators or not all(_is_one_child(survey, one) for one in stretches[:-1]):
        return stretches
    return []


def _is_one_child(survey: Survey, stretch: Stretch) -> bool:
    first, *others = stretch.elements
    return not others and stretch.end == survey.layout.run_ends[first.index] > stretch.start


def _trimmed(
    survey: Survey,
    piece: list[Element],
    start: int,
    end: int,
    seen: Counter[tuple[str, str]] | None,
) -> Stretch:
    """The piece as a stretch. Given the looks `seen`, it sheds a title or a pager at its ends."""
    layout = survey.layout
    if seen is not None:
        strange = [seen[look_of(one)] < 2 and layout.has_text(one) for one in piece]
        while len(piece) > 1 and strange[0]:
            start, piece, strange = layout.run_ends[piece[0].index], piece[1:], strange[1:]
        while len(piece) > 1 and strange[-1]:
            if survey.count_prices(layout.run_starts[piece[-1].index], end):
                break
            end, piece, strange = layout.run_starts[piece[-1].index], piece[:-1], strange[:-1]
    shown = [one for one in piece if one.tag not in ("hr", "br")]
    return survey.between(shown or piece[:1], start, end)


def find_loose_groups(survey: Survey) -> Iterator[Group]:
    if len(survey.price_tags) >= MIN_ENTRIES:
        yield from _nested_in_one_another(survey)
        yield from _preformatted(survey)


def _nested_in_one_another(survey: Survey) -> Iterator[Group]:
    """Where an entry's tag is never closed, each entry holds all that follow it."""
    layout, taken = survey.layout, 0
    for element in layout.document.elements:
        if element.index < taken or not (following := _next_within(element)):
            continue
        chain = [element]
        while following:
            chain.append(following)
            following = _next_within(following)
        taken = chain[-1].index
        members = []
        for one, inner in zip(chain, [*chain[1:], None], strict=True):
            own = [child for child in one.children if inner is None or child.index < inner.index]
            end = layout.run_starts[inner.index] if inner else layout.run_ends[one.index]
            members.append(survey.between(own or [one], layout.run_starts[one.index], end))
        if len(priced := [member for member in members if member.traits & PRICE]) >= MIN_ENTRIES:
            yield Group(priced)


def _next_within(element: Element) -> Element | None:
    """A child like the element itself, after the element's own content."""
    for child in element.children[1:][-MAX_TRAILING:]:
        if child.tag == element.tag and look_of(child) == look_of(element):
            return child
    return None


def _preformatted(survey: Survey) -> Iterator[Group]:
    """In a plain-text price list each line is an entry."""
    lines = dict.fromkeys(
        tag.line for tag in survey.price_tags if tag.figure.style.keeps_line_breaks
    )
    members = [
        survey.between([line.element], line.runs[0].index, line.runs[-1].index + 1)
        for line in lines
    ]
    if len(priced := [member for member in members if member.traits & PRICE]) >= MIN_ENTRIES:
        yield Group(priced)
