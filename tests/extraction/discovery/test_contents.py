"""Books whose tree is told by their table of contents alone."""

import pytest

from tests.support.browsing import PROSE, Browsed, link, listed, navigate, page, short

LEVELS = {"kitchen": 1, "kettles": 2, "descaling": 3, "pans": 2, "garden": 1, "hoses": 2}
PARENTS = {
    "/book/": None,
    "/book/kitchen.html": "/book/",
    "/book/kettles.html": "/book/kitchen.html",
    "/book/descaling.html": "/book/kettles.html",
    "/book/pans.html": "/book/kitchen.html",
    "/book/garden.html": "/book/",
    "/book/hoses.html": "/book/garden.html",
}
INDENTS = {
    "margin": lambda level, item: f'<div style="margin-left: {level * 1.5}em">{item}</div>',
    "class": lambda level, item: f'<p class="toc{level}">{item}</p>',
    "spaces": lambda level, item: f"{'&nbsp;' * 3 * level}{item}<br>",
    "quotes": lambda level, item: "<blockquote>" * level + item + "</blockquote>" * level,
    "flat list": lambda level, item: f'<li class="level-{level}">{item}</li>',
}


def contents(indent):
    lines = "".join(
        INDENTS[indent](level, link(f"{name}.html", name.title())) for name, level in LEVELS.items()
    )
    return f"<ul>{lines}</ul>" if indent == "flat list" else f"<div>{lines}</div>"


def book(cover, way_to_contents='<a href="./">Contents</a>', bodies=()):
    paths, site = list(PARENTS), {}
    for place, title in enumerate(["Handbook", *map(str.title, LEVELS)]):
        turns = [link(one, "Previous") for one in paths[:place][-1:]]
        turns += [link(one, "Next") for one in paths[place + 1 :][:1]]
        body = PROSE + (dict(bodies).get(title, "") if place else cover)
        site[paths[place]] = page(title, body, f"<p>{' | '.join(turns)} | {way_to_contents}</p>")
    return site


@pytest.mark.parametrize("indent", INDENTS)
def test_indents_nest_a_table_of_contents(indent):
    assert Browsed(book(contents(indent)), "/book/").parents == PARENTS


KITCHEN = {
    path: None if parent == "/book/" else parent for path, parent in list(PARENTS.items())[1:5]
}


def test_a_chapter_that_lists_nothing_takes_its_sections_from_the_contents():
    aside = {"Pans": "<p>These need water too:</p>" + listed(("hoses.html", "Hoses"))}
    browsed = Browsed(book(contents("margin"), bodies=aside), "/book/kitchen.html")
    assert browsed.parents == KITCHEN
    assert set(browsed.requests) == {*KITCHEN, "/book/"}
    assert browsed.reasons["/book/", "/book/pans.html"] == "book_contents"


def test_the_contents_may_wait_in_the_frame_of_a_menu():
    site = book("", '<nav><noscript><iframe src="menu.html"></iframe></noscript></nav>')
    site["/book/menu.html"] = contents("flat list")
    assert Browsed(site, "/book/kitchen.html").parents == KITCHEN


def test_a_section_with_nothing_beneath_it_stays_alone():
    assert list(Browsed(book(contents("class")), "/book/pans.html").placed) == ["/book/pans.html"]


def test_a_chapter_does_not_hang_from_another_that_refers_to_it():
    titles = {f"/b{number}.html": f"Chapter {number}: Topic" for number in range(1, 5)}
    site = {"/": page("Handbook", PROSE + listed(*titles.items()))}
    for number, (path, title) in enumerate(titles.items(), 1):
        onward = list(titles.items())[number:]
        bar = listed((f"/b{number - 1}.html", "Previous"), (f"/b{number + 1}.html", "Next"))
        site[path] = page(title, PROSE + listed(*onward), bar)
    assert set(Browsed(site).parents.values()) == {None, "/"}


@pytest.mark.parametrize(
    "before", [link("a.html", "Previous") + " " + link("b.html", "Next"), link("a.html", "Preface")]
)
def test_a_link_above_the_title_heads_no_indented_contents(before):
    links = navigate(page("Handbook", contents("margin"), f"<p>{before}</p>"), "/book/").links
    assert {one.text: short(one.under) for one in links}["Kitchen"] is None
