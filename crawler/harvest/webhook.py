"""Posts a harvest's outcome to the user's webhook. A failure here never fails the harvest."""

import json
import logging
import threading
import time
from base64 import b64encode
from concurrent.futures import Future, wait
from dataclasses import replace
from http import HTTPStatus
from http.client import HTTPException
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlsplit

from crawler.harvest.outcome import describe
from crawler.harvest.policy import Policy
from crawler.redaction import redact
from crawler.store.models import Harvest, Job, Json, now
from extraction.version import VERSION

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
PAUSES_SECONDS = (0, 0.5, 2)


class NoRedirects(request.HTTPRedirectHandler):
    """A redirect would drop the body, and carry the credentials to another host."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def announce(harvest: Harvest, policy: Policy) -> None:
    if policy.webhook_url:
        notify(policy.webhook_url, describe(harvest) | {"_id": harvest.id or None})


def announce_breakdown(job: Job, begun: Harvest | None, cause: str, policy: Policy) -> None:
    """Tell of a failure that the store cannot record, since it may be the store's own."""
    harvest, reasons = begun or Harvest(id="", job=job, started=now()), [redact(cause)]
    failed = replace(harvest, state="failed", outcome="failed", finished=now(), reasons=reasons)
    announce(failed, policy)


def notify(url: str, outcome: Json) -> None:
    # Only the cause is logged: the secret of many a webhook is its path.
    for pause in PAUSES_SECONDS:
        time.sleep(pause)
        try:
            _send(_post(url, outcome))
            return
        except HTTPError as error:
            cause = f"it answered {error.code}"
            if error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                break
        except OSError as error:
            cause = str(getattr(error, "reason", error))
        except (HTTPException, ValueError):
            cause = "its URL or its answer is malformed"
            break
    logger.warning("The webhook was not told of this harvest: %s.", cause)


def _send(post: request.Request) -> None:
    """A socket's timeout begins anew with each byte, so the whole is timed from another thread."""
    sent: Future[None] = Future()

    def send() -> None:
        try:
            request.build_opener(NoRedirects).open(post, None, TIMEOUT_SECONDS).close()
            sent.set_result(None)
        except Exception as error:
            sent.set_exception(error)

    threading.Thread(target=send, name="webhook", daemon=True).start()
    if not wait([sent], TIMEOUT_SECONDS).done:
        raise TimeoutError(f"it did not answer in {TIMEOUT_SECONDS} seconds")
    sent.result()


def _post(url: str, outcome: Json) -> request.Request:
    parts = urlsplit(url)
    credentials, _, host = parts.netloc.rpartition("@")
    headers = {"Content-Type": "application/json", "User-Agent": f"logicaldoc/{VERSION}"}
    if credentials:
        headers["Authorization"] = f"Basic {b64encode(unquote(credentials).encode()).decode()}"
    return request.Request(
        parts._replace(netloc=host).geturl(), json.dumps(outcome).encode(), headers
    )
