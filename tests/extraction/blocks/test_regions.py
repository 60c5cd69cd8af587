"""Telling a page's furniture from its content."""

import pytest

from extraction.blocks.regions import find_regions
from extraction.html.parsing import parse
from extraction.visual.building import lay_out

TEXT = "".join(f"<p>Line {number} of the page.</p>" for number in range(20))
HERE = '<a id="here" href="/p/1">Here</a> <a href="/p/2">Lid 2</a>'


def region_of_here(html):
    layout = lay_out(parse(html, "https://shop.example/p/kettle"))
    return find_regions(layout).of(layout.document.select("#here")[0])


@pytest.mark.parametrize(
    ("html", "region"),
    [
        (f"<nav>{HERE}</nav>", "menu"),
        (f'<ul class="mainMenu"><li>{HERE}</ul>', "menu"),
        (f'<div role="complementary">{HERE}</div>', "sidebar"),
        (f'<div id="site-footer">{HERE}</div>', "footer"),
        (f'<div class="block up-sells">{HERE}</div>', "related"),
        (f"<h2>Das könnte Ihnen auch gefallen</h2><div>{HERE}</div>", "related"),
        (
            f"<div><div><h2>相关产品</h2><a href=/all>更多</a></div><div>{HERE}</div></div>",
            "related",
        ),
        (f'<a href="#tab">Related products</a><div id="tab">{HERE}</div>', "related"),
        (f"<h2>Best sellers</h2><ul><li>{HERE}</ul>", "featured"),
        (f'<div class="related"><div class="carousel">{HERE}</div></div>', "related"),
        (f'<div class="minicart-wrapper">{HERE}</div>', "basket"),
        (f'<div class="newsletter-popup">{HERE}</div>', "dialog"),
        (f"<h2>Related products</h2><div></div><h2>Details</h2><div>{HERE}</div>", "content"),
        (f"<h2>Filter</h2><div>Oak (2) <b>Ash</b> (3)</div><div>{HERE}</div>", "content"),
        (f'<div class="has-sidebar">{HERE}</div>', "content"),
        (f'<div class="container sidebar-left">{HERE}</div>', "content"),
        (f'<div class="card-footer">{HERE}</div>', "content"),
        (f'<div class="popup-gallery">{HERE}</div>', "content"),
        (f"<article><footer>{HERE}</footer></article>", "content"),
        (f'<form class="cart">{HERE}</form>', "content"),
        ('<div class="menu"><p id="here">Soup</p><p>Stew</p></div>', "content"),
    ],
)
def test_after_the_content(html, region):
    assert region_of_here(f"<h1>Kettle</h1>{TEXT}{html}") == region


def test_a_header_opens_the_page():
    assert region_of_here(f"<header>{HERE}</header><h1>Kettle</h1>{TEXT}") == "header"
    assert region_of_here(f"<h1>Kettle</h1>{TEXT}<header>{HERE}</header>") == "content"


def test_what_holds_the_title_is_no_furniture():
    assert region_of_here(f'<div class="sidebar"><h1>Kettle</h1>{HERE}</div>{TEXT}') == "content"


def test_a_logo_is_not_the_title():
    html = f'<header><h1><a href="/">Shop</a></h1>{HERE}</header>{TEXT}'
    assert region_of_here(html) == "header"
