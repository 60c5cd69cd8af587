import pytest

from crawler.settings import USER_AGENT
from tests.support.probe import probe
from tests.support.server import Reply, redirect, serve

FORBIDDEN = "left: robots.txt forbids it"


def site(robots):
    return serve(lambda request: robots if request.path == "/robots.txt" else "<p>page")


def test_our_own_group_applies_and_the_longest_rule_wins():
    rules = (
        "\ufeffUser-agent: *\r\nDisallow: /\r\n\r\n"
        "User-agent: LogicalDoc\r\nDisallow: /private\r\nAllow: /private/open\r\nDisallow: /*.php$"
    )
    with site(rules) as server:
        paths = ["/", "/private/a", "/private/open", "/a.php", "/a.php?b"]
        assert probe(list(map(server.url_of, paths))) == [200, FORBIDDEN, 200, FORBIDDEN, 200]
        assert sorted(server.targets) == ["/", "/a.php?b", "/private/open", "/robots.txt"]


def test_groups_for_other_words_of_our_user_agent_are_not_ours():
    others = "".join(f"User-agent: {one}\nAllow: /\n\n" for one in ("Scrapy", "crawler", "Robot"))
    with site(others + "User-agent: *\nDisallow: /") as server:
        assert probe(server.url, USER_AGENT=USER_AGENT) == [FORBIDDEN]


@pytest.mark.parametrize(
    ("robots", "cause"),
    [
        (Reply(status=500), "robots.txt answered 500"),
        (Reply(status=429), "robots.txt answered 429"),
        (Reply(hang_up=True), "the connection broke (asking for robots.txt)"),
    ],
)
def test_nothing_is_fetched_while_the_file_is_unreachable(robots, cause):
    with site(robots) as server:
        for answer in probe(server.url, server.url_of("/a")):
            assert answer.startswith(f"lost: {cause}")
        assert set(server.targets) == {"/robots.txt"}


def test_a_file_that_is_refused_or_redirects_for_ever_forbids_nothing():
    refusal = Reply("User-agent: *\nDisallow: /", status=403)
    with site(refusal) as refusing, site(redirect("/robots.txt")) as looping:
        assert probe(refusing.url, looping.url) == [200, 200]


def test_redirected_rules_apply_and_a_vast_file_is_read_from_its_start():
    vast = "User-agent: *\n" + "# filler\n" * 55_000 + "Disallow: /a\n" + "# filler\n" * 200_000
    with site(vast) as other, site(redirect(other.url_of("/robots.txt"))) as server:
        assert probe(server.url, server.url_of("/a")) == [200, FORBIDDEN]


def test_a_redirect_does_not_lead_past_the_rules():
    with serve({"/robots.txt": "User-agent: *\nDisallow: /a", "/": redirect("/a")}) as server:
        assert probe(server.url) == [FORBIDDEN]


def test_the_rules_can_be_switched_off():
    with site("User-agent: *\nDisallow: /") as server:
        assert probe(server.url, ROBOTSTXT_OBEY=False) == [200]
        assert server.targets == ["/"]
