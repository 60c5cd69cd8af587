"""`logicaldoc extract` and `logicaldoc schema suggest`."""

import json

import pytest
from click.testing import CliRunner

from crawler.cli import main
from tests.support.commands import logicaldoc
from tests.support.server import serve

TRAIL = """<title>Ridge Walk</title><h1>Ridge Walk</h1>
<table><tr><th>Length (km)<td>12.5<tr><th>Stiles<td>4<tr><th>Permit<td>£3.50
<tr><th>Opened<td>3 May 1998<tr><th>"x" Größe<td>groß # \\ \x7f<tr><th>Map no.<td>007</table>
<p>warden@trails.example</p>"""
TRAILS = """<h1>Trails</h1><table><tr><th>Trail<th>Length<th>Warden's phone
<tr><td>Ridge Walk<td>12.5<td>+44 1632 960001<tr><td>Mill Loop<td>3<td>+44 1632 960002</table>"""
CARDS = "<h1>Trails</h1>" + "".join(
    f"<div><h2><a href=/{n}>Loop {name}</a></h2><p>Stiles: {n}</p><p>County: {name}shire</p></div>"
    for n, name in enumerate(("Ash", "Elm", "Oak"), 1)
)
KETTLE = "<h1>Kettle Pro</h1><p><s>$70.00</s> <b>$55.00</b></p><button>Add to cart</button>"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the command in a folder that holds page.html and, if given, schema.toml."""
    monkeypatch.chdir(tmp_path)

    def invoke(*words, page, schema=None):
        (tmp_path / "page.html").write_text(f"<meta charset=utf-8>{page}", encoding="utf-8")
        if schema is not None:
            (tmp_path / "schema.toml").write_text(schema, encoding="utf-8")
            words += ("--schema", "schema.toml")
        return CliRunner().invoke(main, [*words, "page.html"], catch_exceptions=False)

    return invoke


def fields(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line)["fields"] for line in result.stdout.splitlines()]


def test_it_prints_the_records_of_a_file_in_the_currency_given(run):
    [kettle] = fields(run("extract", "--currency", "CAD", page=KETTLE))
    assert (kettle["name"], kettle["price"], kettle["currency"]) == ("Kettle Pro", "55.00", "CAD")
    assert "Kettle Pro" in run("extract", "--format", "table", page=KETTLE).stdout
    assert run("extract", "--currency", "dollars", page=KETTLE).exit_code == 2


def test_it_loads_a_url():
    with serve({"/kettle": KETTLE}) as site:
        [record] = logicaldoc("extract", site.url_of("/kettle")).lines
        assert (record["url"], record["fields"]["price"]) == (site.url_of("/kettle"), "55.00")


def test_a_bad_schema_gives_status_2_before_any_request(tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text("terms.price.type = 'mony'")
    with serve({"/": KETTLE}) as site:
        result = logicaldoc("extract", site.url, "--schema", path)
        assert (result.status, list(site.requests)) == (2, [])
    assert f"{path}: terms.price.type: unknown type 'mony'; did you mean 'money'?" in result.stderr


def test_a_dead_selector_is_reported(run):
    schema = 'extends = "product"\noverrides."shop.example".price.css = ".gone"'
    result = run("extract", "--url", "https://shop.example/k", page=KETTLE, schema=schema)
    assert fields(result)[0]["price"] == "55.00"
    assert "(.gone) matched no value" in result.stderr


EXPLAINED = """[terms]
name.title = true
permit.type = "money"
stiles.type = "boolean"
opening = {}
"""


def test_explain_says_what_matched_and_what_nearly_did(run):
    page = TRAIL.replace("Opened", "Openin") + "<p>Parking £9.00</p>"
    said = run("extract", "--explain", page=page, schema=EXPLAINED + "length_km = {}").stdout
    assert (
        'permit = "3.50"\n    matched: "£3.50" under the label "Permit" at /html/body/table' in said
    )
    assert 'nearly: "£9.00" at /html/body/p[2]: ' in said
    assert 'stiles: no match\n    nearly: "4" under the label "Stiles": the label fits, but' in said
    assert "the label is only like 'opening'; add it to the synonyms" in said


def test_explain_says_what_was_seen_on_a_page_with_no_record(run):
    said = run("extract", "--explain", page="<h1>Ridge Walk</h1>", schema=EXPLAINED).stdout
    assert said.startswith("No record")
    assert 'nearly: "Ridge Walk"' in said


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            TRAIL,
            [
                {"name": "Ridge Walk", "length_km": 12.5, "stiles": 4, "permit": "3.50"}
                | {"opened": "1998-05-03", "x_größe": "groß # \\ \x7f", "map_no": "007"}
                | {"email": "warden@trails.example"}
            ],
        ),
        (
            TRAILS,
            [
                {"trail": "Ridge Walk", "length": 12.5, "warden_s_phone": "+44 1632 960001"},
                {"trail": "Mill Loop", "length": 3, "warden_s_phone": "+44 1632 960002"},
            ],
        ),
        (
            CARDS,
            [
                {"name": f"Loop {name}", "stiles": n, "county": f"{name}shire"}
                for n, name in enumerate(("Ash", "Elm", "Oak"), 1)
            ],
        ),
        ("", []),
    ],
)
def test_a_suggested_schema_runs_as_it_is(run, page, expected):
    draft = run("schema", "suggest", page=page).stdout
    assert draft.startswith("# ")
    assert fields(run("extract", page=page, schema=draft)) == expected
