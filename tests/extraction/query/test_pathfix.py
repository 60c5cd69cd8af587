"""Pathfix: as published, against a brute-force matcher, and with its three failures mended."""

import random
from itertools import combinations

import pytest

import extraction
from extraction import Node, Query, pathfix
from extraction.html.element import Element
from extraction.query.matching import Matcher
from extraction.query.typed import ValueReader
from extraction.schemas import Tolerances
from extraction.values.context import Conventions

ELEMENT = Element("p", {}, None, 0)
LETTERS = "abc"


def node(text, *children, **look):
    return Node(text, ELEMENT, children=list(children), **look)


def random_tree(rng, size):
    nodes = [node(rng.choice(LETTERS))]
    for _ in range(size - 1):
        nodes.append(node(rng.choice(LETTERS)))
        rng.choice(nodes[-6:-1]).children.append(nodes[-1])
    return nodes[0]


def random_query(rng, depth):
    children = [random_query(rng, depth - 1) for _ in range(rng.randint(0, 2) if depth else 0)]
    return Query(rng.choice([*LETTERS, "[ab]"]), children)


def downward_paths(root):
    yield ()
    for child in root.children:
        yield from ((child, *rest) for rest in downward_paths(child))


def fewest_skips(query_path, root, qskip, mskip):
    """Tries every path of the document with every pairing of its nodes and the query's."""
    costs = [
        (len(query_path) - count, len(path) - count)
        for path in downward_paths(root)
        for count in range(min(len(path), len(query_path)) + 1)
        if len(query_path) - count <= qskip and len(path) - count <= mskip
        for queries in combinations(query_path, count)
        for nodes in combinations(path, count)
        if all(one.text in query.pattern for query, one in zip(queries, nodes, strict=True))
    ]
    return sum(min(costs)) if costs else None


def brute_force(query, tree, diff, qskip, mskip):
    for _, root in tree.walk():
        costs = [fewest_skips(path, root, qskip, mskip) for path in query.paths()]
        if root.text in query.pattern and costs.count(None) <= diff:
            yield root, costs.count(None), sum(filter(None, costs))


def test_it_agrees_with_a_brute_force_matcher():
    rng = random.Random(1999)
    matched = 0
    for _ in range(600):
        tree, query = random_tree(rng, rng.randint(1, 16)), random_query(rng, 3)
        diff, qskip, mskip = rng.randint(0, 2), rng.randint(0, 2), rng.randint(0, 3)
        found = pathfix(query, tree, diff=diff, qskip=qskip, mskip=mskip)
        expected = list(brute_force(query, tree, diff, qskip, mskip))
        assert [(one.root, len(one.missing), one.skips) for one in found] == expected
        matched += bool(expected and query.children)
    assert matched > 100


def test_the_work_grows_in_line_with_the_tree():
    class Counting(Matcher):
        comparisons = 0

        def _fits(self, query, node):
            self.comparisons += 1
            return super()._fits(query, node)

    def work(depth):
        tree = node("a")
        for _ in range(depth):
            tree = node("a", node("a"), tree)
        query = Query("a", [Query("a", [Query("b")])])
        matcher = Counting(query, Tolerances(qskip=1, mskip=2), ValueReader(Conventions()))
        assert matcher.best_matches(tree)
        return matcher.comparisons

    assert work(3000) < 10.5 * work(300)


STAFF = Query(
    r"^\w+ \w+$",
    [
        Query("department", [Query(capture="department")]),
        Query("e-?mail", [Query(capture="email", type="email")]),
    ],
    capture="name",
)
ADA = {"name": "Ada Quill", "department": "Geology", "email": "aq@uni.example"}
BEN = {"name": "Ben Roy", "department": "Music", "email": "br@uni.example"}


def values(html, **tolerances):
    return [one.values for one in pathfix(STAFF, extraction.analyze(html).tree, **tolerances)]


@pytest.mark.parametrize(
    "facts",
    [
        "<p><b>E-mail:</b> aq@uni.example<p><b>Department:</b> Geology",
        "<h2>Contact</h2><dl><dt>Department<dd>Geology<dt>Email<dd>aq@uni.example</dl>",
        "<p><b>Department:</b> Geology<p>aq@uni.example",
        "<p>Room: 12, Department: Geology; Phone: 345 E-mail: try aq@uni.example first",
        "<p><b>Department:</b> Geology<p><b>E-mail:</b> aq (at) uni (dot) example",
    ],
    ids=["unordered", "one skip", "no label", "inside longer text", "disguised"],
)
def test_a_detail_page_gives_one_match(facts):
    assert values(f"<h1>Ada Quill</h1>{facts}") == [ADA]


@pytest.mark.parametrize(
    ("before", "entry"),
    [
        ("", "<h2>{name}</h2><p><b>Department:</b> {department}<p><b>Email:</b> {email}"),
        ("<table><tr><th>Name<th>Department<th>Email", "<tr><td>{name}<td>{department}<td>{email}"),
    ],
)
def test_a_list_or_table_gives_many_and_its_heading_none(before, entry):
    entries = "".join(entry.format(**person) for person in (ADA, BEN))
    assert values(f"<h1>Our People</h1>{before}{entries}") == [ADA, BEN]


def test_a_joined_tree_answers_as_one_page_would():
    links = "<li><a href=ada>Ada Quill</a><li><a href=ben>Ben Roy</a>"
    profile = "<h1>{name}</h1><p><b>Department:</b> {department}<p><b>Email:</b> {email}"
    pages = {"": f"<h1>Staff</h1><ul>{links}</ul>"}
    pages |= {"ada": profile.format(**ADA), "ben": profile.format(**BEN)}
    tree = extraction.join_pages(
        [extraction.analyze(html, f"http://uni.example/staff/{at}") for at, html in pages.items()]
    )
    ada, ben = pathfix(STAFF, tree)
    assert (ada.values, ben.values) == (ADA, BEN)
    assert ben.nodes["email"].page == "http://uni.example/staff/ben"


def test_each_tolerance_allows_what_it_names():
    lacking = "<h1>Ada Quill</h1><p><b>Department:</b> Geology"
    assert values(lacking) == []
    assert values(lacking, diff=1) == [{"name": "Ada Quill", "department": "Geology"}]
    deep = node("Ada Quill", node("x", node("y", node("Department", node("Geology")))))
    assert pathfix(STAFF, deep, diff=1)[:1] == []
    assert pathfix(STAFF, deep, diff=1, mskip=2)[0].values["department"] == "Geology"
    unlabelled = node("Ada Quill", node("Geology"), node("Email", node("aq@uni.example")))
    assert pathfix(STAFF, unlabelled) == []
    assert pathfix(STAFF, unlabelled, qskip=1)[0].values == ADA


def test_of_several_values_the_best_has_fewest_skips_then_is_nearest_then_most_marked():
    query = Query("^root$", [Query("label", [Query(r"\d", capture="value")])])

    def best(*children):
        return pathfix(query, node("root", *children))[0].values["value"]

    assert best(node("x", node("label", node("1"))), node("label", node("2"))) == "2"
    assert best(node("label", node("1"), node("2", markedness=9))) == "1"
    assert best(node("label", node("x"), node("1")), node("label", node("2", markedness=1))) == "2"


@pytest.mark.parametrize(
    ("query", "tolerances", "cause"),
    [
        (Query("("), {}, "not usable"),
        (Query("a", [Query(type="emial")]), {}, "did you mean 'email'"),
        (Query("a"), {"mskip": -1}, "0 or more"),
    ],
)
def test_a_bad_query_is_refused(query, tolerances, cause):
    with pytest.raises(extraction.SchemaError, match=cause):
        pathfix(query, node("a"), **tolerances)
