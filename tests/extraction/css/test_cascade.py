import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import Limits
from extraction.css.cascade import compute_styles
from extraction.css.matching import Matcher
from extraction.css.selectors import compile_selector
from extraction.css.sheets import missing_stylesheets
from extraction.html.parsing import parse
from extraction.visual.building import lay_out

URL = "https://shop.example/a/page"
BODY = '<div class="box" id="top"><p class="note md:big" id="it" data-on="1">text</p></div>'
RED, BLUE, BLACK = "#ff0000", "#0000ff", "#000000"


def style_of(css="", body=BODY, head="", sheets=None):
    document = parse(f"<!doctype html>{head}<style>{css}</style>{body}", URL)
    return compute_styles(document, sheets or {})[document.select("#it")[0].index]


@pytest.mark.parametrize(
    "css",
    [
        "p{color:blue} p{color:red}",
        ".note{color:red} p{color:blue}",
        "#top p{color:red} .box .note.note{color:blue}",
        "p[data-on]{color:red} div p{color:blue}",
        "p{color:red} :where(#it){color:blue}",
        ":is(#it, b){color:red} .box .note{color:blue}",
        "p{color:red!important} #it{color:blue}",
        ".box{color:red}",
        ".box{color:red} p{color:blue; color:inherit}",
        "p{color:red; color:nonsense}",
        "P{COLOR:#F00}",
        "p{color:hsl(0 100% 50%)}",
        r".md\:big{color:red}",
        "p{color:red} p:hover{color:blue} p::selection{color:blue} p:before{color:blue}",
        "p:not(:focus-within){color:red}",
        "p{color:red} body > p{color:blue}",
        ":root{--ink:red} p{color:var(--ink)}",
        ":root{--a:red;--b:var(--a)} p{--a:blue;color:var(--b)}",
        "p{color:var(--none, var(--nor, rgb(255,0,0)))}",
        ".box{color:red} p{--a:var(--b);--b:var(--a);color:var(--a)}",
        "p{color:red} @media print{p{color:blue}} @media (max-width:600px){p{color:blue}}",
        "@media screen and (min-width:48em){p{color:red}}",
        "@media print, (900px <= width < 2000px){p{color:red}}",
        "@media not print{p{color:red}} @media (prefers-color-scheme:dark){p{color:blue}}",
        "@supports (display:grid){p{color:red}} @supports not (display:grid){p{color:blue}}",
        "p{color:red} @layer a{#it{color:blue}}",
        "@layer a, b; @layer b{p{color:red}} @layer a{#it{color:blue}}",
        "@layer a{p{color:red!important}} p{color:blue!important}",
        "@layer a{p{color:red} @layer b{#it{color:blue}}}",
        ".box{color:blue; .note{color:red}}",
        ".other, .box{& > p{@media (min-width:1px){color:red}}}",
        "/* p{color:blue} } */ p{content:'};'; background:url(a;b); color:red}",
        "@keyframes x{from{color:blue}} @font-face{font-weight:bold} <!-- p{color:red} -->",
        "p{color:red",
    ],
)
def test_red_wins(css):
    assert style_of(css).color == RED


@pytest.mark.parametrize(
    ("css", "points"),
    [
        ("", 12),
        ("p{font-size:24px}", 18),
        (".box{font-size:2em} p{font-size:50%}", 12),
        ("html{font-size:62.5%} .box{font-size:3em} p{font-size:2rem}", 15),
        ("p{font:italic 700 20pt/2 Arial, sans-serif}", 20),
        ("p{--f:bold 20pt serif; font:var(--f)}", 20),
        ("p{font-size:calc(1em + 2 * 3pt)}", 18),
        ("p{font-size:clamp(10pt, 50vw, 20pt)}", 20),
        ("p{font-size:x-large}", 18),
    ],
)
def test_sizes(css, points):
    assert style_of(css).size == points


def test_the_font_shorthand_resets_what_it_leaves_out():
    assert not style_of(".box{font-weight:bold} p{font:12px serif}").bold


def test_inline_styles_outrank_rules_but_not_important_ones():
    body = '<p id="it" style="color:red;font-weight:bold">'
    style = style_of("#it{color:blue;font-weight:400!important}", body)
    assert (style.color, style.bold) == (RED, False)


def test_attributes_yield_to_any_rule():
    body = '<font id="it" size="+2" color="ff0000">'
    assert (style_of("", body).size, style_of("", body).color) == (18, RED)
    assert style_of("*{color:blue}", body).color == BLUE


def test_a_strike_runs_through_descendants():
    assert style_of(".box{text-decoration:line-through} p{text-decoration:none}").struck


@pytest.mark.parametrize(
    ("css", "hidden"),
    [
        (".box{display:none}", 1),
        (".box,p{display:none}", 2),
        (".box{visibility:hidden}", 1),
        (".box{visibility:hidden} p{visibility:visible}", 0),
        (".box{font-size:0} p{font-size:12px}", 0),
        ("p{position:absolute;left:-9999px}", 1),
        ("p{position:absolute;clip:rect(0,0,0,0)}", 1),
        (".box{max-height:0;overflow:hidden}", 1),
        ("p{display:none} @media print{p{display:block}}", 1),
        ("body{display:none}", 0),
    ],
)
def test_hiding(css, hidden):
    assert style_of(css).hidden == hidden


def test_imports_come_before_their_sheet_and_resolve_against_it():
    head = '<link rel=stylesheet href="/css/a.css"><link rel=stylesheet href=p.css media=print>'
    sheets = {"https://shop.example/css/a.css": '@import url("b.css"); p{color:red}'}
    assert missing_stylesheets(parse(head, URL), {}) == list(sheets)
    assert missing_stylesheets(parse(head, URL), sheets) == ["https://shop.example/css/b.css"]
    sheets["https://shop.example/css/b.css"] = b'@import "a.css"; p{color:blue;font-style:italic}'
    style = style_of(head=head, sheets=sheets)
    assert (style.color, style.italic) == (RED, True)


def test_class_names_are_hints_only_while_a_sheet_is_missing():
    head, body = "<link rel=stylesheet href=/a.css>", '<p id="it" class="sr-only">'
    assert style_of("", body, head).hidden
    assert not style_of("", body, head, {"https://shop.example/a.css": "b{color:red}"}).hidden


@pytest.mark.parametrize(
    ("limits", "setting"),
    [
        (Limits(stylesheets=1), "LIMIT_STYLESHEETS"),
        (Limits(import_depth=0), "LIMIT_IMPORT_DEPTH"),
        (Limits(stylesheet_bytes=20), "LIMIT_STYLESHEET_BYTES"),
    ],
)
def test_a_sheet_past_a_limit_is_skipped_with_a_warning(limits, setting):
    document = parse("<link rel=stylesheet href=/a><p>", URL, limits=limits)
    sheets = {
        "https://shop.example/a": "@import 'b';",
        "https://shop.example/b": "p{color:red}" * 9,
    }
    assert compute_styles(document, sheets)[-1].color == BLACK
    assert setting in document.warnings[0]


COMPOUNDS = st.sampled_from(["div", "b", "*", ".a", ".b", "div.a", ".a.b", "#c", "b#c.a"])
TAGS = ["<div>", "<div class=a>", "<div class='a b'>", "<b class=a id=c>", "<b>", "</div>", "</b>"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(TAGS), max_size=25),
    COMPOUNDS,
    st.lists(st.tuples(st.sampled_from([" ", ">", " > "]), COMPOUNDS), max_size=3),
)
def test_the_index_matches_what_the_parser_matches(tags, first, steps):
    document = parse("<!doctype html>" + "".join(tags))
    text = first + "".join(combinator + compound for combinator, compound in steps)
    selector = compile_selector(text)
    assert selector.steps
    assert Matcher(document).match(selector) == document.select(text)


def test_a_selector_with_half_a_surrogate_pair_costs_only_its_rule():
    document = parse("<link rel=stylesheet href=a.css><p>x")
    [run] = lay_out(document, {"a.css": "p\ud800{color:red} p{font-weight:bold}"}).runs
    assert (run.style.color, run.style.bold) == ("#000000", True)
