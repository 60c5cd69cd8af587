"""Where groups nest, whether the inner members are the entries, or the outer ones."""

from itertools import pairwise

from extraction.blocks.listings.groups import FEW, SAMPLE, Group
from extraction.blocks.listings.stretches import (
    CARD,
    LINK,
    PICTURE,
    PRICE,
    TITLE,
    Survey,
    leads_on,
)

# Members that hold this much of a block's text are what the block is made of.
MIN_COVERAGE = 0.7
# The share of the members that must differ in their text, or in their link.
MIN_VARIETY = 0.6
# Two of a kind may be chance; so many are not.
MANY = 3


def outranks(survey: Survey, inner: Group, outer: Group) -> bool:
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
    return _lead_apart(survey, inner) and _varies(_texts(survey, inner))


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
