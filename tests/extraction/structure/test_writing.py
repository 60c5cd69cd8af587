"""A tree as Markdown and as JSON."""

import json

import extraction
from extraction.structure.writing import as_json, as_markdown

URL = "https://docs.example/guide/"
GUIDE = """<title>Guide</title><nav><a href="/">Home</a> <a href="/about">About</a></nav>
<main><h1>Guide</h1><p>Read <a href="notes">the notes</a> before you <b>begin</b>.</p>
<h2>Steps</h2><ol><li>Unpack it.<li>Plug it in.</ol>
<p>Then run:</p><pre><span>for</span> x in <b>xs</b>:
    print(x)</pre><p>That is all.</p>
<h2>Sizes</h2><table><tr><th>Size<th>Width<th>Height
<tr><td>S<td>10<td>1 | 2<tr><td>M<td>12<td>3</table>
<p>Weight: 2 kg</p></main>"""


def markdown(tree):
    return "\n".join(as_markdown(tree.walk()))


def test_markdown_has_headings_sentences_lists_code_tables_and_its_source():
    assert markdown(extraction.analyze(GUIDE, URL).own_tree).split("\n\n") == [
        "# Guide",
        f"Source: <{URL}>",
        "Read the notes before you begin.",
        "## Steps",
        "1. Unpack it.\n1. Plug it in.",
        "Then run:",
        "```\nfor x in xs:\n    print(x)\n```",
        "That is all.",
        "## Sizes",
        "| Size | Width | Height |\n| --- | --- | --- |\n| S | 10 | 1 \\| 2 |\n| M | 12 | 3 |",
        "- **Weight:** 2 kg",
    ]


def test_a_page_s_text_stays_text():
    page = "<h1>T</h1><p># [a](b) &lt;img&gt; *c* snake_case</p><pre>```\nx</pre>"
    assert markdown(extraction.analyze(page).own_tree).split("\n\n")[1:] == [
        r"\# \[a](b) \<img> \*c\* snake_case",
        "````\n```\nx\n````",
    ]


def test_a_colon_in_code_or_in_a_paragraph_parts_no_sentence():
    sentences = [
        "This makes sure that <code>s[:i] + s[i:]</code> is whole.",
        "The kettle is sturdy: if you drop it from a table it will most likely bounce, and then "
        "go on boiling water for years.",
    ]
    tree = extraction.analyze("<h1>T</h1>" + "".join(f"<p>{one}" for one in sentences)).tree
    assert [node.text[:13] for node in tree.beneath()] == ["This makes su", "The kettle is"]


def test_json_is_the_whole_tree():
    tree = extraction.analyze(GUIDE, URL).tree

    def shape(node):
        return node.text, node.page, [shape(child) for child in node.children]

    def read(found):
        return found["text"], found["page"], [read(child) for child in found["children"]]

    assert read(json.loads("".join(as_json(tree.walk())))) == shape(tree)
