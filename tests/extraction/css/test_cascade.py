import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction import LimitError, Limits
from extraction.css.cascade import compute_styles
from extraction.css.sheets import missing_stylesheets, moved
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
        "p{color:red} _:-ms-fullscreen, #it{color:blue} ::-moz-selection, #it{color:blue}",
        "p{color:red} #it, .1a{color:blue} #it,{color:blue} *html, #it{color:blue}",
        "p, ::-webkit-scrollbar, :is(:-moz-any), [a='.1'], .\\31 a{color:red}",
        "@container card (inline-size > 9px){p{color:red}} @container (width < 9px){p{color:blue}}",
        "@scope (.box){p{color:red}} @scope (.other){#it{color:blue}}",
        "p{color:red} @scope (body) to (.box){#it{color:blue}}",
        "@scope (.note){:scope{color:red}}",
        ".box{color:red} p{color:blue} #it{all:unset}",
        "p:defined:dir(ltr){color:red} p:lang(fr){color:blue}",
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
        (".box{height:0;overflow:hidden}", 1),
        (".box{height:0;overflow:hidden;padding-bottom:56%}", 0),
        (".box{height:0}", 0),
        ("p{opacity:0}", 1),
        ("p{opacity:0;visibility:hidden}", 1),
        ("p{opacity:0;animation:appear 1s forwards}", 0),
        ("p{transform:scale(0)}", 1),
        (".box{position:fixed;transform:translateX(100%)}", 1),
        ("p{display:none} #it{display:revert}", 0),
    ],
)
def test_hiding(css, hidden):
    assert style_of(css).hidden == hidden


@pytest.mark.parametrize("css", ["opacity:0", "visibility:hidden"])
def test_a_part_of_the_page_that_waits_to_be_faded_in_is_shown(css):
    body = '<div class="box"><h2>Mug</h2><p id="it">£9</p></div>'
    assert not style_of(f".box{{{css}}}", body).hidden
    assert style_of(f".box{{{css};position:absolute}}", body).hidden


@pytest.mark.parametrize(
    ("css", "struck"),
    [
        ("display:inline-block", False),
        ("float:left", False),
        ("position:absolute", False),
        ("display:inline-block;text-decoration:inherit", True),
    ],
)
def test_a_strike_stops_at_a_box_that_stands_on_its_own(css, struck):
    assert style_of(f".box{{text-decoration:line-through}} p{{{css}}}").struck is struck


@pytest.mark.parametrize(
    ("css", "text"),
    [
        ("p::before{content:'No. ' attr(data-on) attr(none) ':'}", "No. 1:"),
        (":root{--sign:'€'} p::before{content:var(--sign) / 'euro'}", "€"),
        ("p::before{content:'€'} #it::before{content:''}", ""),
        ("p::before{content:'€'} .box ::before{display:none}", ""),
        ("p::before{content:attr(data-on);position:absolute;opacity:0}", ""),
    ],
)
def test_generated_text(css, text):
    assert style_of(css).before == text


def shown(html, sheets=None):
    lines = lay_out(parse(f"<!doctype html>{html}", URL), sheets).lines
    return [line.text for line in lines if not line.hidden]


def test_scripts_are_on():
    html = (
        '<html class="no-js"><style>.no-js .a, .js .b{display:none}</style>'
        "<noscript><link rel=stylesheet href=/plain.css><p>Turn scripts on</p></noscript>"
        '<p class="a">with</p><p class="b">without</p>'
    )
    assert shown(html, {"https://shop.example/plain.css": ".a{display:none}"}) == ["with"]


def test_a_part_that_is_streamed_late_takes_the_place_of_its_stand_in():
    html = (
        '<p>before</p><!--$?--><template id="B:0"></template><!--$--><p>Loading</p><!--/$-->…'
        '<!--/$--><p>after</p><div hidden id="S:0"><p>late</p><template id="P:1"></template></div>'
        '<div hidden id="S:1"><p>later</p></div><div hidden id="S:2">unplaced</div>'
    )
    assert shown(html) == ["before", "late", "later", "after"]


def test_a_sheet_that_a_script_loads_is_known_by_its_fallback():
    html = "<script>load('/a.css')</script><noscript><link rel=stylesheet href=/a.css></noscript>"
    assert missing_stylesheets(parse(html, URL), {}) == ["https://shop.example/a.css"]


def test_a_shadow_root_shows_its_slots_and_keeps_its_styles_to_itself():
    card = (
        "<x-card><template shadowrootmode=open><style>:host{display:block} .b{display:none}</style>"
        '<i class="a">Price</i> <slot name="sum">none</slot> <i class="b">inner</i> <slot></slot>'
        '</template>each<b slot="sum" class="b">£9</b><b slot="other">unslotted</b></x-card>'
    )
    assert shown(f"<style>.a{{display:none}}</style>{card}{card}") == ["Price £9 each"] * 2


def test_the_imports_of_a_redirected_sheet_start_from_where_it_was_found():
    asked = "https://shop.example/a.css"
    css = moved(b"@import 'b.css'; @import url(/c.css);", asked, "https://cdn.example/v2/a.css")
    assert missing_stylesheets(parse("<link rel=stylesheet href=/a.css>", URL), {asked: css}) == [
        "https://cdn.example/v2/b.css",
        "https://cdn.example/c.css",
    ]


@pytest.mark.parametrize("rule", ["*{{top:{0}px}}", ":not(b{0}){{top:0}}"])
def test_a_flood_of_rules_is_refused(rule):
    css = "".join(map(rule.format, range(6000)))
    with pytest.raises(LimitError, match="LIMIT_RULES_PER_ELEMENT"):
        style_of(css)


@pytest.mark.parametrize("value", ["", "='<>'"])
def test_a_flood_of_attributes_is_refused_unless_it_is_a_script_s_text(value):
    tag = f"<p {' '.join(f'a{number}{value}' for number in range(25_000))}>"
    with pytest.raises(LimitError, match="LIMIT_ATTRIBUTES"):
        parse(tag)
    assert parse(f"<script>{tag}</script>").first("p") is None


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


PLAIN = ["div", "b", "*", ".a", ".b", "div.a", ".a.b", "#c", "b#c.a"]
COMPOUNDS = st.sampled_from([*PLAIN, "[id]", "[class*=' ']", ":first-child.a", ":is(b, .a > *)"])
ENDINGS = st.sampled_from(["", "", ":not(.b)", ":not([id=c], .b)", ":not(#c)", ":has(b)"])
TAGS = ["<div>", "<div class=a>", "<div class='a b'>", "<b class=a id=c>", "<b>", "</div>", "</b>"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(TAGS), min_size=5, max_size=25), min_size=3, max_size=3),
    COMPOUNDS,
    st.lists(st.tuples(st.sampled_from([" ", ">", " > ", "+", " ~ "]), COMPOUNDS), max_size=3),
    ENDINGS,
)
def test_a_rule_reaches_what_the_parser_matches_on_any_page(pages, first, steps, ending):
    text = first + "".join(combinator + compound for combinator, compound in steps) + ending
    for tags in pages:
        document = parse(f"<!doctype html><style>{text}{{display:flex}}</style>{''.join(tags)}")
        styles = compute_styles(document, {})
        reached = [one for one in document.elements if styles[one.index].display == "flex"]
        assert reached == document.select(text)


def test_a_selector_with_half_a_surrogate_pair_costs_only_its_rule():
    document = parse("<link rel=stylesheet href=a.css><p>x")
    [run] = lay_out(document, {"a.css": "p\ud800{color:red} p{font-weight:bold}"}).runs
    assert (run.style.color, run.style.bold) == ("#000000", True)
