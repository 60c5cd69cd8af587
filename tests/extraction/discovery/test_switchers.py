import re

import pytest

from tests.support.browsing import ORIGIN, PROSE, Browsed, link, listed, page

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
        ("/de/", link("/de/", "DE"), ""),
        ("/fr/", link("/fr/", '<img src="/flags/fr.png" alt="">'), ""),
        ("/at/", link("/at/", "Austria"), ""),
        ("/en-us/", link("/en-us/", "United States (USD)"), ""),
        ("/us/", link("/us/", "Shop"), '<link rel="alternate" hreflang="en-US" href="/us/">'),
        ("/lang/it", link("/lang/it", "Italiano"), ""),
        ("/money/EUR", link("/money/EUR", "EUR"), ""),
        ("/go?to=chf", f"<div><b>Currency:</b> {link('/go?to=chf', 'Swiss francs')}</div>", ""),
        ("/x/it", f"<div class=lang-menu>{link('/x/it', 'Italia')}</div>", ""),
        ("/land/ie", f"<div><h4>Ship to</h4>{listed(('/land/ie', 'Éire'))}</div>", ""),
        ("/s?lang=2", link("/s?lang=1", "A") + link("/s?lang=2", "B"), ""),
        ("/?view=list", link("/?view=list", "List"), ""),
    ],
)
def test_a_switcher_is_followed_only_by_a_pattern(target, header, head):
    assert target not in requested(header, head=head, sections=SECTIONS[:2])
    assert target not in requested(header, head=head, mode="site")
    assert target in requested(header, head=head, follow=[re.escape(target)])


def test_no_link_and_no_sitemap_leads_into_another_edition():
    menu = f"<header>{link('/de/', 'Deutsch')}{listed(*SECTIONS)}</header>"
    site = {"/": page("Welcome", PROSE, menu), "/pans": page("Pans", link("/de/p/1", "Pfanne"))}
    browsed = Browsed(site, mode="site")
    assert "/de/p/1" not in browsed.requests
    assert not browsed.scope.allows(f"{ORIGIN}/de/p/2")
    assert browsed.scope.allows(f"{ORIGIN}/p/2")


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("/books/deutsch", "Deutsch"),
        ("/it/", "IT"),
        ("/en/", "English"),
        ("/?c=2&lang=en", "Tea"),
        ("/wine/fr", "France"),
        ("/tv", "TV"),
        ("/paint/all", "All"),
        ("/?view=cups", "Cups"),
    ],
)
def test_a_section_is_no_switcher(target, text):
    assert target in requested(link(target, text))


def test_a_page_that_exists_to_offer_the_choice_leads_on():
    assert "/de/" in requested(link("/de/", "Deutsch"), sections=[])
    assert "/de/" in requested("", body=listed(("/de/", "Deutsch"), ("/fr/", "Français")))


def test_a_site_that_marks_every_link_with_a_language_loses_none():
    marked = "".join(f'<a href="/k{number}" hreflang="de">Kessel</a>' for number in range(3))
    assert {"/k0", "/k1", "/k2"} <= set(requested(marked))
