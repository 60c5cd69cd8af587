"""Listings that go on by script alone."""

import random

import pytest

from demo.server import Reply
from tests.support.crawling import Walk
from tests.support.templated import NAMES, listing, shop

SIZE = 3
PAGES = [NAMES[start : start + SIZE] for start in range(0, len(NAMES), SIZE)]
NUMBERS = "<p>" + " ".join(f'<a href="#">{number}</a>' for number in (1, 2, 3)) + "</p>"
FORM = "<form>" + " ".join(f"<button name=pg value={n}>{n}</button>" for n in (1, 2, 3)) + "</form>"
MORE = "<button>Load more</button><script>wire()</script>"
COUNT = f'<input type=hidden id=totalItemCount value="{len(NAMES)}"><div id=pager></div>'


def walk(end, later):
    """`later` answers the listing's address with a query."""
    site = shop() | {"/shop/": listing(PAGES[0], below=end)}
    found = Walk(
        lambda request: later(request) if "?" in request.target else site.get(request.path)
    )
    found.guesses = [target for target in found.targets if "?" in target]
    return found


@pytest.mark.parametrize(
    ("end", "parameter", "asked"),
    [(NUMBERS, "page", 2), (FORM, "pg", 2), (MORE, "page", 3), (COUNT, "page", 3)],
    ids=["numbers", "form", "more", "count"],
)
def test_the_later_pages_are_guessed_and_belong_to_the_listing(end, parameter, asked):
    pages = {
        f"/shop/?{parameter}={n}": listing(names, below=end) for n, names in enumerate(PAGES, 1)
    }
    found = walk(end, lambda request: pages.get(request.target))
    assert sorted(one.fields["name"] for one in found.joined) == NAMES
    assert {one.fields["category"] for one in found.joined} == {"Kitchen"}
    assert found.guesses == [f"/shop/?{parameter}={n + 2}" for n in range(asked)]
    assert (found.doubts, dict(found.traps)) == ([], {})


@pytest.mark.parametrize(
    ("end", "doubt"),
    [(NUMBERS, "pager"), (MORE, "scripts"), (COUNT, "missed_products")],
    ids=["numbers", "more", "count"],
)
@pytest.mark.parametrize("answer", ["same", "shuffled", "empty", 404, 500])
def test_a_wrong_guess_is_no_loss_and_leaves_the_doubt(end, doubt, answer):
    shown = {"same": PAGES[0], "shuffled": PAGES[0][::-1], "empty": []}.get(answer)
    found = walk(
        end, lambda _: Reply(status=answer) if shown is None else listing(shown, below=end)
    )
    assert len(found.joined) == SIZE
    assert found.guesses == ["/shop/?page=2"]
    assert {one.state for one in found.pages.values()} <= {"read", "left"}
    assert ([one.kind for one in found.doubts], dict(found.traps)) == ([doubt], {})


def test_guesses_end_when_a_shuffling_server_has_nothing_new():
    chance = random.Random(0)
    found = walk(MORE, lambda _: listing(chance.sample(NAMES, SIZE), below=MORE))
    assert 1 < len(found.guesses) <= len(NAMES)


def test_the_last_page_of_a_pager_with_addresses_leads_to_no_guess():
    pager = '<p><a href="/shop/">1</a> <a href="/shop/?page=2">2</a></p>' + COUNT
    site = shop() | {
        "/shop/": listing(NAMES[:5], below=pager),
        "/shop/?page=2": listing(NAMES[5:], below=pager),
    }
    assert [target for target in Walk(site).targets if "?" in target] == ["/shop/?page=2"]
