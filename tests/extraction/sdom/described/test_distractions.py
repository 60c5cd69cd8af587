"""A page's own facts win over what stands around them: logos, forms, facets and neighbours."""

from pathlib import Path

import pytest

import extraction

SCHEMAS = Path(__file__).parents[4] / "examples" / "schemas"
DUTIES = "<p>Apply for this position if you have some years of experience in the trade.</p>"
FACTS = f"<p>Company: Ironside<br>Location: Akron, OH<br>Posted: 1 May 2020</p>{DUTIES}"
WELDER = {"title": "Welder", "company": "Ironside", "location": "Akron, OH"}
WELDER |= {"date_posted": "2020-05-01"}
REVIEW = "<p>We had dinner at this restaurant, and the menu is long.</p>"
WHERE = "<p>9 Vine Road<br>Napa, CA 94558<br>707-555-0123</p>"
OLIVE = {"name": "Olive", "address": ["9 Vine Road", "Napa, CA 94558"], "phone": "707-555-0123"}
OTHERS = "".join(
    f"<div><a href=/{n}>Grill no. {n}</a><br>Cuisine: Thai<br>Phone: 707-555-000{n}</div>"
    for n in (1, 2, 3)
)


def fields(subject, title, body, path="page"):
    page, url = f"<title>{title}</title>{body}", f"http://findly.example/{path}"
    return [one.fields for one in extraction.extract(page, url, SCHEMAS / f"{subject}.toml")]


JOBS = {
    "a logo for a heading": ("Job", f"<h1><a href=/>WorkNet</a></h1><b>Welder</b>{FACTS}"),
    "a domain for a heading": ("Welder", f"<h1>WorkNet.com</h1><b>Welder</b>{FACTS}"),
    "a section above the title": ("Welder | Trades", f"<h1>Trades</h1><h2>Welder</h2>{FACTS}"),
    "a general heading": ("Findly", f"<h2>Job Posting</h2><b>Welder</b>{FACTS}"),
    "the employer first": ("Ironside - Welder", f"<h2>Ironside</h2><h3>Welder</h3>{FACTS}"),
    "no stylesheet": ("Findly", f"<div class=jobTitle>Welder</div>{FACTS}<h3>Benefits</h3>"),
    "a word added to the title": ("Welder - Findly", f"<h1>Welder Overview</h1>{FACTS}"),
    "a button in the heading": ("Welder", f"<h1>Welder <a href=/s>Keep this</a></h1>{FACTS}"),
    "a remark on the employer's link": (
        "Welder",
        "<h1>Welder</h1>" + FACTS.replace("Ironside", "<a href=/i>Ironside</a> (14 jobs)"),
    ),
    "pairs side by side": (
        "Welder",
        f"""<h1>Welder</h1><table><tr><th>Salary<td>Open<th>Location<td>Akron, OH<tr><th>Type
        <td>Permanent<th>Start<td>4 June 2020<tr><th>Advertiser<td>Ironside<th>Posted
        <td>1 May 2020</table>{DUTIES}""",
    ),
    "facets": (
        "Welder",
        f"""<h1>Welder</h1><p>Ironside</p><p>Akron, OH</p><p>1 May 2020</p>{DUTIES}
        <h4>Company</h4><p><a href=/a>Acme (12)</a></p>
        <h4>Location</h4><ul><li><a href=/r>Reno</a><li><a href=/b>Bend</a></ul>""",
    ),
    "a sentence for a byline": (
        "Welder",
        f"<h1>Welder</h1><p>Posted by: Ironside on Friday, May 1, 2020</p><p>Akron, OH</p>{DUTIES}",
    ),
    "an employer's link before the town": (
        "Welder",
        f"<h1>Welder</h1><p><a href=/i>Ironside</a> Akron, OH</p><p>Posted on 1 May 2020{DUTIES}",
    ),
    "an employer that only the text names": (
        "Welder",
        f"""<h1>Welder</h1><p>Location: Akron, OH<br>Posted: <time datetime=2020-05-01>3 days
        ago</time></p>{DUTIES}<p>Ironside is an equal opportunity employer.</p>""",
    ),
    "other jobs before the title": (
        "Welder",
        "".join(
            f"<p><a href=/{n}>Job no. {n}</a><br>Company: Firm {n}<br>Location: Reno, NV</p>"
            for n in (1, 2, 3, 4)
        )
        + f"<h1>Welder</h1><p>Ironside</p><p>Akron, OH</p><p>1 May 2020</p>{DUTIES}",
    ),
}


@pytest.mark.parametrize("name", JOBS)
def test_a_job_is_read_despite(name):
    assert fields("job", *JOBS[name]) == [WELDER]


def test_the_employer_may_follow_the_title_and_a_day_may_stand_alone():
    body = f"<h1>Welder <small>- Ironside</small></h1><p>Akron, OH</p><p>Nov 18</p>{DUTIES}"
    assert fields("job", "Welder", body) == [WELDER | {"date_posted": "--11-18"}]


def test_the_hint_of_a_search_form_is_no_value():
    form = "<form><input name=near><p>Reno, NV</p><button>Search</button></form>"
    body = f"{form}<h1>Welder</h1><p>Company: Ironside</p><p>Posted: 3 days ago</p>{DUTIES * 3}"
    assert fields("job", "Welder", body) == [
        {"title": "Welder", "company": "Ironside", "date_posted": "-P3D"}
    ]


def test_rows_with_linked_labels_are_not_other_things():
    rows = "".join(
        f"<div><a href=/help/{n}>Charge no. {n}</a><p>${n}00</p>{more}</div>"
        for n, more in enumerate(["", "<p>Engine: 2.0L I4</p>", "", ""], 1)
    )
    body = f"<h1>2010 Nordic Tind</h1><p>MSRP: $52,000<br>MPG: 20/28</p><div>{rows}</div>"
    assert fields("auto", "2010 Nordic Tind", body) == [
        {
            "model": "2010 Nordic Tind",
            "price": "52000",
            "engine": "2.0L I4",
            "fuel_economy": "20/28",
        }
    ]


RESTAURANTS = {
    "a district for a location": f"{WHERE}<p>Location: Old Town</p>",
    "a mark for the cuisine": f"{WHERE}<table><tr><th>Cuisine<th>Decor<tr><td>23<td>19</table>",
    "directions": "<p>9 Vine Road (at Elm St.)<br>(by the mill)<br>Napa, CA <a href=/z>94558</a>"
    "<br>707-555-0123",
    "the site's own number": f"{WHERE}<p>Book your hotel by phone: 800-555-0100</p>",
    "a nearer number apart from the address": f"<p>800-555-0100</p>{WHERE}",
    "counts of other cuisines": f"{WHERE}<p><a href=/t>Thai</a> (12)<br><a href=/g>Greek</a> (3)",
    "better labelled neighbours": f"{WHERE}</div><div><h3>Top ten</h3>{OTHERS}",
}


@pytest.mark.parametrize("name", RESTAURANTS)
def test_a_restaurant_is_read_despite(name):
    body = f"<div><h1>Olive</h1>{RESTAURANTS[name]}</div>{REVIEW}"
    assert fields("restaurant", "Olive - Napa", body) == [OLIVE]


@pytest.mark.parametrize(
    ("lines", "address"),
    [
        ("One Market Plaza<br>Denver, CO 80202", ["One Market Plaza", "Denver, CO 80202"]),
        ("W5120 County B<br>Elroy, WI 53929", ["W5120 County B", "Elroy, WI 53929"]),
        ("Hwy 61 N<br>Hannibal, MO 63401", ["Hwy 61 N", "Hannibal, MO 63401"]),
        ("Mill Lane, Oakham, LE15 6AA", ["Mill Lane, Oakham, LE15 6AA"]),
    ],
)
def test_a_town_tells_the_street_above_it_and_the_number_beneath(lines, address):
    body = f"<h1>Olive</h1><p>{lines}<br>6085550144</p><p>Serves Greek food daily</p>{REVIEW}"
    assert fields("restaurant", "Olive", body) == [
        {"name": "Olive", "address": address, "phone": "6085550144", "cuisine": ["Greek"]}
    ]


@pytest.mark.parametrize(
    ("title", "heading", "path"),
    [
        ("Get in touch", "Say hello", "page"),
        ("Say hello", "Say hello", "contact-us.html"),
        ("Findly", "Contact Findly", "page"),
    ],
)
def test_a_sites_contact_page_is_no_restaurant(title, heading, path):
    assert fields("restaurant", title, f"<h1>{heading}</h1>{WHERE}{REVIEW}", path) == []
