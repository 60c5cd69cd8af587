"""How long to leave a server alone that is overloaded or away."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from scrapy.http import Headers

from crawler.middlewares.answers import header

OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
# The gap between requests after a 429, as shares of the first pause, and what each good answer
# leaves of it.
FIRST_GAP, WIDEST_GAP, GAP_KEPT = 0.1, 5.0, 0.97
# Fewer failed retries than this may be the fault of their own pages.
TELLING_REFUSALS = 10
# So many timeouts in a row are no longer a run of slow pages.
TELLING_TIMEOUTS = 50


@dataclass(slots=True)
class BackOff:
    """One server's recent answers. Times are seconds on any one clock."""

    first_pause: float
    longest_pause: float
    patience: float
    gap: float = 0.0
    given_up: bool = False
    has_served: bool = False
    _pause: float = 0.0
    _paused_at: float | None = None
    _refusals: int = 0
    _timeouts: int = 0
    _refusing_since: float = 0.0

    def served(self, sent: float) -> None:
        """Note a good answer. One that was asked for before the last pause proves nothing."""
        self.has_served, self._timeouts = True, 0
        if self._is_news(sent):
            self._pause = self._refusals = 0
            self.gap *= GAP_KEPT

    def timed_out(self) -> None:
        self._timeouts += 1
        self.given_up |= self._timeouts >= TELLING_TIMEOUTS

    def refused(self, status: int, *, sent: float, now: float, first_try: bool) -> float:
        """Note a 429 or 503, and give the seconds for which all requests should pause."""
        if not self._is_news(sent):
            return 0
        if not self._refusals:
            self._refusing_since = now
        self._refusals += 1
        if now - self._refusing_since >= self.patience:
            self.given_up |= first_try or self._refusals >= TELLING_REFUSALS
        if not first_try:
            # A page that is always refused must not slow the others ever more.
            return self.first_pause if status == HTTPStatus.TOO_MANY_REQUESTS else 0
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            gap = max(2 * self.gap, FIRST_GAP * self.first_pause)
            self.gap = min(gap, WIDEST_GAP * self.first_pause)
        self._paused_at = now
        self._pause = min(2 * self._pause or self.first_pause, self.longest_pause)
        return self._pause

    def pause_before_retry(self, retries: int) -> float:
        """How long a refused page waits, when it has been retried so many times."""
        return min(self.first_pause * 2.0**retries, self.longest_pause)

    def _is_news(self, sent: float) -> bool:
        return self._paused_at is None or sent >= self._paused_at


def retry_after(headers: Headers) -> float:
    """The seconds that `Retry-After` asks for, or 0. A date is read on the server's own clock."""
    asked = header(headers, "Retry-After").strip()
    if asked.replace(".", "", 1).isdecimal():
        return float(asked)
    if until := _date(asked):
        now = _date(header(headers, "Date")) or datetime.now(UTC)
        return max(0.0, (until - now).total_seconds())
    return 0.0


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
