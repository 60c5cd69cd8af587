import re

import pytest

from crawler.errors import UsageError
from crawler.harvest.policy import Expectations
from crawler.schedule.sites import read_plan

START = "[sites.shop]\nstart = 'https://shop.example/'\n"
SITE = START + "every = '1d'\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    for name in ("MONGO_URI", "REDIS_URL"):
        monkeypatch.delenv(name, raising=False)

    def read(text, **options):
        (tmp_path / "sites.toml").write_text(text, "utf-8")
        return read_plan(tmp_path / "sites.toml", **options)

    return read


def test_a_whole_file(read, tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_KEY", "s3cret")
    text = f"""\ufeffstore = 'data/shops.db'\r
        settings = {{ DOWNLOAD_DELAY = 2, ROBOTSTXT_OBEY = true }}
        {SITE}
        schema = ['product', 'person']
        arguments = {{ max_pages = 10, deny = ['/blog/', '$${{x}}'] }}
        [sites.shop.settings]
        DOWNLOAD_DELAY = 0.5
        DEFAULT_REQUEST_HEADERS = {{ X-Key = '${{SHOP_KEY}}' }}
    """
    [site] = read(text).sites
    assert site.store == str(tmp_path / "data/shops.db")
    assert (site.job.schemas, site.job.deny) == (("product", "person"), ("/blog/", "${x}"))
    assert site.settings["DOWNLOAD_DELAY"] == "0.5"
    assert site.settings["DEFAULT_REQUEST_HEADERS"] == '{"X-Key": "s3cret"}'
    assert "s3cret" not in repr(site)
    assert read(text, store="other.db").sites[0].store == "other.db"


def test_each_pattern_of_a_list_stays_one(read):
    [site] = read(SITE + "arguments.deny = ['[?&]size=1,5', 'a{1,2} b']").sites
    size, spaced = map(re.compile, site.job.deny)
    assert [bool(size.search(f"/?size={one}")) for one in ("1,5", "1")] == [True, False]
    assert spaced.fullmatch("aa b")


def test_expectations_reach_the_harvest(read):
    [site] = read(SITE + "expect = {currency = 'EUR', records = 9, terms = ['sku', 'price']}").sites
    assert site.policy.expected == Expectations(currency="EUR", records=9, terms=("sku", "price"))
    assert site.settings["EXPECT_TERMS"] == "sku,price"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "sites: there are none"),
        ("[sites", "is not valid TOML"),
        (START + "every\xa0= '1d'", "the line has a non-breaking or invisible space (U+00A0)"),
        (START + "every = “1d”", "the line has curly quotes"),
        (SITE + "expect.currency = 'euro'", "sites.shop.expect: The expected currency 'EURO'"),
        (SITE + "expect.terms = ['prize']", "did you mean 'price'?"),
        (SITE + "expect.count = 5", "sites.shop.expect.count: there is no such key"),
        ("[[sites]]", "sites: it must be a table"),
        ("[site.shop]", "site: there is no such key (did you mean 'sites')"),
        ("[sites.shop]\nevery = '1d'", "sites.shop.start: it is missing"),
        ("[sites.shop]\nstart = 'ftp://shop.example'", "sites.shop.start: start must be an http"),
        (START, "sites.shop: give either `every`"),
        (SITE + "cron = '@daily'", "sites.shop: give either `every`"),
        (START + "evry = '1d'", "sites.shop.evry: there is no such key (did you mean 'every')"),
        (START + "every = 24", "sites.shop.every: it must be text"),
        (START + "every = 'often'", "sites.shop.every: 'often' is not an interval"),
        (START + "cron = '* *'", "sites.shop.cron: '* *' is not a cron expression"),
        (SITE + "schema = 'produkt'", "sites.shop.schema: "),
        (SITE + "arguments.max_pages = -1", "sites.shop.arguments.max_pages: max_pages must be"),
        (SITE + "arguments.rendr = 'auto'", "arguments.rendr: there is no such key"),
        (SITE + "settings.DOWNLOAD_DELAY = 'slow'", "sites.shop.settings.DOWNLOAD_DELAY: "),
        (SITE + "settings.download_delay = 1", "written in capitals"),
        (SITE + "settings.MONGO_URI = '${NO_SUCH_NAME}'", "variable NO_SUCH_NAME is not set"),
        (SITE + SITE.replace("sites.shop", "sites.twin"), "sites.twin: it is the same harvest"),
        ("timezone = 'Mars'\n" + SITE, "timezone: 'Mars' is not a zone"),
        ("parallel = 0\n" + SITE, "parallel: it must be 1 or more"),
        ("store = 'mysql://db'\n" + SITE, "store: The store 'mysql://db' is neither"),
        (SITE + "settings.KEEP_PAGES = 'all'", "sites.shop.settings.KEEP_PAGES: "),
    ],
)
def test_a_bad_file_is_refused_with_its_key_and_cause(read, text, message):
    with pytest.raises(UsageError, match=r"sites\.toml") as caught:
        read(text)
    assert message in str(caught.value)
