from textwrap import dedent

import pytest

from extraction import analyze

KETTLE = """
    Kettle Pro
    ├─ Price:
    │  └─ £55
    └─ Details
       ├─ Capacity
       │  └─ 1.5 l
       └─ Boils in two minutes, and keeps the water warm.
"""
WITH_HEADINGS = """
    <h1>Kettle Pro</h1><p><b>Price:</b> £55</p><h2>Details</h2>
    <dl><dt>Capacity</dt><dd>1.5 l</dd></dl><p>Boils in two minutes, and keeps the water warm.</p>
"""
WITH_FONTS = """
    <table><tr><td><font size=6><b>Kettle Pro</b></font></td></tr>
    <tr><td><b>Price:</b> £55</td></tr><tr><td><font size=5><b>Details</b></font></td></tr>
    <tr><td><table><tr><td><b>Capacity</b></td><td>1.5 l</td></tr></table></td></tr>
    <tr><td>Boils in two minutes, and keeps the water warm.</td></tr></table>
"""
WITH_A_STYLESHEET = """
    <style>.a{font:bold 2em serif} .b{font:bold 150% serif} .c{font-weight:700}</style>
    <div class=a>Kettle Pro</div><div><span class=c>Price:</span> £55</div>
    <div class=b>Details</div><div><div class=c>Capacity</div><div>1.5 l</div></div>
    <div>Boils in two minutes, and keeps the water warm.</div>
"""


def assert_tree(html, drawing):
    assert str(analyze(html).tree) == dedent(drawing).strip()


@pytest.mark.parametrize("html", [WITH_HEADINGS, WITH_FONTS, WITH_A_STYLESHEET])
def test_one_look_gives_one_tree(html):
    assert_tree(html, KETTLE)


def test_a_rule_ends_with_its_area():
    assert_tree(
        "<h1>Shop</h1><div><h2>Offers</h2><p>None this week</p></div><p>Open on Sundays</p>",
        """
        Shop
        ├─ Offers
        │  └─ None this week
        └─ Open on Sundays
        """,
    )


def test_a_horizontal_rule_ends_a_rule():
    assert_tree(
        "<h1>Shop</h1><h2>Offers</h2><p>None this week</p><hr><p>Open on Sundays</p>",
        """
        Shop
        ├─ Offers
        │  └─ None this week
        └─ Open on Sundays
        """,
    )


def test_a_label_rules_its_value_and_no_more():
    assert_tree(
        "<h1>Mug</h1><p>Price: <big>£9</big></p><p>Made of stoneware in one piece</p>"
        "<p>Colours:</p><ul><li>Red<li>Blue</ul>",
        """
        Mug
        ├─ Price:
        │  └─ £9
        ├─ Made of stoneware in one piece
        └─ Colours:
           ├─ Red
           └─ Blue
        """,
    )


def test_the_title_is_the_root_whatever_stands_before_it():
    assert_tree(
        "<nav><a href=/>Home</a> <a href=/help>Help</a></nav><h1>Mug</h1><p>Made of stoneware",
        """
        Mug
        ├─ Home
        ├─ Help
        └─ Made of stoneware
        """,
    )


def test_a_page_with_no_heading_stands_under_its_title():
    assert_tree("<title>Notes</title><p>One<p>Two", "Notes\n├─ One\n└─ Two")


def test_hidden_text_does_not_rule_what_shows():
    assert_tree(
        "<h1>Mug</h1><h2 hidden>Sale</h2><p>Made of stoneware", "Mug\n├─ Sale\n└─ Made of stoneware"
    )


def test_cells_stand_under_their_headers():
    assert_tree(
        "<table><caption>Fares</caption><tr><th rowspan=2>Route<th colspan=2>Fare"
        "<tr><th>Adult<th>Child<tr><td>North<td>18<td>9<tr><td>South<td>7<td>4"
        "<tr><td colspan=3>Dogs go free</table>",
        """
        Fares
        ├─ North
        │  └─ Fare
        │     ├─ Adult
        │     │  └─ 18
        │     └─ Child
        │        └─ 9
        ├─ South
        │  └─ Fare
        │     ├─ Adult
        │     │  └─ 7
        │     └─ Child
        │        └─ 4
        └─ Dogs go free
        """,
    )


def test_a_node_remembers_its_page_its_place_and_its_link():
    tree = analyze("<h1>Shop</h1><p><a href=mug>Stoneware mug</a>", "https://shop.example/a/").tree
    (node,) = tree.children
    assert (node.page, node.xpath, node.link) == (
        "https://shop.example/a/",
        "/html/body/p/a",
        "https://shop.example/a/mug",
    )


def test_the_deepest_page_allowed_needs_no_recursion():
    tree = analyze("<div>x" * 1_990).tree
    assert sum(node.text == "x" for _, node in tree.walk()) == 1_990
