"""A staff directory that spreads each person over a list and two pages gives one record each."""

import pytest

from tests.support.commands import crawl, logicaldoc
from tests.support.server import serve

STAFF = [
    {"name": name, "department": department}
    | {"email": f"{name.split()[-1].lower()}@uni.example", "phone": f"+44 1632 96010{number}"}
    for number, (name, department) in enumerate(
        [
            ("Ada Quill", "Geology"),
            ("Ben van Dijk", "Early Music"),
            ("Cho Min", "Physics"),
            ("Dev Rao", "Geology"),
            ("Eva Lindqvist", "Estates"),
        ]
    )
]
PER_PAGE = 4
QUERY_SCHEMA = """
terms = { name.title = true, department = {}, email.type = "email", phone.type = "phone" }
[query]
pattern = '^(?!staff|about)\\p{L}+(?: van)? \\p{L}+$'
capture = "name"
children = [
    { pattern = "^department", children = [{ capture = "department" }] },
    { pattern = "^e-mail", children = [{ capture = "email" }] },
    { pattern = "^phone", children = [{ capture = "phone" }] },
]
"""


def page(title, body):
    return f"""<title>{title} | Marlow Finch</title>
    <header><a href="/"><b>Marlow Finch</b></a></header>
    <nav><a href="/">Staff</a> <a href="/about.html">About us</a></nav>
    <main><h1>{title}</h1>{body}</main>
    <footer>hello@uni.example · +44 1632 960000</footer>"""


def as_cards(people):
    return "".join(
        f"<div><h2>{link}</h2><p><b>Department:</b> {department}</p></div>"
        for link, department in people
    )


def as_table(people):
    rows = "".join(f"<tr><td>{link}<td>{department}" for link, department in people)
    return f"<table><tr><th>Name<th>Department{rows}</table>"


def directory(lay_out, contact_title):
    """The list has the department, the profile the telephone, and its sub-page the e-mail."""
    listed = [
        (f'<a href="/staff/{number}/">{one["name"]}</a>', one["department"])
        for number, one in enumerate(STAFF)
    ]
    pages = {
        "/": page("Staff", lay_out(listed[:PER_PAGE]) + '<a rel=next href="/?page=2">Next</a>'),
        "/?page=2": page("Staff", lay_out(listed[PER_PAGE:]) + '<a href="/">Previous</a>'),
        "/about.html": page("About us", "<p>Our professors welcome you.<p>E-mail: hi@uni.example"),
    }
    for number, one in enumerate(STAFF):
        pages[f"/staff/{number}/"] = page(
            one["name"],
            f"<p><b>Phone:</b> {one['phone']}</p><p><a href=contact.html>Contact details</a></p>",
        )
        disguised = one["email"].replace("@", " [at] ").replace(".", " [dot] ")
        pages[f"/staff/{number}/contact.html"] = page(
            contact_title.format(**one), f"<p><b>E-mail:</b> {disguised}</p>"
        )
    return pages


def by_name(records):
    return sorted((record["fields"] for record in records), key=lambda fields: fields["name"])


@pytest.mark.parametrize(
    ("lay_out", "contact_title"), [(as_cards, "Contact details"), (as_table, "{name}: contact")]
)
def test_each_person_is_one_record(tmp_path, lay_out, contact_title):
    with serve(directory(lay_out, contact_title)) as site:
        result = crawl(site.url, tmp_path, schema="person")
    assert result.status == 0, result.output
    assert by_name(result.records) == STAFF
    ada = next(record for record in result.records if record["fields"]["name"] == "Ada Quill")
    assert ada["url"] == site.url_of("/staff/0/")
    assert [ada["evidence"][name]["page"] for name in ("department", "phone", "email")] == [
        site.url_of(target) for target in ("/", "/staff/0/", "/staff/0/contact.html")
    ]
    assert by_name(logicaldoc("export", "--store", result.store).lines) == STAFF


def test_an_explicit_query_is_answered_across_the_pages(tmp_path):
    schema = tmp_path / "staff.toml"
    schema.write_text(QUERY_SCHEMA)
    with serve(directory(as_cards, "Contact")) as site:
        result = crawl(site.url, tmp_path, schema=schema)
    assert result.status == 0, result.output
    assert by_name(result.records) == STAFF
