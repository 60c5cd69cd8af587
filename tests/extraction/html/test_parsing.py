import pytest

from extraction import ExtractionError, LimitError, Limits, extract
from extraction.html.forecast import checkpoints
from extraction.html.parsing import parse
from extraction.html.xml import to_lxml


def test_builds_the_tree_that_a_browser_would():
    document = parse("<table><b>out</b><tr><td>in</table><p>one<p>two")
    assert [element.xpath for element in document.subtree(document.body)] == [
        "/html/body",
        "/html/body/b",
        "/html/body/table",
        "/html/body/table/tbody",
        "/html/body/table/tbody/tr",
        "/html/body/table/tbody/tr/td",
        "/html/body/p[1]",
        "/html/body/p[2]",
    ]


def test_every_xpath_leads_to_its_element_in_the_lxml_copy():
    document = parse("<o:p @x=1>a\x0c</o:p><p>b<my-tag>c</my-tag>d<svg><g/></svg><p><o:p>e")
    root, elements = to_lxml(document)
    assert [elements[root.xpath(one.xpath)[0]] for one in document.elements] == document.elements
    assert root.text_content() == "a bcde"


@pytest.mark.parametrize(
    ("href", "address"),
    [
        ("a?b=1", "https://shop.example/v2/a?b=1"),
        (" /a\n/b ", "https://shop.example/a/b"),
        ("//cdn.example/a", "https://cdn.example/a"),
        ("javascript:go()", None),
        ("file:///etc/hosts", None),
        ("http://[broken", None),
    ],
)
def test_resolves_links_against_the_base(href, address):
    assert parse("<base href=/v2/>", "https://shop.example/x/y").resolve(href) == address


@pytest.mark.parametrize(
    ("html", "limits", "setting"),
    [
        ("<p>" + "x" * 100, Limits(page_bytes=100), "LIMIT_PAGE_BYTES"),
        ("<p>" * 100, Limits(elements=100), "LIMIT_ELEMENTS"),
        ("<br>" * 500_001, Limits(), "LIMIT_ELEMENTS"),
        ("<div>" * 2_001, Limits(), "LIMIT_NESTING"),
        ("<div>" * 200_000, Limits(), "LIMIT_NESTING"),
    ],
    ids=["bytes", "elements", "many elements", "nesting", "vast nesting"],
)
def test_refuses_a_page_past_a_limit(html, limits, setting):
    with pytest.raises(LimitError, match=setting):
        parse(html, limits=limits)


def test_formatting_that_a_browser_copies_into_every_block_is_caught_early():
    html = "<p>" + "".join(f"<b id={n}>" for n in range(1_000)) + "<p>x" * 8_000
    assert next(checkpoints(html, Limits())) < len(html) / 3
    with pytest.raises(LimitError, match="LIMIT_ELEMENTS"):
        parse(html)


def test_tags_that_a_browser_closes_are_not_nesting():
    assert len(parse("<table>" + "<tr><td><font>x" * 13_000).all("font")) == 13_000


def test_a_page_is_bytes_or_text():
    with pytest.raises(ExtractionError, match="not NoneType"):
        parse(None)


@pytest.mark.parametrize("href", ["//[x", "//a]b", "//exa\u2100mple"])
def test_a_malformed_link_is_none_on_a_page_with_no_address(href):
    html = f'<h1><a href="{href}">Mug</a></h1><p>$5.00</p><button>Add to cart</button>'
    assert parse(html).resolve(href) is None
    assert [record.fields["price"] for record in extract(html)] == ["5.00"]
