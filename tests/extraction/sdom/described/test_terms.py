"""Each thing that a schema can say, at work on a page."""

import pytest

import extraction
from extraction.html.parsing import parse
from extraction.html.xml import to_lxml

URL = "http://courses.example/all/"
COURSE = """
[terms.name]
title = true
[terms.fee]
type = "money"
synonyms = { en = ["cost"], de = ["Gebühr"] }
[terms.currency]
[terms.seats]
type = "integer"
[terms.hours]
type = "number"
[terms.starts]
type = "date"
[terms.level]
choices = { beginner = ["novice"], advanced = [] }
[terms.code]
pattern = '\\b[A-Z]{2}-\\d{3}\\b'
[terms.tutors]
type = "person"
repeated = true
[terms.site]
type = "url"
synonyms = ["web"]
[terms.online]
type = "boolean"
"""
PAGE = """<html lang=en-GB><h1>Bread at Home</h1><p>Course BR-101 is our oldest.</p>
<dl><dt>Cost<dd>£1,120.50<dt>Seats<dd>12 in all<dt>Hours<dd>7.5<dt>Starts<dd>03/04/2025
<dt>Level<dd>Novice cooks<dt>Tutors<dd>Al Rye<dd>Dr. Bo Spelt<dt>Web<dd><a href="/bread">here</a>
<dt>Online<dd>No<dt>Room<dd>Kitchen</dl>"""


def fields(page, schema, url=URL):
    return [record.fields for record in extraction.extract(page, url, schema)]


def test_values_are_typed(schema):
    assert fields(PAGE, schema(COURSE)) == [
        {"name": "Bread at Home", "fee": "1120.50", "currency": "GBP", "seats": 12, "hours": 7.5}
        | {"starts": "2025-04-03", "level": "beginner", "code": "BR-101", "online": False}
        | {"tutors": ["Al Rye", "Bo Spelt"], "site": "http://courses.example/bread"}
    ]


def test_evidence_leads_to_its_text_and_unmatched_labels_are_attributes(schema):
    [record] = extraction.extract(PAGE, URL, schema(COURSE))
    root, _ = to_lxml(parse(PAGE))
    for proof in record.evidence.values():
        assert proof.text in root.getroottree().xpath(proof.xpath)[0].text_content()
    assert record.evidence.keys() == record.fields.keys()
    assert (record.evidence["fee"].label, record.evidence["fee"].method) == ("Cost", "query")
    assert extraction.Attribute("Room", "Kitchen") in record.attributes
    assert record.schema == "things"


def test_a_table_gives_a_record_a_row_with_the_currency_of_the_header(schema):
    page = """<html lang=de><h1>Kurse</h1><table><tr><th>Kurs<th>Gebühr (EUR)<th>Seats
    <tr><td>Brot<td>1.200,00<td>8<tr><td>Käse<td>n/a<td>6<tr><td>Wein<td>95<td></table>"""
    assert fields(page, schema(COURSE)) == [
        {"name": "Brot", "fee": "1200.00", "currency": "EUR", "seats": 8},
        {"name": "Käse", "seats": 6},
        {"name": "Wein", "fee": "95", "currency": "EUR"},
    ]


def test_a_number_may_come_before_its_label(schema):
    [record] = fields("<h1>Bread</h1><p>12 seats, 3 hours</p><p>Cost $40</p>", schema(COURSE))
    assert (record["seats"], record["hours"], record["fee"]) == (12, 3, "40")


def test_a_figure_shows_that_the_word_before_it_is_a_label(schema):
    text = """[terms]
    name.title = true
    time.synonyms = ["ready in"]
    area = { type = "number", synonyms = ["m²"] }"""
    assert fields("<h1>Bread</h1><p><i>Ready in 2 hours</i> <i>0.5 m²</i>", schema(text)) == [
        {"name": "Bread", "time": "2 hours", "area": 0.5}
    ]


def test_the_items_of_a_list_keep_their_commas_and_names_lose_their_footnotes(schema):
    text = """[terms]
    name.title = true
    ingredients.repeated = true
    cooks = { type = "person", repeated = true, byline = true }"""
    page = """<h1>Soup</h1><p>Al Rye<sup>1</sup>, Bo Spelt<sup>2</sup></p>
    <h2>Ingredients</h2><ul><li>2 leeks, sliced<li><a href=/salt>Salt</a> (fine)</ul>"""
    assert fields(page, schema(text)) == [
        {
            "name": "Soup",
            "ingredients": ["2 leeks, sliced", "Salt (fine)"],
            "cooks": ["Al Rye", "Bo Spelt"],
        }
    ]


def test_an_entry_is_named_by_its_name_and_not_by_its_badge(schema):
    cards = "".join(
        f"<li><b>Top pick</b><a href=/c{n}><img src={n}.png><h3>Course no. {n}</h3></a><p>£{n}0.00"
        for n in (1, 2, 3)
    ).replace("<b>Top pick</b>", "<h4><a href=/top>Top pick</a></h4>", 1)
    found = fields(
        f"<h1>Courses</h1><p>Fee: from £5</p><ul>{cards}</ul>",
        schema("[terms]\nname.title = true\nfee.type = 'money'"),
    )
    assert found == [{"name": f"Course no. {n}", "fee": f"{n}0.00"} for n in (1, 2, 3)]


def test_a_record_without_a_required_term_is_left_out(schema):
    strict = schema("[terms.name]\ntitle = true\n[terms.room]\n[terms.isbn]\nrequired = true")
    assert fields(PAGE, strict) == []
    assert fields(PAGE + "<p>ISBN: 42", strict) == [
        {"name": "Bread at Home", "room": "Kitchen", "isbn": "42"}
    ]


def test_a_labelled_term_is_not_taken_by_its_shape_alone(schema):
    text = "[terms.name]\ntitle = true\n[terms.room]\n[terms.ends]\ntype = 'date'\nlabelled = true"
    assert "ends" not in fields(PAGE, schema(text))[0]


def test_terms_nest(schema):
    nested = schema("""
        terms.name.title = true
        terms.phone.type = "phone"
        terms.venue.terms = { name = {}, phone.type = "phone" }
        terms.sessions = { repeated = true, terms = { day.type = "date", room = {} } }
    """)
    page = """<h1>Bread</h1><p>Phone: 555 0100</p>
    <h2>Venue</h2><p>Name: Old Mill</p><p>Phone: 555 0199</p>
    <h2>Sessions</h2><table><tr><th>Day<th>Room<tr><td>1 May 2025<td>A<tr>
    <td>8 May 2025<td>B</table>
    <h2>Parking</h2><p>Room: for ten cars</p>"""
    assert fields(page, nested) == [
        {"name": "Bread", "phone": "555 0100", "venue": {"name": "Old Mill", "phone": "555 0199"}}
        | {"sessions": [{"day": "2025-05-01", "room": "A"}, {"day": "2025-05-08", "room": "B"}]}
    ]


QUERY = """
terms = { name.title = true, room = {}, email.type = "email", phone.type = "phone" }
[query]
diff = %d
pattern = '^\\p{L}+ \\p{L}+$'
capture = "name"
children = [
    { pattern = "^(office|room)", children = [{ capture = "room" }] },
    { pattern = "mail", children = [{ capture = "email" }] },
]
"""
STAFF = """<h1>Our people</h1><h2>Ada Quill</h2><p><b>Office:</b> 12</p><p>aq@uni.example</p>
<p>Phone: 555 0100</p><h2>Ben Roy</h2><p><b>Room:</b> 14</p>"""


def test_an_explicit_query_finds_the_records_within_its_tolerances(schema):
    ada = {"name": "Ada Quill", "room": "12", "email": "aq@uni.example", "phone": "555 0100"}
    assert fields(STAFF, schema(QUERY % 0)) == [ada]
    assert fields(STAFF, schema(QUERY % 1)) == [ada, {"name": "Ben Roy", "room": "14"}]


def test_a_pattern_that_would_hang_costs_the_page_and_is_named(schema):
    slow = schema("[terms.word]\npattern = '^(a|aa)+$'")
    with pytest.raises(extraction.LimitError, match=r"\^\(a\|aa\)\+\$.*time limit"):
        extraction.extract(f"<p>{'a' * 200}!</p>", schema=slow)


KETTLE = """<h1>Kettle Pro</h1><p class=now>£55.00</p><p>Members pay <i id=club>€49</i></p>
<p>Wattage: 2,200 W</p><p>Stock ref: K-1</p><p data-state="Sold out">Ask us</p>
<button>Add to basket</button>"""
CARDS = "<h1>Kettles</h1><ul>" + "".join(
    f"<li><a href=/k{n}>Kettle no. {n}</a><p>£{n}5.00</p><p>Wattage: {n}00 W</p><i>K{n}</i></li>"
    for n in (1, 2, 3)
)


def test_extending_product_adds_a_term_and_a_synonym(schema):
    wider = schema(
        'extends = "product"\nterms.wattage.type = "integer"\nterms.sku.synonyms = ["stock ref"]'
    )
    [kettle] = fields(KETTLE, wider)
    assert (kettle["price"], kettle["wattage"], kettle["sku"]) == ("55.00", 2200, "K-1")
    assert [(one["price"], one["wattage"]) for one in fields(CARDS, wider)] == [
        ("15.00", 100),
        ("25.00", 200),
        ("35.00", 300),
    ]


def overriding(schema, line):
    return schema(f'extends = "product"\n[overrides."www.courses.example"]\n{line}')


@pytest.mark.parametrize(
    "selector", ['css = "#club"', 'css = "i::text"', """xpath = "//i[@id='club']/text()" """]
)
def test_an_override_overrules_one_field_on_its_own_site(schema, selector):
    custom = overriding(schema, f"price = {{ {selector} }}")
    [record] = extraction.extract(KETTLE, URL, custom)
    assert [record.fields[name] for name in ("name", "price", "currency")] == [
        "Kettle Pro",
        "49",
        "EUR",
    ]
    assert (record.evidence["price"].method, record.evidence["price"].xpath) == (
        "override",
        "/html/body/p[2]/i",
    )
    assert fields(KETTLE, custom, "http://other.example/")[0]["price"] == "55.00"


def test_an_override_reads_an_attribute_in_the_words_of_the_trade(schema):
    custom = overriding(schema, 'availability.css = "p::attr(data-state)"')
    assert fields(KETTLE, custom)[0]["availability"] == "OutOfStock"


def test_an_override_applies_within_each_entry_of_a_list(schema):
    found = fields(CARDS, overriding(schema, 'sku.css = "li i"'))
    assert [one["sku"] for one in found] == ["K1", "K2", "K3"]


def test_a_selector_that_stops_matching_is_reported_and_the_method_takes_over(schema):
    page = extraction.analyze(KETTLE, URL)
    [record] = page.records(overriding(schema, 'price.css = ".gone"'))
    assert record.fields["price"] == "55.00"
    assert page.warnings == ["the override of 'price' for courses.example (.gone) matched no value"]


def test_a_selector_that_matches_in_no_entry_of_a_list_is_reported(schema):
    page = extraction.analyze(CARDS, URL)
    assert len(page.records(overriding(schema, 'sku.css = ".gone"'))) == 3
    assert page.warnings == [
        "the override of 'sku' for courses.example (.gone) matched no value on a list"
    ]


def test_a_selected_price_makes_a_product_of_a_page_that_showed_none(schema):
    page = "<title>Kettle Pro</title><h1>Kettle Pro</h1><p data-cost=55.00>Boils fast.</p>"
    custom = overriding(schema, 'price.css = "p::attr(data-cost)"')
    assert fields(page, "product") == []
    assert fields(page, custom) == [{"name": "Kettle Pro", "price": "55.00", "url": URL}]
    assert fields("<title>Our story</title><h1>Our story</h1><p>Long ago.</p>", custom) == []


def test_an_override_works_in_a_schema_of_ones_own(schema):
    custom = schema(
        COURSE + '[overrides."*"]\nname.xpath = "//dd[last()]"\ntutors.css = "h1, dt:first-child"'
    )
    [record] = fields(PAGE, custom)
    assert (record["name"], record["tutors"], record["seats"]) == (
        "Kitchen",
        ["Bread at Home", "Cost"],
        12,
    )
