"""Deciding at which level a page repeats: its rows, its cards, or the parts of each card."""

from collections.abc import Iterable
from itertools import chain, pairwise

from extraction.blocks.listings.landmarks import REGION_WEIGHTS, Landmarks
from extraction.blocks.listings.repeats import MAX_KINDS, alike_children, runs_of_siblings
from extraction.blocks.listings.stretches import (
    CARD,
    FEW,
    LINK,
    PICTURE,
    PRICE,
    SAMPLE,
    SHAPE_BITS,
    TITLE,
    Group,
    Stretch,
    Survey,
    are_alike,
    group_of,
    is_of_a_size,
    leads_on,
    look_of,
    mostly,
)
from extraction.html.element import Element
from extraction.visual.text import COLONS

# Two entries of two elements each.
MIN_SIBLINGS = 4
# How many levels down in its row a lone card is looked for.
MAX_WRAPPERS = 4
# Members that hold this much of a block's text are what the block is made of.
MIN_COVERAGE = 0.7
# The share of the members that must differ in their text, or in their link.
MIN_VARIETY = 0.6
# Two of a kind may be chance; so many are not.
MANY = 3


def find_groups(landmarks: Landmarks) -> list[Group]:
    """Every group of entries on the page, in order. None lies inside another's member."""
    survey, title, regions = landmarks.survey, landmarks.title, landmarks.regions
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
        groups = [Group(members) for members in alike_children(survey, shown)]
        are_cards = any(
            _are_cards(group) and 2 * len(group.members) > len(shown) for group in groups
        )
        for group in groups:
            if are_cards or not (title and title in parent and _are_columns(survey, group, title)):
                _contend(survey, group, parent, found)
        if not are_cards and _may_hold_runs(parent) and (runs := runs_of_siblings(survey, parent)):
            _contend(survey, Group(runs), parent, found)
    return sorted(found, key=lambda group: group.members[0].start)


def _are_cards(group: Group) -> bool:
    """Several of a size, each with its own picture, link and price."""
    sample = group.members[:SAMPLE]
    return len(sample) > MANY and all(
        one.traits & CARD == CARD and is_of_a_size(group.usual, one) for one in sample
    )


def _are_columns(survey: Survey, group: Group, title: Element) -> bool:
    """One of a few blocks holds the page's title, and another has nothing like it."""
    members, runs = group.members, survey.layout.runs_in(title)
    if len(members) > FEW or not runs or runs[0].link:
        return False
    kind = look_of(members[0].elements[0])
    is_one_kind = kind[1] and all(look_of(one.elements[0]) == kind for one in members)
    if is_one_kind and all(one.traits & CARD == CARD for one in members):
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
    """Put the outer group in `found` in place of those inside it, unless they are the entries."""
    if not _could_be_entries(survey, outer):
        return
    inside: list[Group] = []
    apart: list[Group] = []
    while found and found[-1].element in parent:
        group = found.pop()
        (inside if outer.holder_of(group.usual.start) else apart).append(group)
    found += apart
    families = _merged(inside)
    winners = [family for family in families if _holds_the_entries(survey, family, outer)]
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


def _holds_the_entries(survey: Survey, inner: Group, outer: Group) -> bool:
    """Whether the outer members are mere rows or sections, and the inner ones the entries."""
    hosts = outer.hosts_of(inner)
    coverage = inner.length / (sum(host.length for host in hosts) or 1)
    several = len(inner.members) > len(hosts)
    # With one price to each of many blocks, the inner members are those blocks' lines.
    has_a_price_each = inner.count(PRICE) == len(hosts) >= MANY
    if has_a_price_each and len(inner.members) >= 2 * len(hosts):
        return False
    if _is_complete(survey, inner, outer):
        has_all_traits = inner.traits & outer.traits == outer.traits
        return several or has_all_traits
    if not (several and _varies(_texts(survey, inner)) and _lead_apart(survey, inner)):
        return False
    # A few blocks of which some hold no such group are the page's columns.
    if len(outer.members) <= FEW and 2 * len(hosts) <= len(outer.members):
        return len(inner.members) >= MANY and (inner.traits & PRICE > 0 or coverage >= MIN_COVERAGE)
    if outer.traits & PRICE:
        return inner.share(PRICE) >= MIN_COVERAGE and coverage >= MIN_COVERAGE
    are_all_titled = inner.share(TITLE) == 1
    return are_all_titled and coverage >= MIN_COVERAGE and len(inner.members) > 2 * len(hosts)


def _is_complete(survey: Survey, inner: Group, outer: Group) -> bool:
    """Each inner member has all that makes an entry here, and leads to a page of its own."""
    needed = outer.traits & CARD
    if inner.traits & needed != needed or not inner.traits & (PICTURE | LINK):
        return False
    lacks_the_title = outer.traits & TITLE and not inner.traits & TITLE
    if lacks_the_title and not inner.traits & (PICTURE | PRICE):
        return inner.length >= MIN_COVERAGE * outer.length
    # A card for each colour says the same as its neighbours.
    return _lead_apart(survey, inner) and (_are_cards(inner) or _varies(_texts(survey, inner)))


def _texts(survey: Survey, group: Group) -> list[str]:
    """What each member says, its price aside: the sizes of every card read the same."""
    runs = survey.layout.runs
    return [
        "".join(
            run.text
            for run in runs[one.start : min(one.end, one.start + SAMPLE)]
            if not survey.count_prices(run.index, run.index + 1) or one.end - one.start == 1
        )
        for one in group.members[:SAMPLE]
    ]


def _lead_apart(survey: Survey, group: Group) -> bool:
    """Whether neighbours lead to different pages, as the two halves of one card do not."""
    document = survey.layout.document
    links = [
        {
            a.attrs["href"]
            for one in member.elements
            for a in document.all("a", one)[:SAMPLE]
            if leads_on(a)
        }
        for member in group.members[:SAMPLE]
    ]
    pairs = [(one, other) for one, other in pairwise(links) if one and other]
    apart = sum(not (one <= other or other <= one) for one, other in pairs)
    return apart >= MIN_VARIETY * len(pairs)


def _varies(values: list[str]) -> bool:
    return len(set(values)) >= MIN_VARIETY * len(values)
