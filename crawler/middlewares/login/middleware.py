"""Signs in before the first page, and lets through only the pages that were seen signed in."""

import asyncio
import logging
from time import monotonic

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.middlewares.answers import is_outage
from crawler.middlewares.component import PAGE_PURPOSES, Component
from crawler.middlewares.cookies import CookiesMiddleware
from crawler.middlewares.errors import PageRefused
from crawler.middlewares.login.model import Credentials, LoginError, Session, Witness
from crawler.middlewares.login.signing import Signing
from crawler.middlewares.login.signs import Sign, guest_signs
from crawler.middlewares.secrets import SecretsMiddleware

logger = logging.getLogger(__name__)

# How often one page is asked for again, each time in a new session.
MOST_SESSIONS = 5
KEEPS_ENDING = "the session keeps ending before it is read"


class LoginMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        credentials: Credentials | None = getattr(crawler.spider, "credentials", None)
        if credentials is None:
            raise NotConfigured
        self._credentials = credentials
        self._session: Session | None = None
        self._lock, self._one_by_one = asyncio.Lock(), asyncio.Lock()
        # When the witness was last asked, of the times that it said yes.
        self._confirmed = 0.0

    async def process_request(self, request: Request) -> None:
        if self._is_watched(request):
            request.meta["session"] = (await self.session()).id
            # What a guest was shown may be "not modified", and must not be cached as ours.
            request.meta["dont_cache"] = True
            for name in ("If-None-Match", "If-Modified-Since"):
                request.headers.pop(name, None)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not self._is_watched(request) or is_outage(response.status):
            return response
        tries = request.meta.get("sessions", 0)
        signs = guest_signs(response, self._credentials.url)
        if await self.was_signed_in(request.meta["session"], signs, tries):
            return response
        again = request.replace(meta={**request.meta, "sessions": tries + 1}, dont_filter=True)
        if tries != 1:
            return again
        # Sessions are so short that they end before many pages at once are confirmed.
        async with self._one_by_one:
            return await self.crawler.engine.download_async(again)

    async def session(self) -> Session:
        """The session in force. Raises `LoginError` ever after the site has refused one."""
        async with self._lock:
            return self._in_force() if self._session else await self._renew()

    async def was_signed_in(self, sent_in: str, signs: frozenset[Sign], tries: int) -> bool:
        """Whether an answer with these signs came within its session. If not, that is renewed."""
        arrived, witness = monotonic(), self._in_force().witness
        if witness is None:
            # A page that asks again in a new session is for other customers.
            if tries or signs <= {Sign.NO_WAY_OUT}:
                return True
        elif Sign.NO_WAY_OUT in witness.signs and Sign.NO_WAY_OUT not in signs:
            return True
        async with self._lock:
            if self._in_force().id == sent_in:
                if witness and await self._lasted_until(arrived, witness):
                    return True
                await self._renew()
        if tries >= MOST_SESSIONS:
            raise PageRefused(KEEPS_ENDING)
        return False

    def _is_watched(self, request: Request) -> bool:
        is_page = request.meta.get("purpose") in PAGE_PURPOSES
        return is_page and "signing_in" not in request.meta

    def _in_force(self) -> Session:
        assert self._session is not None
        if self._session.error:
            raise LoginError(self._session.error)
        return self._session

    async def _lasted_until(self, moment: float, witness: Witness) -> bool:
        """One request to the witness answers for all the pages that came before it."""
        if self._confirmed < moment:
            asked = monotonic()
            self.crawler.stats.inc_value("login/checks")
            if not await self._signing().confirms(witness):
                return False
            self._confirmed = asked
        return True

    async def _renew(self) -> Session:
        ended = self._session
        cookies = self._cookies()
        cookies.begin_session()

        async def sign_in() -> Session:
            logger.info("Signing in%s at %s", " again" if ended else "", self._credentials.url)
            try:
                return await self._signing().sign_in(ended.witness if ended else None)
            except LoginError as error:
                return Session(error=str(error))

        redis_url = self.crawler.settings["REDIS_URL"]
        if namespace := getattr(self.crawler.spider, "redis_namespace", None):
            # The Redis client comes with an extra.
            from crawler.middlewares.login.sharing import shared_session

            self._session = await shared_session(
                redis_url, namespace, ended.id if ended else None, sign_in
            )
        else:
            self._session = await sign_in()
        cookies.keep(self._session.cookies)
        if secrets := self.crawler.get_downloader_middleware(SecretsMiddleware):
            secrets.hide_session(self._session.secrets, self._credentials.password)
        return self._in_force()

    def _cookies(self) -> CookiesMiddleware:
        cookies = self.crawler.get_downloader_middleware(CookiesMiddleware)
        if cookies is None:
            raise self._credentials.failure(
                "it needs our cookies middleware, which is switched off"
            )
        return cookies

    def _signing(self) -> Signing:
        renderer = getattr(self.crawler.spider, "renderer", None)
        fill_in = renderer.fill_in if renderer else None
        return Signing(self.crawler, self._cookies(), self._credentials, fill_in)
