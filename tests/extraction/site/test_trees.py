import pytest

import extraction
from extraction import Query
from extraction.site.trees import join_pages

TEMPLATE = '<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>{}</main>'
FOOTER = "<footer>All rights reserved</footer>"


def joined(pages):
    analysed = [
        extraction.analyze(TEMPLATE.format(html) + FOOTER, f"http://shop.test{target}")
        for target, html in pages.items()
    ]
    return join_pages(analysed)


def entries(*names):
    items = (f'<li><a href="/kettles/{name.lower()}">{name}</a></li>' for name in names)
    return f"<h1>Kettles</h1><ul>{''.join(items)}</ul>"


def test_links_give_way_to_their_pages_and_later_pages_extend_the_listing():
    tree = joined(
        {
            "/kettles/": entries("Alder", "Birch") + '<a rel="next" href="?page=2">Next</a>',
            "/kettles/?page=2": entries("Cedar", "Dalby"),
            "/kettles/alder": '<h1>Alder Kettle</h1><p><a href="alder/data">Specifications</a></p>',
            "/kettles/alder/data": "<h1>Data</h1><p><b>Capacity:</b> 1.5 l</p>",
            "/kettles/cedar": '<h1>Cedar Kettle</h1><p>Like the <a href="alder">Alder</a></p>',
        }
    )
    assert str(tree).splitlines()[:7] == [
        "Kettles",
        "├─ Alder Kettle",
        "│  └─ Data",
        "│     └─ Capacity:",
        "│        └─ 1.5 l",
        "├─ Birch",
        "├─ Cedar Kettle",
    ]
    pages = {node.text: node.page for _, node in tree.walk()}
    assert pages["1.5 l"] == "http://shop.test/kettles/alder/data"
    assert [node.text for _, node in tree.walk()].count("Alder Kettle") == 1
    assert not {"Home", "All rights reserved", "Next"} & pages.keys()


def test_a_query_finds_values_that_stand_on_different_pages():
    tree = joined(
        {
            "/kettle/": '<h1>Kettle</h1><p><b>Price:</b> £55</p><p><a href="data">Specs</a></p>',
            "/kettle/data": "<h1>Data</h1><p><b>Capacity:</b> 1.5 l</p>",
        }
    )
    labels = [Query(label, [Query(capture=label)]) for label in ("Price", "Capacity")]
    (match,) = extraction.pathfix(Query("Kettle", labels), tree)
    assert match.values == {"Price": "£55", "Capacity": "1.5 l"}


def test_a_frame_joins_as_a_link_does():
    tree = joined(
        {
            "/kettle": '<h1>Kettle</h1><p>Quiet.</p><iframe src="/data"></iframe>',
            "/data": "<h2>Data</h2><p>1.5 l</p>",
        }
    )
    assert str(tree) == "Kettle\n├─ Quiet.\n└─ Data\n   └─ 1.5 l"


@pytest.mark.parametrize("pages", [[], [extraction.analyze("<h1>Kettle</h1>")]])
def test_joining_needs_pages_with_addresses(pages):
    with pytest.raises(extraction.ExtractionError, match="url"):
        join_pages(pages)


def test_a_page_follows_the_sentence_that_links_to_it():
    sentence = 'See the <a href="data">technical data</a> before you order.'
    tree = joined(
        {
            "/kettle/": f"<h1>Kettle</h1><p>£55</p><button>Buy now</button><p>{sentence}<p>End.",
            "/kettle/data": "<h1>Data</h1><p><b>Capacity:</b> 1.5 l</p>",
        }
    )
    texts = [node.text for node in tree.beneath()]
    assert texts[-5:] == [
        "See the technical data before you order.",
        "Data",
        "Capacity:",
        "1.5 l",
        "End.",
    ]


def test_what_every_page_says_is_left_out_but_for_values():
    names = ("Alder", "Birch", "Cedar", "Dalby", "Elm")
    body = "<p>£20</p><p>In stock</p><p>Colour: red</p><p>Tell a friend about this page</p>"
    pages = {f"/kettles/{name.lower()}": f"<h1>{name}</h1>{body}" for name in names}
    tree = joined({"/kettles/": entries(*names), **pages})
    assert [node.text for node in tree.children[0].beneath()] == [
        "£20",
        "In stock",
        "Colour:",
        "red",
    ]
