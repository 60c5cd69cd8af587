"""The outcome that is stored and sent."""

import json

import pytest

from crawler.harvest import webhook
from crawler.harvest.policy import Policy
from crawler.harvest.publishing import fail
from tests.support.commands import crawl
from tests.support.harvesting import DEAD, HOST, LOST, Walk, begin, by_name, goods, night


@pytest.mark.parametrize(
    ("broken", "status"),
    [
        ({"/p/item-1": LOST}, 0),
        ({"/p/item-1": LOST, "/p/item-2": LOST}, 3),
        ({"/all/?page=3": LOST}, 3),
        ({f"/p/item-{number}": DEAD for number in range(9)}, 0),
    ],
)
def test_losses_give_status_3_past_the_tolerance_or_with_a_listing(store, broken, status):
    harvest = store.harvests.get(night(store, {"all": goods(120)}, broken=broken).id)
    lost = [HOST + path for path, state in broken.items() if state == LOST]
    assert harvest.status == status
    assert [(loss.url, loss.cause) for loss in harvest.lost] == [(url, "HTTP 500") for url in lost]
    assert harvest.counts["lost"] == len(lost)


def test_a_failed_harvest_leaves_the_records_and_stores_no_password(store):
    night(store, {"all": goods(3)})
    before = by_name(store)
    failed = fail(store, begin(store, Walk({})), "http://me:secret@a.example/ is away.", Policy())
    stored = store.harvests.get(failed.id)
    assert (stored.status, stored.reasons) == (1, ["http://me:***@a.example/ is away."])
    assert by_name(store) == before


def test_the_webhook_is_sent_the_outcome_and_tried_again(store, hook):
    hook.statuses = [503, 200]
    url = hook.url.replace("//", "//me:secret@")
    harvest = night(store, {"all": goods(2), "x": LOST}, policy=Policy(webhook_url=url))
    [_, (headers, body)] = hook.posts
    sent = json.loads(body)
    assert headers["Authorization"] == "Basic bWU6c2VjcmV0"
    assert (sent["_id"], sent["outcome"], sent["status"]) == (harvest.id, "partial", 3)
    assert (sent["counts"]["new"], sent["lost"][0]["url"]) == (2, f"{HOST}/x/")


def test_the_webhook_hears_of_a_store_that_cannot_be_had(hook, tmp_path):
    settings = {"WEBHOOK_URL": hook.url, "SQLITE_PATH": tmp_path}
    assert crawl(hook.url, tmp_path, settings=settings).status == 1
    [(_, body)] = hook.posts
    sent = json.loads(body)
    assert (sent["_id"], sent["outcome"], sent["status"]) == (None, "failed", 1)
    assert sent["reasons"] == [f"The store {tmp_path} is a folder, not a file."]


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (404, 1), (302, 1)])
def test_a_broken_webhook_is_only_a_warning(hook, caplog, status, tries):
    hook.statuses = [status] * 3
    webhook.notify(hook.url, {})
    assert len(hook.posts) == tries
    assert f"it answered {status}" in caplog.text
    assert "token" not in caplog.text
