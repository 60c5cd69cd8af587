"""The cascade gives the look that a real browser computes."""

import pytest

from extraction.html.parsing import parse
from extraction.visual.building import lay_out

BODY = """<body><main id=m class="a"><h1>one <small>two</small></h1>
<p class="b c" data-x=y style="color: #123">three <b>four</b> <s>five</s></p>
<ul><li>six<li class=b>seven <a href=/>eight</a></ul><font size=+2 color=green>nine</font></main>"""
SHEETS = {
    "defaults": "",
    "specificity": "#m p{color:red!important} .a .b{font-size:20px} p.b{font-size:9px}",
    "units": "html{font-size:62.5%} main{font-size:1.8rem} li{font-size:.9em} b{font-size:2vw}",
    "shorthand": "p{font:italic 700 14pt/2 serif} b{font:inherit} h1{font:11px serif}",
    "variables": ":root{--s:5px;--c:teal} li{font-size:calc(var(--s)*4);color:var(--n,var(--c))}",
    "media": "@media print{p{display:none}} @media (width>=900px) and (hover){ul{display:none}}",
    "supports": "@supports (display:grid){li{color:red}} @supports not (color:red){p{color:red}}",
    "layers": "@layer x,y; @layer y{li{color:red}} @layer x{#m li{color:blue}} .b{color:tan}",
    "nesting": ".a{color:gray; & > ul{font-weight:600; li:last-child{font-size:larger}}}",
    "selectors": "[data-x] :is(b,s){color:red} li:not(.b){visibility:hidden} :has(a){font:9px x}",
    "scope": "@scope (ul) to (a){*{font-weight:bold} :scope{color:red}} h1{all:unset}",
    "invalid": "li,:-moz-any(a){color:red} p,::-webkit-x{font-style:italic} b{font:revert}",
    "recovery": "p{font-size:;color:nonsense;font-weight:bold} li{{x} } h1{color:hsl(120 50% 50%)",
}
LOOK = """xpath => {
    const element = document.evaluate(xpath, document, null, 9).singleNodeValue;
    const style = getComputedStyle(element);
    const channels = style.color.match(/\\d+/g).map(one => (+one).toString(16).padStart(2, "0"));
    return [
        parseFloat(style.fontSize) * 0.75,
        style.fontWeight >= 600,
        style.fontStyle != "normal",
        "#" + channels.join(""),
        !element.checkVisibility({visibilityProperty: true}),
    ];
}"""


@pytest.mark.parametrize("css", SHEETS.values(), ids=SHEETS)
def test_each_text_looks_as_it_does_in_chromium(browser, css):
    html = f"<!doctype html><style>{css}</style>{BODY}"
    runs = lay_out(parse(html)).runs
    assert len(runs) == 9
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.set_content(html)
        for run in runs:
            size, *rest = page.evaluate(LOOK, run.element.xpath)
            style = run.style
            assert style.size == pytest.approx(size, abs=0.2), run.text
            assert [style.bold, style.italic, style.color, bool(style.hidden)] == rest, run.text
