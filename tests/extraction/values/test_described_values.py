"""Dates, e-mail addresses, telephone numbers, names and postal addresses in text."""

import pytest

from extraction.values.addresses import find_street
from extraction.values.context import Conventions
from extraction.values.dates import find_date
from extraction.values.emails import find_email
from extraction.values.names import find_name
from extraction.values.phones import find_phone
from extraction.values.websites import find_website


def value(found):
    return found and found.value


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("Posted on Monday, November 29th, 2010 at 9:15", "en", "2010-11-29"),
        ("Sept. 3, 1999", "en", "1999-09-03"),
        ("29 Nov 10", "en", "2010-11-29"),
        ("Nov. 29, '10", "en", "2010-11-29"),
        ("2010-Nov-29", "en", "2010-11-29"),
        ("29 Nov 10:15", "en", None),
        ("02-Dec-10", "en", "2010-12-02"),
        ("Thu Aug 15 13:09:02 PDT 1996", "en", "1996-08-15"),
        ("01/02/2024", "en", "2024-01-02"),
        ("01/02/2024", "en-GB", "2024-02-01"),
        ("25/12/98", "en-US", "1998-12-25"),
        ("3.4.2021", "de", "2021-04-03"),
        ("3. März 2021", "de", "2021-03-03"),
        ("1er août 2020", "fr", "2020-08-01"),
        ("5 de mayo de 2019", "es", "2019-05-05"),
        ("12 января 2018 г.", "ru", "2018-01-12"),
        ("２０２４年３月５日", "ja", "2024-03-05"),
        ("ngày 5 tháng 3 năm 2024", "vi", "2024-03-05"),
        ("2024-05-01T09:00:00Z", "en", "2024-05-01"),
        ("30 February 2021", "en", None),
        ("version 3.1.10", "en", None),
        ("June 2010", "en", None),
    ],
)
def test_dates(text, locale, expected):
    assert value(find_date(text, Conventions(*locale.split("-")))) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("June 2010", "2010-06"), ("c. 1998", "1998"), ("Dec 3", "--12-03"), ("soon", None)],
)
def test_a_labelled_date_is_as_exact_as_it_is_shown(text, expected):
    assert value(find_date(text, Conventions("en"), expected=True)) == expected


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Posted 30+ days ago", "en", "-P30D"),
        ("1 hour ago", None, "-PT1H"),
        ("Yesterday", "en", "-P1D"),
        ("vor 2 Wochen", "de", "-P2W"),
        ("5 месяцев назад", "ru", "-P5M"),
        ("3天前", "zh", "-P3D"),
        ("in 3 days", "en", None),
    ],
)
def test_an_age_is_a_duration_since_the_day_is_unknown(text, language, expected):
    assert value(find_date(text, Conventions(language), expected=True)) == expected
    assert find_date(text, Conventions(language)) is None


@pytest.mark.parametrize(
    "text",
    [
        "jo.lee★cs.uni.example",
        "Write to <Jo.Lee@cs.uni.example>.",
        "jo.lee at cs dot uni dot example",
        "jo [dot] lee [at] cs [dot] uni [dot] example",
        "jo.lee(at)cs.uni.example",
        "jo.lee AT cs.uni.example",
        "jo.lee-at-cs-dot-uni-dot-example",
        "jo.lee @ cs.uni.example",
        "jo.lee＠cs.uni.example",
        "jo.lee@NOSPAM.cs.uni.example",
        "jo.lee (arroba) cs (punto) uni (punto) example",
    ],
)
def test_email_addresses_in_disguise(text):
    assert value(find_email(text)) == "jo.lee@cs.uni.example"


@pytest.mark.parametrize(
    "text",
    [
        "Meet us at uni.example",
        "look at the dot com",
        "logo@2x.png",
        "firstname.lastname@uni.example",
    ],
)
def test_what_is_no_email_address(text):
    assert find_email(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call (617) 555-0142 today", "(617) 555-0142"),
        ("617.555.0142 ext. 12", "617.555.0142 ext. 12"),
        ("617–555–0142", "617–555–0142"),
        ("(617) 5550142", "(617) 5550142"),
        ("+49 (0)30 1234-5678", "+49 (0)30 1234-5678"),
        ("020 7946 0018 / 020 7946 0019", "020 7946 0018"),
        ("Boston, MA 02113 (617) 555-0142", "(617) 555-0142"),
        ("Boston, MA 02113 617-555-0142", "617-555-0142"),
        ("ISBN 978-0-306-40615-7", None),
        ("01.02.2024", None),
        ("1996-2010", None),
    ],
)
def test_telephone_numbers(text, expected):
    assert value(find_phone(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Prof. Dr. Anke von Thal", "Anke von Thal"),
        ("Home Page of J. R. O'Neil", "J. R. O'Neil"),
        ("Mary-Jo Lee's Home Page", "Mary-Jo Lee"),
        ("Sam R. (Sandy) Holt, Ph.D.", "Sam R. (Sandy) Holt"),
        ("Welcome to Sato Home Page", "Sato"),
        ("Okafor, Ngozi", "Okafor, Ngozi"),
        ("Иван Петров", "Иван Петров"),
        ("王小明的个人主页", "王小明"),
        ("김민수 교수", "김민수"),
        ("Dipl.-Inform. Udo Kunz", "Udo Kunz"),
        ("Jiahao Sun 孙家豪", "Jiahao Sun"),
        ("Prof.Dr. H.-P. Kranz", "H.-P. Kranz"),
        ("Home Page: Ann Lee", "Ann Lee"),
        ("Ann Lee Associate Professor", "Ann Lee"),
        ("Ann Lee at Northwind", "Ann Lee"),
        ("Hi, I'm Ann Lee 👋", "Ann Lee"),
        ("Parking at Night", None),
        ("Laura Benn LLB", "Laura Benn"),
        ("Research Interests", None),
        ("Soft Robotics", None),
        ("About Us", None),
        ("Austin, TX", None),
        ("研究方向", None),
    ],
)
def test_names(text, expected):
    assert value(find_name(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Find us at 221 W. 46th St., New York | Map", "221 W. 46th St., New York"),
        ("Hauptstraße 12, 10115 Berlin", "Hauptstraße 12, 10115 Berlin"),
        ("1 Broadway, Salem, OR 97301", "1 Broadway, Salem, OR 97301"),
        ("Via dei Mille 7, Roma", "Via dei Mille 7, Roma"),
        ("東京都渋谷区神南1-2-3", "東京都渋谷区神南1-2-3"),
        ("3 ways to cook rice", None),
    ],
)
def test_streets(text, expected):
    assert value(find_street(text)) == expected


def test_websites():
    assert value(find_website("See www.uni.example/about.")) == "http://www.uni.example/about"
    assert find_website("uni.example") is None
    assert value(find_website("uni.example", expected=True)) == "http://uni.example"
