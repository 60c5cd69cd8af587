"""Deciding at which level a page repeats: its rows, its cards, or the parts of each card."""

from collections.abc import Iterable
from itertools import chain

from extraction.blocks.listings.groups import FEW, SAMPLE, Group, group_of, mostly
from extraction.blocks.listings.outranking import outranks
from extraction.blocks.listings.repeats import MAX_KINDS, alike_children, runs_of_siblings
from extraction.blocks.listings.standing import REGION_WEIGHTS, Standing
from extraction.blocks.listings.stretches import (
    CARD,
    LINK,
    PICTURE,
    PRICE,
    SHAPE_BITS,
    Stretch,
    Survey,
    are_alike,
    is_of_a_size,
)
from extraction.html.element import Element
from extraction.visual.text import COLONS

# Two entries of two elements each.
MIN_SIBLINGS = 4
# How many levels down in its row a lone card is looked for.
MAX_WRAPPERS = 4


def find_groups(standing: Standing) -> list[Group]:
    """Every group of entries on the page, in order. None lies inside another's member."""
    survey, title, regions = standing.survey, standing.title, standing.regions
    layout = survey.layout
    starts, ends, styles = layout.run_starts, layout.run_ends, layout.styles
    # Children come before their parents, so the groups inside an element are the last ones found.
    found: list[Group] = []
    for parent in reversed(layout.document.subtree(layout.document.body)):
        index = parent.index
        if not parent.children or ends[index] - starts[index] < 2 or styles[index].hidden:
            continue
        if regions.of(parent) not in REGION_WEIGHTS:
            continue
        shown = [
            child
            for child in parent.children
            if starts[child.index] < ends[child.index]
            and not styles[child.index].hidden
            and regions.of(child) in REGION_WEIGHTS
        ]
        for members in alike_children(survey, shown):
            if not (title and title in parent and _are_columns(survey, members, title)):
                _contend(survey, Group(members), parent, found)
        if _may_hold_runs(parent) and (members := runs_of_siblings(survey, parent)):
            _contend(survey, Group(members), parent, found)
    return sorted(found, key=lambda group: group.members[0].start)


def _are_columns(survey: Survey, members: list[Stretch], title: Element) -> bool:
    """One of a few blocks holds the page's title, and another has nothing like it."""
    runs = survey.layout.runs_in(title)
    if len(members) > FEW or not runs or runs[0].link:
        return False
    start, look = runs[0].index, (runs[0].element.tag, runs[0].style)
    if not any(one.start <= start < one.end for one in members):
        return False
    texts = (survey.layout.runs[one.start : one.end] for one in members)
    return not all(any((run.element.tag, run.style) == look for run in own) for own in texts)


def _may_hold_runs(parent: Element) -> bool:
    if parent.tag in ("tr", "ul", "ol", "select", "a"):
        return False
    return len(parent.children) >= MIN_SIBLINGS or any(
        child.tag in ("hr", "br") for child in parent.children
    )


def _contend(survey: Survey, outer: Group, parent: Element, found: list[Group]) -> None:
    """Put the outer group in `found` in place of those inside it, unless one outranks it."""
    if not _could_be_entries(survey, outer):
        return
    inside: list[Group] = []
    apart: list[Group] = []
    while found and found[-1].element in parent:
        group = found.pop()
        (inside if outer.holder_of(group.usual.start) else apart).append(group)
    found += apart
    families = _merged(inside)
    winners = [family for family in families if outranks(survey, family, outer)]
    if not winners:
        found.append(outer)
        return
    hosts = {host for one in winners for host in outer.hosts_of(one)}
    bare = [row for row in outer.members if row not in hosts]
    largest = max(winners, key=lambda one: len(one.members))
    found += [_with_lone_cards(survey, one, bare) if one is largest else one for one in families]


def _could_be_entries(survey: Survey, group: Group) -> bool:
    """Entries say different things; lines that open with different labels describe one thing."""
    sample = group.members[:SAMPLE]
    if not mostly(member.is_rich for member in sample):
        return False
    openings = [survey.layout.runs[member.start].text for member in sample]
    labels = {text for text in openings if text.endswith(COLONS)}
    if 2 * len(labels) > len(sample) and len(labels) > 1:
        return group.share(PRICE) == 1
    return True


def _merged(groups: Iterable[Group]) -> list[Group]:
    """Groups of like look as one: the cards of each row of a grid."""
    families: list[list[Group]] = []
    for group in groups:
        akin = (
            kin for kin in families[-MAX_KINDS:] if kin[0].traits & PRICE == group.traits & PRICE
        )
        kin = next((kin for kin in akin if kin[0].resembles(group)), None)
        if kin:
            kin.append(group)
        else:
            families.append([group])
    return [
        group_of(chain.from_iterable(group.members for group in kin)) if len(kin) > 1 else kin[0]
        for kin in families
    ]


def _with_lone_cards(survey: Survey, group: Group, rows: list[Stretch]) -> Group:
    """The group with the cards that stand alone in their row, and so repeated nothing."""
    if len(group.usual.elements) > 1:
        return group
    cards = [card for row in rows if (card := _find_like(survey, row.elements, group))]
    return group_of(group.members + cards) if cards else group


def _find_like(survey: Survey, elements: list[Element], group: Group) -> Stretch | None:
    """The one block in or among the elements that could be a member of the group."""
    layout, usual = survey.layout, group.usual
    needed = group.traits & (PICTURE | LINK) or group.traits & PRICE
    best, closest = None, SHAPE_BITS
    for _ in range(MAX_WRAPPERS):
        shown = [one for one in elements if layout.has_text(one) and not layout.style(one).hidden]
        if not shown:
            break
        stretch = max(map(survey.of, shown), key=lambda one: (one.traits & CARD, one.length))
        distance = (stretch.shape ^ usual.shape).bit_count()
        fits = stretch.traits & needed == needed and is_of_a_size(usual, stretch)
        if fits and stretch.is_rich and are_alike(usual, stretch) and distance < closest:
            best, closest = stretch, distance
        elements = stretch.elements[0].children
    return best
