import pytest
from scrapy.settings import Settings

from crawler.configuration import check_settings, own_settings, slips
from crawler.errors import UsageError
from crawler.extensions.feeds import check_feeds
from crawler.limits import limits_of
from crawler.spiders.arguments import read_arguments
from crawler.store import open_store
from extraction.limits import Limits
from tests.support.commands import ROOT


def read(**given):
    return read_arguments({"start": "shop.example", **given}, Limits())


@pytest.mark.parametrize(
    ("given", "start"),
    [
        ("shop.example", "https://shop.example/"),
        (" Shop.Example:8443/Kitchen#top ", "https://shop.example:8443/Kitchen"),
        ("//shop.example/a b", "https://shop.example/a%20b"),
        ("http://jo:secret@shop.example", "http://shop.example/"),
        ("bücher.example/?q=1", "https://xn--bcher-kva.example/?q=1"),
        ("http://[::1]:8000", "http://[::1]:8000/"),
    ],
)
def test_the_start_is_completed(given, start):
    assert read(start=given).job.start == start


@pytest.mark.parametrize(
    "start",
    ["http://", "not a url", "ftp://a.example", "file:///a", "a.example:99999", "http://[", "/a"],
)
def test_a_malformed_start_is_refused(start):
    with pytest.raises(UsageError, match="http or https address"):
        read(start=start)


def test_a_malformed_start_is_quoted_without_its_password():
    with pytest.raises(UsageError) as refusal:
        read(start="jo:hunter2@shop.example")
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"max_pages": "0"}, "max_pages"),
        ({"max_pages": "ten"}, "max_pages"),
        ({"scope": "all"}, "document, site"),
        ({"render": "yes"}, "never, auto, always"),
        ({"deny": "(unclosed"}, "unclosed"),
        ({"currency": "Euro"}, "ISO 4217"),
        ({"max_page": "5"}, "did you mean 'max_pages'"),
    ],
)
def test_a_wrong_argument_is_named(given, named):
    with pytest.raises(UsageError, match=named):
        read(**given)


def test_the_arguments_of_scrapyd_and_of_feeds_are_let_through():
    assert read(_job="1", batch="night").job == read().job


def test_patterns_are_parted_by_commas_and_spaces_outside_brackets():
    assert read(deny=r"/a/, /p\d{1,3} [,;]x").job.deny == ("/a/", r"/p\d{1,3}", "[,;]x")


def test_the_manual_lists_each_of_our_settings():
    manual = (ROOT / "docs" / "settings.md").read_text("utf-8")
    assert [name for name in own_settings() if f"`{name}`" not in manual] == []


def test_the_environment_sets_our_settings(monkeypatch):
    monkeypatch.setenv("LIMIT_NESTING", "7")
    assert limits_of(Settings(own_settings())) == Limits(nesting=7)


@pytest.mark.parametrize(
    "wrong",
    [
        {"LIMIT_ELEMENTS": "-1"},
        {"OFFSITE_STYLESHEETS": "maybe"},
        {"DOWNLOAD_DELAY": "nan"},
        {"LOG_LEVEL": "LOUD"},
        {"KEEP_PAGES": "many"},
        {"LOST_TOLERANCE": "5"},
        {"RESUME_HOURS": "1e30"},
        {"WEBHOOK_URL": "file:/x"},
        {"MONGO_URI": "localhost"},
        {"ALLOWED_NETWORKS": "10.0.0.0/8,office"},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    right = own_settings() | {"DOWNLOAD_DELAY": "0.5", "DEPTH_PRIORITY": "-1"}
    check_settings(Settings(right))
    with pytest.raises(UsageError, match=next(iter(wrong))):
        check_settings(Settings(right | wrong))


def test_a_name_that_is_nearly_ours_is_pointed_out():
    settings = Settings({"KEEP_PAGE": "3", "MY_PIPELINE_TABLE": "prices"})
    settings.setmodule("crawler.settings")
    assert list(slips(settings)) == [
        "logicaldoc has no setting KEEP_PAGE; did you mean KEEP_PAGES?"
    ]


def test_a_feed_that_cannot_be_a_file_is_refused(tmp_path):
    (tmp_path / "file").touch()
    check_feeds(
        {tmp_path / "file": {}, tmp_path / "new" / "a.jsonl": {}, "stdout:": {}}, "store.db"
    )
    for feed in (tmp_path, tmp_path / "file" / "records.jsonl"):
        with pytest.raises(UsageError, match="cannot be written"):
            check_feeds({feed: {}}, "store.db")


def test_a_feed_never_takes_the_place_of_a_store(tmp_path):
    open_store(tmp_path / "other.db").close()
    for name, cause in (("store.db", "the store itself"), ("other.db", "is a database")):
        with pytest.raises(UsageError, match=cause):
            check_feeds({tmp_path / name: {}}, str(tmp_path / "store.db"))
