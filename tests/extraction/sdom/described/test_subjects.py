"""The example schemas on detail pages, in the many ways that sites lay them out."""

from pathlib import Path

import pytest

import extraction

SCHEMAS = Path(__file__).parents[4] / "examples" / "schemas"
SITE = """<title>{title}</title>
<div id=header><a href="/"><b>Findly</b></a> Call us: 0800 555 0100</div>
<ul class=nav><li><a href="/c">Company</a><li><a href="/l">Location</a><li><a href="/a">Author</a>
<li><a href="/g">Genre</a><li><a href="/t">Team</a><li><a href="/d">Drama</a></ul>
<form><label>Location:</label> <input name=l> <label>Company:</label>
<select><option>Any<option>Zenith Ltd</select> <input type=submit value=Go></form>
<div>{body}</div>
<div id=footer>© 2010 Findly Inc. | 9 Market Street, Dover, DE 19901 | Tel: (302) 555-0199 |
<a href="/privacy">Privacy</a></div>"""
PROSE = "<p>" + "Some words that tell a reader more, and go on for a good while. " * 4 + "</p>"
TEAMS = "Utah Jazz, Miami Heat, Phoenix Suns, Chicago Bulls, Denver Nuggets, Atlanta Hawks"

PAGES = {
    "job/label cells": (
        "Java Developer - Brightwave - Austin, TX | Findly",
        f"""<h1>Java Developer</h1><table><tr><td><b>Company:</b><td><a href=/b>Brightwave</a>
        <a href=/b/jobs>See all jobs from this company</a><tr><td><b>Location:</b><td>Austin, TX
        <tr><td><b>Start Date:</b><td>01/03/2011<tr><td><b>Date:</b>
        <td>11-22-2010</table>{PROSE}""",
        {"title": "Java Developer", "company": "Brightwave", "location": "Austin, TX"}
        | {"date_posted": "2010-11-22"},
    ),
    "job/no labels": (
        "Night Nurse job in Salem at Mercy Health",
        f"""<h1>Night Nurse</h1><div><a href="/employer/mercy">Mercy Health</a></div>
        <div>Salem, OR 97301</div><div>Posted November 29, 2010</div>{PROSE}<a href=/x>Apply</a>""",
        {"title": "Night Nurse", "company": "Mercy Health", "location": "Salem, OR 97301"}
        | {"date_posted": "2010-11-29"},
    ),
    "job/labelled title under a general heading": (
        "Findly - View Job",
        f"""<h1>Job Details</h1><font size=2><b>Job Title</b><br>Welder II<br><b>Employer</b><br>
        Ironside Works<br><b>Job Location</b><br>US-OH-Akron<br><b>Posted</b>
        <br>12/1/2010</font>{PROSE}""",
        {"title": "Welder II", "company": "Ironside Works", "location": "US-OH-Akron"}
        | {"date_posted": "2010-12-01"},
    ),
    "job/labels in one cell and values in the next": (
        "Findly Jobs",
        f"""<font size=4><b>Payroll Clerk</b></font><table><tr>
        <td><b>Company:<br>Location:<br>Job ID:<br>Date Posted:</b>
        <td>Hollis &amp; Co<br>Reno, Nevada<br>A-77<br>Dec 2, 2010</table>{PROSE}""",
        {"title": "Payroll Clerk", "company": "Hollis & Co", "location": "Reno, Nevada"}
        | {"date_posted": "2010-12-02"},
    ),
    "job/one line of facts, and similar jobs": (
        "Data Analyst | Findly",
        f"""<h2>Data Analyst</h2><p>Northwind Labs · Leeds, England · 3 March 2024</p>
        Full time{PROSE}
        <h3>Similar jobs</h3><ul><li><a href=/1>BI Analyst</a><br>Company: Acme<br>Location: York
        <li><a href=/2>Statistician</a><br>Company: Orbit<br>Location: Hull</ul>""",
        {"title": "Data Analyst", "company": "Northwind Labs", "location": "Leeds, England"}
        | {"date_posted": "2024-03-03"},
    ),
    "job/at": (
        "PHP Developer at Tinbox",
        f"""<h2>PHP Developer</h2><p><span>at</span> <strong>Tinbox</strong> <span>in</span>
        <strong>Denver, CO</strong></p>{PROSE}<div>Published at <b>2010-11-30</b></div>""",
        {"title": "PHP Developer", "company": "Tinbox", "location": "Denver, CO"}
        | {"date_posted": "2010-11-30"},
    ),
    "job/crowded line": (
        "Site Foreman",
        f"""<h1>Site Foreman</h1><p>Company: Redbrick Homes Location: Cork
        Closing date: 30 June 2024
        Date posted: 2 June 2024</p>{PROSE}""",
        {"title": "Site Foreman", "company": "Redbrick Homes", "location": "Cork"}
        | {"date_posted": "2024-06-02"},
    ),
    "job/markup": (
        "Chef",
        """<script type="application/ld+json">{"@type": "JobPosting", "title": "Chef",
        "datePosted": "2024-05-01T09:00:00Z", "hiringOrganization": {"name": "Saffron"},
        "jobLocation": {"@type": "Place", "address": {"addressLocality": "Ghent"}}}</script>
        <h1>Chef</h1><p>3 days ago</p>""",
        {"title": "Chef", "company": "Saffron", "location": "Ghent", "date_posted": "2024-05-01"},
    ),
    "restaurant/address block": (
        "Luigi's Trattoria - North End - Boston | Findly",
        f"""<h1>Luigi's Trattoria</h1><div>(617) 555-0142<br>Fax (617) 555-0143</div>
        <p><span>12 Hanover St</span><br><a href=/b>Boston</a>, <span>MA</span> <span>02113</span>
        <a href=/map>Map</a></p><div><a href=/f/1>Italian</a>,
        <a href=/f/2>Pizza</a></div>{PROSE}""",
        {"name": "Luigi's Trattoria", "address": ["12 Hanover St", "Boston, MA 02113"]}
        | {"phone": "(617) 555-0142", "cuisine": ["Italian", "Pizza"]},
    ),
    "restaurant/bulleted facts": (
        "The Copper Pot | Restaurant Review | Findly.com",
        f"""<h1><a href="/">Findly Travel</a></h1><h2>The Copper Pot</h2><ul><li>Cuisine Bistro
        <li>Hours Daily 5-11pm<li>Address 88 Broadway<li>Location Between 3rd and 4th
        <li>Phone 212/555-0177</ul>{PROSE}""",
        {"name": "The Copper Pot", "address": ["88 Broadway"], "phone": "212/555-0177"}
        | {"cuisine": ["Bistro"]},
    ),
    "restaurant/one line": (
        "Sakura House Restaurant Reviews, Seattle",
        f"""<h1>Sakura House</h1><div>Japanese, Sushi | Downtown</div>
        <div>400 Pine Street, Seattle, WA 98101 | 206.555.0101</div>{PROSE}
        <h3>Nearby restaurants</h3><ul><li><a href=/1>Pho One</a><br>410 Pine Street<br>206-555-0155
        <li><a href=/2>Taco Two</a><br>5 Pike Place<br>206-555-0166</ul>""",
        {"name": "Sakura House", "address": ["400 Pine Street, Seattle, WA 98101"]}
        | {"phone": "206.555.0101", "cuisine": ["Japanese", "Sushi"]},
    ),
    "restaurant/table of the nineties": (
        "Mama Rosa, Tulsa OK restaurant menu",
        """<table><tr><td><font size=5>Mama Rosa</font><tr><td>7 Riverside<tr><td>Tulsa, OK 74103
        <tr><td>Tel. 918-555-0190<tr><td><b>Type of Food:</b> Home Cooking</table>""",
        {"name": "Mama Rosa", "address": ["7 Riverside", "Tulsa, OK 74103"]}
        | {"phone": "918-555-0190", "cuisine": ["Home Cooking"]},
    ),
    "restaurant/abroad": (
        "Chez Odile - Paris restaurant",
        """<h1>Chez Odile</h1><p>French restaurant</p><address>14 rue Cler<br>75007 Paris</address>
        <a href="tel:+33145550123">Call</a>""",
        {"name": "Chez Odile", "address": ["14 rue Cler", "75007 Paris"]}
        | {"phone": "+33145550123", "cuisine": ["French"]},
    ),
    "book/byline and details": (
        "Findly.com: The Salt Road (9780306406157): Ana Reyes: Books",
        f"""<h1>The Salt Road <span style="font-size:60%">[Hardcover]</span></h1>
        <span><a href=/s>Ana Reyes</a> (Author), <a href=/s2>Tom Vale</a> (Author)</span>{PROSE}
        <h2>Product Details</h2><ul><li><b>Publisher:</b> Lantern Press; 1st edition (June 1, 2010)
        <li><b>ISBN-10:</b> 0306406152<li><b>ISBN-13:</b> 978-0306406157</ul>
        <h2>Reviews</h2><p>Loved it, March 3, 2011<br>By Sam Reader</p>""",
        {"title": "The Salt Road", "author": ["Ana Reyes", "Tom Vale"], "isbn_13": "978-0306406157"}
        | {"publisher": "Lantern Press", "publication_date": "2010-06-01"},
    ),
    "book/by": (
        "Winter Bees by Jo Marsh and Li Wei",
        f"""<h1>Winter Bees <em>by <a href=/a>Jo Marsh</a> and <a href=/b>Li Wei</a></em></h1>
        <ul><li>Pub. Date: June 2009<li>Publisher: Simon &amp; Finch
        <li>ISBN 9780306406157</ul>{PROSE}""",
        {"title": "Winter Bees", "author": ["Jo Marsh", "Li Wei"], "isbn_13": "9780306406157"}
        | {"publisher": "Simon & Finch", "publication_date": "2009-06"},
    ),
    "book/catalogue": (
        "Catalogue record",
        """<h2>Tides: A History</h2><dl><dt>Author<dd>Okafor, Ngozi<dt>Published by<dd>Harbour Books
        <dt>Year<dd>1998<dt>ISBN<dd>0306406152 / 9780306406157</dl>""",
        {"title": "Tides: A History", "author": ["Okafor, Ngozi"], "isbn_13": "9780306406157"}
        | {"publisher": "Harbour Books", "publication_date": "1998"},
    ),
    "movie/headings as labels": (
        "Cold Harbour (2004) - Findly",
        f"""<h1>Cold Harbour <span>(<a href=/y>2004</a>)</span></h1>
        <div>PG-13 | 104 min | <a href=/g/1>Crime</a> | <a href=/g/2>Drama</a></div>{PROSE}
        <div><h4>Director:</h4><a href=/n>Ida Lund</a></div><div><h4>Writers:</h4>Max Roy</div>
        <div>Rating: 7.5/10</div>""",
        {"title": "Cold Harbour", "director": ["Ida Lund"], "genre": ["Crime", "Drama"]}
        | {"mpaa_rating": "PG-13"},
    ),
    "movie/labels above values": (
        "findly ((( Dust > Overview )))",
        """<span style="font-size:20px">Dust</span><table><tr><td><b>Director</b><td><b>Genres</b>
        <td><b>MPAA Rating</b><tr><td>Sam Oak<td>Western<td>R for violence</table>""",
        {"title": "Dust", "director": ["Sam Oak"], "genre": ["Western"], "mpaa_rating": "R"},
    ),
    "auto/overview": (
        "2011 Nordic Fjord Reviews, Specs and Prices",
        """<h1>2011 Nordic Fjord Overview</h1><p>Invoice: $19,100</p><p>MSRP $21,500 - $26,000</p>
        <ul><li>2.4L 4-cylinder<li>22 City / 31 Hwy</ul>""",
        {"model": "2011 Nordic Fjord", "price": "21500", "engine": "2.4L 4-cylinder"}
        | {"fuel_economy": "22 City / 31 Hwy"},
    ),
    "auto/ranges, and a bare figure in a table": (
        "2010 Nordic Tind",
        """<h1>2010 Nordic Tind</h1><table><tr><td>MSRP Price Range:<td>$52,000 - $58,000
        <tr><td>Invoice Price Range:<td><big>$48,000 - $54,000</big>
        <tr><td>City (mpg)<td>14</table>""",
        {"model": "2010 Nordic Tind", "price": "52000", "fuel_economy": "14"},
    ),
    "nbaplayer/plain text": (
        "Basketball Players",
        "<div>Lou Marsh</div><div>#20 - Utah Jazz</div><p>Height: 6-2<p>Weight: 190",
        {"name": "Lou Marsh", "team": "Utah Jazz", "height": "6-2", "weight": "190"},
    ),
    "camera/maker in the title alone": (
        "Nikon Z9000 12MP Digital Camera",
        """<h1>Nikon Z9000 12MP Digital Camera</h1><p>List Price: <s>$299.00</s></p>
        <p>Price: <s>$279.00</s> <b>$249.00</b></p><p>You save: $50.00</p>""",
        {"model": "Nikon Z9000 12MP Digital Camera", "price": "249.00", "manufacturer": "Nikon"},
    ),
    "nbaplayer/vitals": (
        "Dell Carver Stats, News - Utah Jazz - Findly",
        """<h1>#12 Dell Carver</h1><ul><li>Guard<li>6' 5", 210 lbs<li><a href=/t>Utah Jazz</a></ul>
        <table><tr><th>Season<th>Team<th>FG<tr><td>2009<td>MIA<td>5-11<tr><td>2010
        <td>UTA<td>6-9</table>""",
        {"name": "Dell Carver", "team": "Utah Jazz", "height": "6' 5\"", "weight": "210 lbs"},
    ),
    "nbaplayer/labels": (
        "Findly: Omar Diallo Info Page",
        """<div><b>Omar Diallo</b> | 7 | Center | Chicago Bulls</div>
        <div>Born: May 3, 1985 Height: 6-11 / 2,11 Weight: 255 lbs. / 115,7 kg.
        College: Duke</div>""",
        {"name": "Omar Diallo", "team": "Chicago Bulls", "height": "6-11", "weight": "255 lbs."},
    ),
    "nbaplayer/two terms under one label, and a menu of teams": (
        "Lou Marsh",
        "<h1>Lou Marsh</h1>"
        + "".join(f"<p><a href=/t>{team}</a></p>" for team in TEAMS.split(", "))
        + "<p>Ht/Wt: 6-2/190</p><p>Guard</p><p>Orlando Magic</p>",
        {"name": "Lou Marsh", "team": "Orlando Magic", "height": "6-2", "weight": "190"},
    ),
    "job/labelled title under the employer's name": (
        "Careers",
        """<h1>Ironside Works</h1><p>Job Title: Welder<br>Location: Akron<br>Posted: 1 May 2020""",
        {"title": "Welder", "location": "Akron", "date_posted": "2020-05-01"},
    ),
    "restaurant/microformat": (
        "Olive",
        """<h1>Olive</h1><p class=adr><span>9 Vine Road</span>, <span>Napa</span>, <span>CA</span>
        <p class=tel>555-0123</p><p>Cuisines: Greek / Tapas</p>""",
        {"name": "Olive", "address": ["9 Vine Road", "Napa, CA"], "phone": "555-0123"}
        | {"cuisine": ["Greek", "Tapas"]},
    ),
    "university/facts": (
        "College Finder - Alder State University",
        """<h1>College Finder</h1>
        <div><span style="font-size:15px"><b>Alder State University</b></span>
        <br>1 College Way, Alder, Ohio 44101</div><table><tr>
        <td>General information:<td>(216) 555-0100
        <tr><td>Website:<td><a href="http://www.alder.example/">www.alder.example/</a>
        <tr><td>Type:<td>4-year, Public<tr><td>Campus setting:<td>Town</table>""",
        {"name": "Alder State University", "phone": "(216) 555-0100"}
        | {"website": "http://www.alder.example/", "type": "4-year, Public"},
    ),
    "university/two offices": (
        "Birch College",
        """<h1>Birch College</h1><p>Private, not-for-profit</p><h3>Main Address</h3>
        <p>(401) 555-0110<br><a href="http://birch.example/">Visit website</a></p>
        <h3>Admission Office</h3><p>(401) 555-0120</p>""",
        {"name": "Birch College", "phone": "(401) 555-0110", "website": "http://birch.example/"}
        | {"type": "Private, not-for-profit"},
    ),
}


def records(subject, title, body):
    page = SITE.format(title=title, body=body)
    return extraction.extract(page, "http://findly.example/page", SCHEMAS / f"{subject}.toml")


@pytest.mark.parametrize("name", PAGES)
def test_a_detail_page_gives_its_one_record(name):
    title, body, fields = PAGES[name]
    assert [one.fields for one in records(name.partition("/")[0], title, body)] == [fields]


@pytest.mark.parametrize("subject", sorted(path.stem for path in SCHEMAS.glob("*.toml")))
@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("About us", f"<h1>About us</h1>{PROSE}<p>Phone: (302) 555-0111<br>Address: 1 Elm St</p>"),
        ("Storm closes bridge", f"<h1>Storm closes bridge</h1><p>By Kim Park, May 3, 2010{PROSE}"),
        ("Steel kettle", "<h1>Steel kettle</h1><p>Price: $25.00</p><p>Brand: Boilwell</p>"),
    ],
)
def test_a_page_about_something_else_gives_none(subject, title, body):
    assert records(subject, title, body) == []


LISTS = {
    "job/cards": (
        "<h1>Jobs in Oregon</h1><p>Location: Oregon</p>{}",
        "<article><h3><a href=/j>{title}</a></h3><p>{company}</p><p>{location}</p></article>",
        [
            {"title": "Night Nurse", "company": "Mercy Health", "location": "Salem, OR"},
            {"title": "Welder", "company": "Ironside", "location": "Bend, OR"},
            {"title": "Payroll Clerk", "company": "Hollis", "location": "Salem, OR"},
        ],
    ),
    "job/table": (
        "<h1>Search results</h1><table><tr><th>Posted<th>Position<th>Employer{}</table>",
        "<tr><td>{date_posted}<td><a href=/j>{title}</a><td>{company}",
        [
            {"title": "Night Nurse", "company": "Mercy Health", "date_posted": "2010-11-29"},
            {"title": "Welder", "company": "Ironside", "date_posted": "2010-11-30"},
        ],
    ),
    "book/bylines": (
        "<h1>New books</h1><ol>{}</ol>",
        "<li><a href=/b><img src=c.png></a><a href=/b>{title}</a> by {author[0]}<br>£7.99",
        [
            {"title": "The Salt Road", "author": ["Ana Reyes"]},
            {"title": "Winter Bees", "author": ["Jo Marsh"]},
            {"title": "Tides", "author": ["Ngozi Okafor"]},
        ],
    ),
    "book/labels and no links": (
        "<h1>Reading list</h1>{}",
        "<p>Title: {title}<br>Author: {author[0]}<br>Publisher: {publisher}</p>",
        [
            {"title": "The Salt Road", "author": ["Ana Reyes"], "publisher": "Lantern"},
            {"title": "Winter Bees", "author": ["Jo Marsh"], "publisher": "Harbour"},
        ],
    ),
    "restaurant/between rules": (
        "<h1>Where to eat</h1>{}",
        "<b>{name}</b><br>{address[0]}<br>{phone}<br>{cuisine[0]}<hr>",
        [
            {"name": "Olive", "address": ["9 Vine Road"], "phone": "707-555-0123"}
            | {"cuisine": ["Greek"]},
            {"name": "Pho One", "address": ["4 Pine St"], "phone": "707-555-0155"}
            | {"cuisine": ["Vietnamese"]},
        ],
    ),
    "movie/headings": (
        "<h1>This week</h1>{}",
        "<h2>{title}</h2><p>Directed by {director[0]}</p><p>Genre: {genre[0]}</p>",
        [
            {"title": "Dust", "director": ["Sam Oak"], "genre": ["Western"]},
            {"title": "Cold Harbour", "director": ["Ida Lund"], "genre": ["Crime"]},
        ],
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_a_list_gives_each_of_its_entries(name):
    frame, entry, listed = LISTS[name]
    entries = (entry.format(**one).replace("href=/", f"href=/{n}") for n, one in enumerate(listed))
    found = records(name.partition("/")[0], "Findly", frame.format("".join(entries)))
    assert [one.fields for one in found] == listed
