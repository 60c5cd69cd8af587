"""Priced things that are not what their page is for: a side box, or an article's illustration."""

from extraction.blocks.listings.landmarks import Landmarks, unlinked_length
from extraction.blocks.listings.selling import is_traded, speaks_of_buying
from extraction.blocks.listings.stretches import LINK, PICTURE, Group
from extraction.blocks.regions import Region
from extraction.html.element import Element
from extraction.html.urls import is_home
from extraction.visual.layout import Layout

# More entries than this are no aside, wherever they stand.
MAX_ASIDE_ENTRIES = 8
# A line this long is prose; this much of it before a few products makes them an article's aside.
PROSE_LINE, ARTICLE_PROSE = 150, 1200
# What prose counts for outside an `<article>`, where it may introduce a category.
INTRODUCTION_WEIGHT = 0.4
# Bare sums belong to a story that has this much prose, and so many times their own text.
STORY_PROSE, STORY_RATIO = 600, 3
# Shares of the page's own text.
SIDE_BOX_SHARE, SLIVER_SHARE = 0.3, 0.15
# A filter's lines are shorter than this; so many longer ones tell of something else.
FILTER_LINE, MIN_TOLD_LINES = 30, 6
# A page with less text of its own than this has only a title.
BARE_PAGE = 40


def is_an_aside(landmarks: Landmarks, group: Group) -> bool:
    """Whether the page is there for something else than this group."""
    region = landmarks.region_of(group)
    if region is Region.CONTENT and _is_part_of_a_story(landmarks, group):
        return True
    if region in (Region.CONTENT, Region.FEATURED) and is_home(
        landmarks.survey.layout.document.url
    ):
        return False
    is_few = len(group.members) <= MAX_ASIDE_ENTRIES
    if region is Region.CONTENT:
        return is_few and (_follows_an_article(landmarks, group) or _is_a_sliver(landmarks, group))
    if region is Region.FEATURED:
        is_titled = landmarks.title is not None and landmarks.regions.of(landmarks.title) is region
        return not is_titled and group.length < landmarks.own_length
    # A class name that says "filters" or "sidebar" may be that of the whole column.
    is_all_there_is = landmarks.own_length < BARE_PAGE and not group.element.closest("aside")
    return (is_few and not is_all_there_is) or group.length < SIDE_BOX_SHARE * landmarks.own_length


def illustrates_an_article(layout: Layout, block: Element, entries: int) -> bool:
    """A few priced rows amid an article's prose are part of its story."""
    article = block.closest("article") if entries <= MAX_ASIDE_ENTRIES else None
    lines = layout.lines_in(article) if article else []
    return sum(len(line.text) for line in lines if len(line.text) > PROSE_LINE) > ARTICLE_PROSE


def _is_part_of_a_story(landmarks: Landmarks, group: Group) -> bool:
    """Whether they are bare sums, with no picture, link or word of trade, amid much prose."""
    if group.traits & (PICTURE | LINK) or is_traded(landmarks.survey, group.usual):
        return False
    long = (line for line in landmarks.own_lines if len(line.text) > PROSE_LINE)
    prose = sum(len(line.text) for line in long if not group.holder_of(line.runs[0].index))
    return prose > max(STORY_PROSE, STORY_RATIO * group.length)


def _follows_an_article(landmarks: Landmarks, group: Group) -> bool:
    prose = sum(
        unlinked_length(line) * (1 if line.area.element.closest("article") else INTRODUCTION_WEIGHT)
        for line in landmarks.own_lines
        if len(line.text) > PROSE_LINE and line.runs[0].index < group.members[0].start
    )
    return prose > ARTICLE_PROSE


def _is_a_sliver(landmarks: Landmarks, group: Group) -> bool:
    """It is a small part of the page, above the title or far below, and nothing can be bought."""
    if landmarks.title is None or group.length >= SLIVER_SHARE * landmarks.own_length:
        return False
    layout, usual = landmarks.survey.layout, group.usual
    title, start = layout.run_starts[landmarks.title.index], group.members[0].start
    between = (line for line in landmarks.own_lines if title < line.runs[0].index < start)
    told = sum(unlinked_length(line) > FILTER_LINE for line in between)
    is_apart = told >= MIN_TOLD_LINES or (start < title and not group.traits & PICTURE)
    return is_apart and not speaks_of_buying(layout.runs[usual.start : usual.end])
