import pytest

from tests.support.browsing import PROSE, Browsed, link, listed, page

SECTIONS = [(f"/{name}", name.title()) for name in ("pans", "cups", "jugs", "mats", "pots", "tins")]


def requested(header, body="", sections=SECTIONS, head="", **options):
    home = page("Welcome", PROSE + body, f"<header>{header}{listed(*sections)}</header>", head=head)
    home = home.replace("<title>", '<html lang="en-GB"><title>')
    return Browsed({"/": home}, **options).requests


@pytest.mark.parametrize(
    ("target", "header", "head"),
    [
        ("/de/", link("/de/", "Deutsch"), ""),
        ("/laden", '<a href="/laden" hreflang="de">DE</a>', ""),
        ("/de/", link("/de/", "DE"), '<link rel="alternate" hreflang="de-AT" href="/de/">'),
        ("/?currency=EUR", link("/?currency=EUR", "€"), ""),
        ("/?language=fr", link("/?language=fr", '<img src="flag.gif">'), ""),
    ],
)
def test_a_switcher_is_left_unless_the_whole_site_is_wanted(target, header, head):
    assert target not in requested(header, head=head)
    assert target in requested(header, head=head, mode="site")


@pytest.mark.parametrize(
    ("target", "text"),
    [("/books/deutsch", "Deutsch"), ("/it/", "IT"), ("/en/", "English"), ("/?c=2&lang=en", "Tea")],
)
def test_a_section_is_no_switcher(target, text):
    assert target in requested(link(target, text))


def test_a_page_that_exists_to_offer_the_choice_leads_on():
    assert "/de/" in requested(link("/de/", "Deutsch"), sections=[])
    assert "/de/" in requested("", body=listed(("/de/", "Deutsch"), ("/fr/", "Français")))


def test_a_site_that_marks_every_link_with_a_language_loses_none():
    marked = "".join(f'<a href="/k{number}" hreflang="de">Kessel</a>' for number in range(3))
    assert {"/k0", "/k1", "/k2"} <= set(requested(marked))
