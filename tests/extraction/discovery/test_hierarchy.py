"""One book, set in the ways in which generators and people set books."""

import random

import pytest

from tests.support.browsing import (
    ORIGIN,
    PROSE,
    Browsed,
    goods,
    link,
    listed,
    navigate,
    page,
    product,
    trail,
)

BOOK = {
    "Garden": ["Soil", "Roses", "Tools"],
    "Soil": ["Clay", "Sand"],
    "Roses": ["Pruning", "Pests"],
    "Pruning": ["Climbers", "Shrubs"],
    "Tools": ["Spades", "Shears"],
}
PARENT = {child: parent for parent, children in BOOK.items() for child in children}


def beneath(name):
    return [one for child in BOOK.get(name, []) for one in (child, *beneath(child))]


def above(name):
    return [*above(PARENT[name]), PARENT[name]] if name in PARENT else []


ORDER = ["Garden", *beneath("Garden")]


class Book:
    """Flat addresses, one level of contents, and a cross-reference on every page."""

    def href(self, name):
        return "/" if name == "Garden" else f"/{name.lower()}.html"

    def title(self, name):
        return name

    def pair(self, name):
        return self.href(name), self.title(name)

    def before(self, name):
        return f"<p>{link('/', 'Home')}</p>"

    def contents(self, name):
        return listed(*map(self.pair, BOOK.get(name, [])))

    def nested(self, name):
        return listed(*((*self.pair(one), self.nested(one)) for one in BOOK.get(name, [])))

    def turns(self, name):
        place = ORDER.index(name)
        near = [("Previous", ORDER[place - 1 : place]), ("Next", ORDER[place + 1 : place + 2])]
        return " | ".join(link(self.href(one), way) for way, names in near for one in names)

    def site(self):
        pages = {}
        for name in ORDER:
            other = ORDER[(ORDER.index(name) + 5) % len(ORDER)]
            body = (
                f"{PROSE}<p>For more, read {link(*self.pair(other))} too.</p>{self.contents(name)}"
            )
            pages[self.href(name)] = page(self.title(name), body, self.before(name))
        return pages


class NestedContents(Book):
    contents = Book.nested


class FlatContents(Book):
    """Each table of contents lists all descendants, indented by style alone."""

    def contents(self, name):
        return "".join(f"<div>{link(*self.pair(one))}</div>" for one in beneath(name))


class UpLinks(FlatContents):
    def before(self, name):
        ups = "".join(link(self.href(one), '<img alt="up">') for one in above(name)[-1:])
        return f"<p>{self.turns(name)} {ups}</p>"


class Breadcrumbs(FlatContents):
    def before(self, name):
        return trail(*map(self.pair, above(name)), name)


class Sidebar(Book):
    """The whole tree stands in a menu, and the breadcrumb knows only the top."""

    def before(self, name):
        return f"<nav>{self.nested('Garden')}</nav>{trail(('/', 'Docs'), name)}"

    def contents(self, name):
        return ""


class FoldingSidebar(Sidebar):
    def before(self, name):
        def folded(top):
            is_open = top == name or top in above(name)
            items = BOOK.get(top, []) if is_open else []
            return listed(
                *(("#" if one == name else self.href(one), one, folded(one)) for one in items)
            )

        return f"<nav>{link('/', 'Garden')}{folded('Garden')}</nav>"


class Numbers(Book):
    """Only the first page has contents; the others lead on by "Next"."""

    def title(self, name):
        path = [*above(name), name][1:]
        return f"{'.'.join(str(BOOK[PARENT[one]].index(one) + 1) for one in path)} {name}".strip()

    def before(self, name):
        return f"<p>{self.turns(name)} | {link('/', 'Home')}</p>"

    def contents(self, name):
        return FlatContents.contents(self, name) if name == "Garden" else ""


class Directories(Book):
    def href(self, name):
        return "".join(f"/{one.lower()}" for one in [*above(name), name][1:]) + "/"

    def before(self, name):
        return f"<nav>{listed(*map(self.pair, ORDER))}</nav>"

    def contents(self, name):
        return ""


class CrossLists(Sidebar):
    """Every page lists a stranger, as if it were its section."""

    def before(self, name):
        return f"<nav>{self.nested('Garden')}</nav>"

    def contents(self, name):
        return listed(self.pair("Soil"))


class HeadedSidebar(Sidebar):
    """A heading with no link opens each group, and the chapter's own page is its first item."""

    def nested(self, name):
        items = (
            f"<li><span>{one}</span>{self.nested(one)}"
            if one in BOOK
            else f"<li>{link(*self.pair(one))}"
            for one in BOOK[name]
        )
        return f"<ul><li>{link(*self.pair(name))}{''.join(items)}</ul>"


class Arrows(Numbers):
    """Arrows with tooltips turn the pages, and a chapter's prose leads elsewhere."""

    def before(self, name):
        bar = self.turns(name).replace(">Next<", ' title="Next section in reading order">&gt;<')
        return f"<p>{bar.replace('>Previous<', ' title=Previous>&lt;<')}</p>"


class NamedTurns(Book):
    """Its bar looks like a breadcrumb."""

    def before(self, name):
        place = ORDER.index(name)
        near = [*ORDER[place - 1 : place], "Garden", *ORDER[place + 1 : place + 2]]
        return f"<nav>« {' :: '.join(link(*self.pair(one)) for one in near)} »</nav>"


BOOKS = [
    CrossLists,
    HeadedSidebar,
    Arrows,
    NamedTurns,
    Book,
    NestedContents,
    FlatContents,
    UpLinks,
    Breadcrumbs,
    Sidebar,
    FoldingSidebar,
    Numbers,
    Directories,
]


@pytest.fixture(params=BOOKS)
def book(request):
    return request.param()


def test_each_page_gets_its_parent(book):
    wanted = {book.href(name): book.href(parent) for name, parent in PARENT.items()}
    assert Browsed(book.site()).parents == {"/": None, **wanted}


def test_a_chapter_gives_that_chapter(book):
    browsed = Browsed(book.site(), book.href("Roses"))
    wanted = {book.href(name): book.href(PARENT[name]) for name in beneath("Roses")}
    assert browsed.parents == {book.href("Roses"): None, **wanted}
    assert len(browsed.requests) <= 1.5 * len(browsed.parents)


def test_the_order_of_arrival_makes_no_difference(book):
    browsed = Browsed(book.site())
    pages = list(browsed.pages.items())
    for seed in range(10):
        random.Random(seed).shuffle(pages)
        assert list(browsed.arranged(pages).items()) == list(browsed.placed.items())


def test_the_order_of_arrival_makes_no_difference_in_a_tangle():
    for seed in range(8):
        chance = random.Random(seed)
        names = ["/", *(f"/n{number}.html" for number in range(25))]

        def some(count, chance=chance, names=names):
            return [(name, name) for name in chance.sample(names, count)]

        site = {
            name: page(name, listed(*some(6)) + f"<p>Up: {link(*some(1)[0])}</p>" * (seed % 2))
            for name in names
        }
        browsed = Browsed(site)
        assert set(browsed.placed) == set(browsed.requests)
        pages = chance.sample(list(browsed.pages.items()), len(browsed.pages))
        assert list(browsed.arranged(pages).items()) == list(browsed.placed.items())


class ContentsApart(Numbers):
    title = Book.title

    def contents(self, name):
        return ""

    def before(self, name):
        frame = "<noscript><iframe src='/toc.html'></iframe></noscript>"
        return f"<p>{self.turns(name)}</p><nav>{frame}</nav>"


def test_contents_on_a_page_of_their_own_place_the_chapters():
    book = ContentsApart()
    parents = Browsed({**book.site(), "/toc.html": book.nested("Garden")}).parents
    assert {name: parents[book.href(name)] for name in PARENT} == {
        name: book.href(parent) for name, parent in PARENT.items()
    }


def test_the_path_is_the_titles_from_the_start_down():
    site = Book().site()
    assert Browsed(site).placed["/shrubs.html"].path == ("Roses", "Pruning", "Shrubs")
    assert Browsed(site, "/pruning.html").placed["/shrubs.html"].path == ("Pruning", "Shrubs")


def test_a_product_hangs_from_its_own_category_and_not_from_a_showcase():
    menu = f"<nav>{listed(('/', 'Home'), ('/gifts', 'Gifts'), ('/kitchen', 'Kitchen'))}</nav>"
    guide = f"<p>{link('/sizes', 'Dimensions')} {link('/delivery', 'Delivery')}</p>"
    site = {
        "/": page("Shop", goods("/p/a", "/p/c"), menu),
        "/gifts": page("Gifts", goods("/p/c", "/p/b"), menu),
        "/kitchen": page("Kitchen", goods("/p/a", "/p/b") + link("?page=2", "Next"), menu),
        "/kitchen?page=2": page("Kitchen", goods("/p/c", "/p/d"), menu),
        "/sizes": page("Sizes", PROSE, menu),
        "/delivery": page("Delivery", PROSE, menu),
    }
    for name in "abcd":
        crumbs = trail(("/", "Home"), ("/kitchen", "Kitchen"), f"Fine {name}")
        site[f"/p/{name}"] = product(f"/p/{name}", guide, menu + crumbs)
    browsed = Browsed(site)
    assert [browsed.parents[f"/p/{name}"] for name in "ac"] == ["/kitchen", "/kitchen?page=2"]
    assert browsed.placed["/p/c"].path == ("Kitchen", "Fine c")
    assert browsed.placed["/kitchen?page=2"].relation == "next"
    assert not [parent for parent in browsed.parents.values() if parent and "/p/" in parent]


def test_a_page_that_no_link_gave_is_placed():
    browsed = Browsed(Directories().site(), mode="site")
    paths = ["/soil/peat/", "/imprint"]
    unlinked = [(ORIGIN + path, navigate(page("Alone", PROSE), path)) for path in paths]
    placed = browsed.arranged([*browsed.pages.items(), *unlinked])
    assert [placed[path].parent for path in paths] == [ORIGIN + "/soil/", ORIGIN + "/"]


def test_a_page_that_only_refreshes_stands_for_its_target():
    site = {
        "/": page("Book", listed(("/old.html", "Roses"))),
        "/old.html": '<meta http-equiv="refresh" content="0;url=roses.html#top">',
        "/roses.html": page("Roses", PROSE),
    }
    assert Browsed(site).parents == {"/": None, "/roses.html": "/"}
