"""The built-in `person` schema on profiles, directories, and pages that are neither."""

import pytest

import extraction

URL = "http://uni.example/staff/"
SITE = """<title>{title}</title>
<header><a href="/"><b>Northwind Polytechnic</b></a> Tel: 01632 960000</header>
<nav><a href="/staff/">Staff</a> <a href="/about">About us</a></nav><div>{body}</div>
<footer>Enquiries: <a href="mailto:hello@uni.example">hello@uni.example</a>,
01632 960001</footer>"""
ADA = {"name": "Ada Quill", "department": "Geology", "email": "aq@uni.example"}
BEN = {"name": "Ben van Dijk", "department": "Music", "email": "bd@uni.example"}
CHO = {"name": "Cho Min", "department": "Physics"}


def people(body, title="Staff"):
    return extraction.extract(SITE.format(title=title, body=body), URL, "person")


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Ada Quill</h1><p><b>Department:</b> Geology<p><b>E-mail:</b> aq@uni.example",
        "<h1>Dr. Ada Quill, FRS</h1><dl><dt>Department<dd>Geology"
        "<dt>Email<dd>aq AT uni.example</dl>",
        "<h2>Ada Quill</h2><p>Dept: Geology Room: 12 Email: aq [at] uni [dot] example</p>",
        "<h1>Staff profile</h1><table><tr><th>Name<td>Ada Quill<tr><th>Unit<td>Geology"
        "<tr><th>Email<td><a href='mailto:aq@uni.example?subject=Hi'>Write to me</a></table>",
        "<h1>Ada Quill's Home Page</h1><p>Geology</p>"
        "<p>Write to aq at uni dot example if you like.",
        "<h1>Ada Quill</h1><p>Affiliation: Geology, Northwind University<p>aq@uni.example",
        "<h1>Ada Quill</h1><p>Abteilung: Geology<br>E-Mail: aq(at)uni.example",
        "<h1>Ada Quill</h1><p>Department: Geology</p><a href='/cdn-cgi/l/email-protection'>"
        "<span data-cfemail='10716150657e793e7568717d607c75'>[email protected]</span></a>",
    ],
)
def test_a_profile_gives_one_person_and_nothing_of_the_site_around_it(body):
    assert [one.fields for one in people(body)] == [ADA]


def test_a_department_is_found_inside_a_sentence():
    [ada] = people(
        "<h1>Ada Quill</h1><p>I am a lecturer in the Department of Earth and Ocean Sciences at the"
        " university. Ring me on +44 1632 960123, or fax +44 1632 960124.</p>"
    )
    assert ada.fields["department"] == "Department of Earth and Ocean Sciences"
    assert ada.fields["phone"] == "+44 1632 960123"


@pytest.mark.parametrize(
    "name",
    [
        "DEPARTMENT OF MUSIC",
        "Department of the History of Art",
        "School of Optics, Marine Biology and Law",
        "Computer and Information Sciences",
    ],
)
def test_a_departments_name_is_read_whole(name):
    [ada] = people(f"<h1>Ada Quill</h1><p>{name}<br>Northwind<br>aq@uni.example")
    assert ada.fields["department"] == name


@pytest.mark.parametrize(
    "rest", ["of North Wind University", "Alder University", "University of Ayr"]
)
def test_a_departments_name_ends_before_its_university(rest):
    [ada] = people(f"<h1>Ada Quill</h1><p>Department of Marine Biology {rest}<br>aq@uni.example")
    assert ada.fields["department"] == "Department of Marine Biology"


def test_a_fax_number_is_no_telephone_number():
    [ada] = people(
        "<h1>Ada Quill</h1><p>aq@uni.example<br>(555) 010-2000 (fax)<br>Fax 555-010-2001"
    )
    assert "phone" not in ada.fields


def test_a_personal_site_has_its_name_and_address_beside_the_text():
    page = """<title>About me - Ada Quill</title><aside><h3>Ada Quill</h3>
    <nav><a href="mailto:aq@uni.example"><img src=mail.png></a> <a href=/cv>CV</a></nav></aside>
    <main><h1>About me</h1><p>I teach in the Department of Geology.</p></main>"""
    [ada] = extraction.extract(page, "http://ada.example/about", "person")
    assert ada.fields == {**ADA, "department": "Department of Geology"}


def test_a_chinese_profile():
    [record] = people("<h1>王小明 副教授</h1><p>所在院系：物理系</p><p>邮箱：wxm#uni.example</p>")
    assert record.fields == {"name": "王小明", "department": "物理系", "email": "wxm@uni.example"}


def card(person, template):
    email = f"<p>Email: {person['email']}</p>" if "email" in person else ""
    return template.format(slug=person["name"][:3].lower(), line=email, **{"email": "", **person})


@pytest.mark.parametrize(
    ("before", "template", "after"),
    [
        (
            "",
            "<div><h3><a href={slug}>{name}</a></h3><p>Department: {department}</p>{line}</div>",
            "",
        ),
        ("", "<h3><a href={slug}>{name}</a></h3><p>Department: {department}</p>{line}", ""),
        ("<ul>", "<li><a href={slug}>{name}</a> – {department} – {email}</li>", "</ul>"),
        ("<ul>", "<li><a href={slug}>{name}</a>, Department: {department} {email}</li>", "</ul>"),
        ("", "<b><a href={slug}>{name}</a></b><br>Dept: {department}<br>{email}<hr>", ""),
        (
            "<table><tr><th>Name<th>Department<th>E-mail",
            "<tr><td><a href={slug}>{name}</a><td>{department}<td>{email}",
            "</table>",
        ),
    ],
)
@pytest.mark.parametrize("listed", [[ADA, CHO, BEN], [ADA, BEN]])
def test_a_directory_gives_each_person_with_their_own_page(before, template, after, listed):
    entries = "".join(card(person, template) for person in listed)
    records = people(f"<h1>Staff</h1>{before}{entries}{after}")
    assert [one.fields for one in records] == listed
    assert [one.url for one in records] == [URL + one["name"][:3].lower() for one in listed]


def test_the_last_page_of_a_directory_may_hold_one_person():
    [record] = people(
        "<h1>Staff</h1><table><tr><th>Name<th>Department<th>Room"
        "<tr><td><a href=cho>Cho Min</a><td>Physics<td>12</table>"
    )
    assert (record.fields, record.url) == (CHO, URL + "cho")


def test_a_professor_is_not_confused_with_her_students():
    students = "".join(
        f"<li><a href={one['email'][:2]}>{one['name']}</a> {one['email']}"
        for one in (BEN, {"name": "Dev Rao", "email": "dr@uni.example"})
    )
    records = people(
        f"<h1>Ada Quill</h1><p>Department: Geology<h2>Students</h2><ul>{students}</ul>"
        "<h2>Contact</h2><p>Email: aq@uni.example",
        title="Ada Quill",
    )
    assert [one.fields for one in records] == [ADA]


@pytest.mark.parametrize(
    "heading", ["About us", "Contact", "Open day", "Campus Map", "Human Resources"]
)
def test_other_pages_give_nobody_even_with_an_address_and_a_site_named_like_a_person(heading):
    body = (
        f"<p><b>Marlow Finch</b></p><h1>{heading}</h1><p>Our professors and students welcome you."
        "<p>Email: visits@uni.example<p>Phone: 01632 960555"
    )
    assert people(body, title=f"{heading} | Marlow Finch") == []


@pytest.mark.parametrize(
    "rest",
    [
        "<p>Geology<h3>Secretary</h3><p>Pat Ames<br>E-mail: pa@uni.example"
        "<h3>Contact</h3><p>E-mail: aq@uni.example",
        "<p>Geology<p>Advisor: Prof. Lowe (lowe@uni.example)<p>aq@uni.example",
        "<p>aq@uni.example<p>Professor of Geology<h3>Education</h3><p>Department of Physics, Rice",
        "<p>I received my degree from the Department of Physics. I am a Lecturer in Geology now."
        "<p>aq arroba uni ponto example",
    ],
)
def test_other_people_and_former_departments_are_not_hers(rest):
    assert [one.fields for one in people(f"<h1>Ada Quill</h1>{rest}")] == [ADA]


def test_of_several_addresses_hers_is_the_one_with_her_name():
    [ada] = people("<h1>Ada Quill</h1><p>lab@uni.example<p>a.quill@uni.example<p>Geology")
    assert ada.fields["email"] == "a.quill@uni.example"


def test_a_department_is_preferred_to_its_school_and_may_stand_in_the_title_alone():
    body = "<h1>Ada Quill</h1><p>aq@uni.example"
    [ada] = people(f"{body}<p>I teach at the School of Science, Department of Music.")
    assert ada.fields["department"] == "Department of Music"
    [ada] = people(body, title="Ada Quill | Department of Music")
    assert ada.fields["department"] == "Department of Music"


@pytest.mark.parametrize(
    "page",
    [
        "<title>Home</title><h1>Hello!</h1><p>Hi, my name is Ada Quill and I teach.<p>{email}",
        "<title>Quill's Home Page</title><p>Ada Quill<p>Lecturer<p>{email}",
        "<title>Ada Quill</title><h1>Welcome!</h1><p>Lecturer<p>{email}",
        "<title>About | Ada Quill</title><h1>About</h1><p>I am a lecturer.<p>{email}",
        "<title>Ada Quill</title><p>Lecturer<p>{email}<h1>News</h1><p>None<h1>Talks</h1><p>None",
        "<title>Ada B. Quill</title><h2>Soft Robotics</h2><h3>Ada Quill</h3><p>{email}",
        "<title>Ada Quill</title><h1>Ada Quill</h1><p>Lecturer<p>Room 12<p>Mondays"
        "<footer><p>E-mail: {email}<p>© Ada Quill</footer>",
    ],
)
def test_a_personal_site_is_its_owners_whatever_its_headings(page):
    [ada] = extraction.extract(page.format(email=ADA["email"]), "http://ada.example/me", "person")
    assert ada.fields == {"name": "Ada Quill", "email": "aq@uni.example"}
