import pytest

from extraction.html.parsing import parse
from extraction.visual.areas import Line
from extraction.visual.building import lay_out
from extraction.visual.text import text_elements

PROSE = "<p>Most of the page's text is plain, like this long sentence.</p>"


def shape(area):
    return [child.text if isinstance(child, Line) else shape(child) for child in area.children]


@pytest.mark.parametrize(
    ("html", "areas"),
    [
        ("a<p>b<br>c</p>d", ["a", ["b", "c"], "d"]),
        ("<div></div><div> <p>a</p></div>", [[["a"]]]),
        ("a<hr>b<p>c</p>", [["a"], ["b", ["c"]]]),
        ("<span style=display:block>a</span><div style=display:inline>b</div>c", [["a"], "bc"]),
        ("<p style=display:flex><i>a</i><i>b</i></p>", [[["a"], ["b"]]]),
        ("$<b>4</b>.<sup>99</sup>  a\n b", ["$4.99 a b"]),
        ("<a href=1>a</a><a href=2>b</a><img>c", ["a b c"]),
        ("<span hidden>0750</span>$7.50", ["$7.50"]),
        ("<script>a</script><svg><text>b</text></svg><input type=submit value=Buy>", ["Buy"]),
        ("<pre>a\nb</pre>", [["a", "b"]]),
        ("<style>b::before{content:'£'}</style><b>5</b>", ["£5"]),
        ("Was\u00adser\u200bkocher", ["Wasserkocher"]),
    ],
)
def test_areas_and_lines(html, areas):
    assert shape(lay_out(parse(html)).root) == [areas]


def test_hidden_text_is_kept_and_flagged():
    layout = lay_out(parse("<p>shown<div hidden><p>tab<i hidden>key</i></div>"))
    assert [(line.text, line.hidden) for line in layout.lines] == [("shown", 0), ("tab", 1)]
    assert layout.text(layout.document.body) == "shown"
    assert layout.text(layout.document.first("div")) == "tab"


@pytest.mark.parametrize(
    ("html", "markedness", "weight"),
    [
        ("<p>x", 0, 0),
        ("<p><b><i><u><font color=red>x", 4, 4),
        ("<p>a <b>x</b>", 1, 0),
        ("<p style=font-size:14pt><b>x", 11, 11),
        ("<p style=font-size:10pt>x", -10, -10),
        ("<p><b>x</b>:", 1, 6),
        ("<p>x：", 0, 5),
        ("<h1><s>x:", 0, 0),
    ],
)
def test_the_published_formulas(html, markedness, weight):
    layout = lay_out(parse(PROSE + html))
    text = text_elements(layout.lines[-1], layout.default)[-1]
    assert (text.markedness, text.weight) == (markedness, weight)


def test_the_default_look_is_that_of_most_of_the_text():
    default = lay_out(parse(f"<h1>x</h1><div style='font-size:9pt;color:navy'>{PROSE}")).default
    assert (default.size, default.color) == (9, "#000080")
