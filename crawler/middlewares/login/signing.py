"""One attempt to sign in, and finding the page that will tell whether we still are."""

from collections.abc import Awaitable, Callable
from http import HTTPStatus

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from crawler.middlewares.answers import declared_encoding, header, is_outage
from crawler.middlewares.cookies import CookiesMiddleware
from crawler.middlewares.errors import Interrupted, PageRefused, describe_failure
from crawler.middlewares.login.forms import find_form, request_for
from crawler.middlewares.login.model import Credentials, Session, Submitted, Witness
from crawler.middlewares.login.signs import Sign, guest_signs
from extraction.errors import ExtractionError
from extraction.html.parsing import parse
from extraction.html.urls import resolve

# Fills in a login page's form in a browser.
FillIn = Callable[[Response, Credentials], Awaitable[Submitted]]

MOST_HOPS = 10
REPEATS_BODY = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)
META = {"purpose": "page", "signing_in": True, "dont_redirect": True, "dont_cache": True}


class Signing:
    def __init__(
        self,
        crawler: Crawler,
        cookies: CookiesMiddleware,
        credentials: Credentials,
        fill_in: FillIn | None,
    ) -> None:
        self._crawler = crawler
        self._cookies = cookies
        self._credentials = credentials
        self._fill_in = fill_in

    async def sign_in(self, witness: Witness | None) -> Session:
        """Raises `LoginError`. `witness` is that of an earlier session."""
        try:
            return await self._sign_in(witness)
        except PageRefused as error:
            raise self._credentials.failure(error.cause) from None

    async def confirms(self, witness: Witness) -> bool:
        """Whether we are signed in now. Raises `PageRefused` when the site does not say."""
        return witness.signs.isdisjoint(await self._signs_at(witness.url))

    async def _sign_in(self, witness: Witness | None) -> Session:
        credentials = self._credentials
        as_guest = (
            {} if witness else {credentials.start_url: await self._signs_at(credentials.start_url)}
        )
        page = await self._fetch(Request(credentials.url, NO_CALLBACK))
        if page.status != HTTPStatus.OK and Sign.PASSWORD_FIELD not in self._signs(page):
            raise credentials.failure(f"the server answered {page.status}")
        as_guest[credentials.url] = self._signs(page)
        before = set(self._cookies.held())
        submitted = await self._submit(page)
        answer = None if submitted.request is None else await self._fetch(submitted.request)
        self._crawler.stats.inc_value("login/attempts")
        if witness is None:
            witness = await self._find_witness(as_guest, answer)
        elif not await self.confirms(witness):
            raise credentials.refusal()
        cookies = self._cookies.held()
        gained = [one.value for one in cookies if one not in before]
        if witness is None and answer is not None and not (gained and self._lets_in(answer)):
            raise credentials.refusal()
        # A server may keep the id that it gave the guest.
        secrets = gained or [one.value for one in cookies]
        secrets += [value for area in submitted.storage.values() for value in area.values()]
        return Session(cookies=cookies, storage=submitted.storage, witness=witness, secrets=secrets)

    async def _submit(self, page: Response) -> Submitted:
        credentials = self._credentials
        if not credentials.may_go_to(page.url):
            raise credentials.failure(f"it leads to another site, {page.url}")
        if self._fill_in:
            return await self._fill_in(page, credentials)
        try:
            document = parse(page.body, page.url, declared_encoding(page.headers))
        except ExtractionError as error:
            raise credentials.failure(str(error)) from None
        form = find_form(document)
        if form is None:
            cause = "the page has no password field; if a script makes it, add -a render=auto"
            raise credentials.failure(cause)
        if form.user and not credentials.user:
            raise credentials.failure("its form asks for a user, and LOGIN_USER is empty")
        return Submitted(request_for(document, form, credentials))

    async def _find_witness(
        self, as_guest: dict[str, frozenset[Sign]], answer: Response | None
    ) -> Witness | None:
        """The first page that has lost signs which it showed to a guest, and gained none."""
        landing = (
            [answer.url] if answer and answer.request and answer.request.method == "GET" else []
        )
        for url in dict.fromkeys([*as_guest, *landing]):
            before = as_guest[url] if url in as_guest else await self._signs_at(url, cookies=False)
            now = await self._signs_at(url)
            has_way_out = Sign.NO_WAY_OUT in before - now
            # Without cookies a page may be denied for that alone.
            if has_way_out or (now < before and url in as_guest):
                return Witness(url, before - now)
        return None

    def _lets_in(self, answer: Response) -> bool:
        is_fine = answer.status < HTTPStatus.BAD_REQUEST
        return is_fine and self._signs(answer) <= {Sign.NO_WAY_OUT}

    def _signs(self, response: Response) -> frozenset[Sign]:
        return guest_signs(response, self._credentials.url)

    async def _signs_at(self, url: str, *, cookies: bool = True) -> frozenset[Sign]:
        request = Request(url, NO_CALLBACK, meta={"dont_merge_cookies": not cookies})
        return self._signs(await self._fetch(request, on_site=True))

    async def _fetch(self, request: Request, *, on_site: bool = False) -> Response:
        """The answer at the end of its redirects. The password follows none to another site."""
        for _ in range(MOST_HOPS):
            response = await self._download(request)
            location = header(response.headers, "Location")
            target = resolve(request.url, location) if location else None
            if target is None or not 300 <= response.status < 400:
                return response
            if on_site and not self._credentials.may_go_to(target):
                return response
            meta = {"dont_merge_cookies": request.meta.get("dont_merge_cookies")}
            if response.status in REPEATS_BODY:
                request = request.replace(url=target, meta=meta)
            else:
                request = Request(target, NO_CALLBACK, meta=meta)
        raise PageRefused("it redirects too often")

    async def _download(self, request: Request) -> Response:
        is_form = request.method != "GET"
        if is_form and not self._credentials.may_go_to(request.url):
            cause = (
                f"its form goes to {request.url}, and a password is sent only to the site itself"
            )
            raise self._credentials.failure(cause)
        # The form is sent once, whatever happens.
        request.meta.update(META, dont_retry=is_form)
        try:
            response = await self._crawler.engine.download_async(request)
        except Interrupted:
            raise
        except Exception as error:
            raise PageRefused(describe_failure(error)) from None
        if is_outage(response.status):
            raise PageRefused(f"{request.url} answered {response.status}")
        return response
