import pytest

import extraction
from tests.support.browsing import ORIGIN, PROSE, goods, link, page, product, short

GOODS = goods("/p/a", "/p/b", "/p/c")


def next_of(pager, path="/list", body=GOODS, head=""):
    return short(extraction.analyze(page("List", body + pager, head=head), ORIGIN + path).next_url)


def numbers(*shown, form="/list?page={}"):
    """An integer is a link to that page; anything else is written as it is."""
    return " ".join(link(form.format(n), n) if isinstance(n, int) else n for n in shown)


@pytest.mark.parametrize(
    "label",
    [
        *("Next", "Next page »", "下一页", "Weiter", "Suivant ›", "Siguiente", "Avanti", "Próxima"),
        *("Volgende", "Następna", "Další", "Далее", "次へ", "다음", "Trang sau", "Berikutnya"),
        *("›", "→", "»", "&gt;", "Load more", "Show more", '<img src="r.gif" alt="next">'),
        '<i class="icon-next"></i>',
    ],
)
def test_a_next_link_in_any_language(label):
    assert next_of(link("/list?after=c9", label)) == "/list?after=c9"


@pytest.mark.parametrize(
    ("path", "pager", "wanted"),
    [
        ("/list", numbers("<b>1</b>", 2, 3), "/list?page=2"),
        ("/list", numbers(2, 3), "/list?page=2"),
        ("/list", numbers(1, 2, 3), "/list?page=2"),
        ("/list?page=7", numbers(1, "…", 6, "7", 8, "…", 20), "/list?page=8"),
        ("/list?page=2", numbers(1, 2, 3), "/list?page=3"),
        ("/list?page=2", f"[{numbers(1)}] [2] [{numbers(3)}]", "/list?page=3"),
        ("/list?page=3", numbers(1, 2, "<b>3</b>"), None),
        ("/list/page/2/", numbers(1, "2", 3, form="/list/page/{}/"), "/list/page/3/"),
        ("/x7.html", f"{link('/q.html', 1)} 2 {link('/b.html', 3)}", "/b.html"),
        ("/list?page=1", f"{link('/list', 1)} 2 {link('/list?page=2', 3)}", "/list?page=2"),
        ("/list", f"第1页 {link('/list_2.html', '第2页')}", "/list_2.html"),
        (
            "/list?s=a81f3c9d",
            numbers("1", 2, form="/list?s=77b2e0aa&page={}"),
            "/list?s=77b2e0aa&page=2",
        ),
    ],
)
def test_bare_numbers(path, pager, wanted):
    assert next_of(f"<div>{pager}</div>", path) == wanted


def test_a_window_that_ends_at_this_page_goes_on_by_its_arrow():
    pager = numbers(8, 9, "10") + link("/list?page=11", "›") + link("/list?page=40", "»")
    assert next_of(pager, "/list?page=10") == "/list?page=11"


@pytest.mark.parametrize(
    "spent",
    [
        link("/list?page=3", "Next"),
        link("#", "Next"),
        link("/list?page=1", "Next"),
        '<a class="disabled" href="/list?page=4">Next</a>',
        "<span>Next</span>",
    ],
)
def test_the_last_page_has_no_next(spent):
    assert next_of(link("/list?page=2", "Previous") + spent, "/list?page=3") is None


def test_a_declared_next_page_counts_only_while_the_pager_goes_on():
    head = '<link rel="next" href="/list?page=4">'
    assert next_of("", "/list?page=3", head=head) == "/list?page=4"
    assert next_of(numbers(1, 2, "3"), "/list?page=3", head=head) is None


def test_older_posts_lead_on_and_newer_ones_back():
    older, newer = link("/blog/page/3/", "← Older posts"), link("/blog/", "Next →")
    assert next_of(older + newer, "/blog/page/2/", PROSE) == "/blog/page/3/"
    assert next_of(newer, "/blog/page/2/", PROSE) is None


def test_a_button_that_holds_an_address():
    assert next_of('<button data-url="/more?from=24">Load more</button>') == "/more?from=24"
    assert next_of("<button>Load more</button>") is None


@pytest.mark.parametrize(
    "other",
    [
        f"Show {numbers('12', 24, 48, form='/list?limit={}')}",
        f"Size {numbers(38, '39', 40, form='/list?size={}')}",
        link("/offers", "More"),
        link("https://other.example/list?page=2", "Next"),
    ],
)
def test_other_links_are_no_pager(other):
    assert next_of(f"<p>{other}</p>") is None


def test_the_days_of_a_month_are_no_pager():
    days = [link(f"/2026/01/{day}/", day) if day % 2 == 0 else day for day in range(1, 32)]
    table = "".join(f"{'<tr>' * (n % 7 == 0)}<td>{day}" for n, day in enumerate(days))
    assert next_of(f"<table>{table}</table>", "/blog/", PROSE) is None


def test_the_next_chapter_and_the_next_product_continue_nothing():
    turns = link("/node4.html", "Next") + link("/node1.html", "Up")
    assert next_of(turns, "/node3.html", PROSE) is None
    assert next_of(link("/usage.html", "Next"), "/install.html", PROSE) is None
    html = product("/p/7", link("/p/8", "Next"))
    assert extraction.analyze(html, ORIGIN + "/p/7").next_url is None


def test_with_no_address_the_next_page_stays_relative():
    html = page("List", GOODS + link("?page=2", "Next"))
    assert extraction.analyze(html).next_url == "?page=2"


@pytest.mark.parametrize(
    ("path", "pager", "wanted"),
    [
        ("/blog/page/3/", link("/blog/page/4/", "« Previous Entries"), "/blog/page/4/"),
        ("/list?o=0", f"<b>1-20</b> | {link('/list?o=20', '21-40')}", "/list?o=20"),
        ("/list?pos=11", link("/list?pos=21", "Next 10 &gt;&gt;"), "/list?pos=21"),
        ("/list", link("/list/24", '<i class="fa fa-angle-right"></i>'), "/list/24"),
        ("/list", '<a class="next" href="?sayfa=2">Sonraki</a>', "/list?sayfa=2"),
        ("/list", '<select><option>1<option value="?page=2">2</select>', "/list?page=2"),
        ("/list", '<div data-url="?page=2">Load more</div>', "/list?page=2"),
        ("/list", "<button onclick=\"location='?page=2'\">Next</button>", "/list?page=2"),
        ("/c20", link("/c21", "Pans") + link("/c21", '<i class="fa-angle-right"></i>'), None),
        ("/list", "Stars: " + numbers(1, 2, 3, form="/list?rating={}"), None),
    ],
)
def test_unusual_controls(path, pager, wanted):
    assert next_of(f"<div>{pager}</div>", path) == wanted


@pytest.mark.parametrize(
    ("path", "target"),
    [
        ("/list", "/list?sivu=2"),
        ("/list?sivu=2&siirto=1", "/list?sivu=3&siirto=2"),
        ("/list?alkaen=3", "/list?alkaen=6"),
        ("/list", "/list/sivu/2"),
        ("/list/sivu/2", "/list/sivu/3"),
    ],
)
def test_a_link_after_the_goods_that_counts_on_may_say_anything(path, target):
    pager = link("/list#top", "Ylös ›") + link(target, "Näytä 3 tuotetta lisää")
    assert next_of(pager, path) == target


@pytest.mark.parametrize(
    ("path", "pager"),
    [
        ("/list?sivu=2", link("/list#top", "›")),
        ("/list?sivu=2", link("/list?sivu=1", "Takaisin")),
        ("/list?cat=2", link("/list?cat=3", "Kattilat")),
        ("/list?k=2", link("/list?k=3", "Kattilat") + link("/list?k=4", "Pannut")),
        ("/category/7", link("/category/8", "Kattilat")),
        ("/list", link("/list?instock=1", "Varastossa")),
    ],
)
def test_the_top_another_section_or_a_filter_is_no_next_page(path, pager):
    assert next_of(pager, path) is None
