"""Whatever comes in, the library gives a result or its own error, and its evidence is true."""

import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import ExtractionError, analyze, load_schema
from extraction.html.decoding import decode
from extraction.html.parsing import parse
from extraction.html.xml import to_lxml
from extraction.summarising import summarise
from extraction.summary import decode as decode_summary
from extraction.summary import encode
from extraction.values.context import Options

URL = "https://shop.example/a/b"
SCHEMAS = [load_schema(name) for name in ("product", "person", "any")]
PAGES = sorted((Path(__file__).parent / "quirks" / "pages").iterdir())
PIECES = [re.findall(r"<[^>]*>|[^<]+", decode(page.read_bytes())) for page in PAGES]
ODD = [
    *("<hr>", "<br>", "<table>", "<tr>", "<td colspan=0>", "<th rowspan=99>", "<td colspan=²>"),
    *("<select><option>", "<dl><dt>", "<dd>", "<frameset><frame src=a>", "<base href='//['>"),
    *("<a href='http://a:b/'>", "<a href=?page=2 rel=next>", "<i hidden>", "<s>", "<sup>", ":"),
    *("<svg>", "<template>", "<img srcset=,>", "9" * 400, "€1e9", "٣٤", "\ud800", "\0", "²"),
]
CSS = [
    *"{}();:,&>*.#[]\"'\\/!%-+= ",
    *("p", "b", "@media ", "@supports ", "@layer ", "@import ", "not ", "width", "min-width", "0"),
    *("font:", "font-size:", "color:", "display:", "content:", "left:", "--a:", "var(--a", "1e999"),
    *("calc(", "clamp(", "rgb(", "oklch(", "url(", "2em", "50%", "none", "important", "/*", "*/"),
    *("::before", ":is(", ":not(", ":nth-child(", "inherit", "9" * 400, "\0"),
]
quick = settings(derandomize=True, deadline=None, max_examples=150)


@st.composite
def damaged_pages(draw):
    pieces = list(draw(st.sampled_from(PIECES)))
    others = draw(st.sampled_from(PIECES)) + ODD
    for _ in range(draw(st.integers(0, 6))):
        place = draw(st.integers(0, len(pieces)))
        pieces[place : place + draw(st.integers(0, 2))] = [draw(st.sampled_from(others))]
    return "".join(pieces)


def read_wholly(html):
    try:
        page = analyze(html, URL, explain=True)
        summary = summarise(parse(html, URL), {}, SCHEMAS, Options())
    except ExtractionError as error:
        assert "limit" in str(error)
        return
    assert page.kind in ("table", "list", "detail", "other")
    assert all(node.page == URL for _, node in page.tree.walk())
    assert all(record.url for schema in SCHEMAS for record in page.records(schema))
    assert encode(decode_summary(encode(summary))) == encode(summary)


@quick
@given(st.binary(max_size=300))
def test_any_bytes(data):
    read_wholly(data)


@quick
@given(damaged_pages())
def test_any_markup(html):
    read_wholly(html)


@quick
@given(st.lists(st.sampled_from(CSS), max_size=25).map("".join))
def test_any_css(css):
    read_wholly(f"<style>{css}</style><style>p{{{css}}}</style><h1>Mug</h1><p><b>$9</b></p>")


def letters(text):
    return "".join(filter(str.isalnum, text))


@quick
@given(damaged_pages())
def test_the_evidence_leads_to_its_text(html):
    root, _ = to_lxml(parse(html, URL))
    for record in analyze(html, URL).records():
        for name, proof in record.evidence.items():
            (element,) = root.xpath(proof.xpath)
            held = iter(letters(element.text_content() + "".join(element.attrib.values())))
            # An address is given resolved, and only its end is in the page.
            text = proof.text.rpartition("/")[2] if name in ("url", "image") else proof.text
            # Hidden text may stand between the parts that show.
            assert all(letter in held for letter in letters(text)), name
