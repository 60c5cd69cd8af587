"""Filling in a login form in the browser, for pages whose scripts make or send it."""

from urllib.parse import unquote_plus

from playwright import async_api as playwright

from crawler.browser.relay import Relay
from crawler.browser.tab import Tab
from crawler.middlewares.login import Credentials, Submitted
from crawler.middlewares.login.forms import find_form
from extraction.html.element import Element
from extraction.html.parsing import parse

READ_STORAGE = "({localStorage: {...localStorage}, sessionStorage: {...sessionStorage}})"


async def fill_in(
    page: playwright.Page, tab: Tab, relay: Relay, credentials: Credentials
) -> Submitted:
    """The browser never leaves a page, so a form that would lead on is handed back to be sent."""
    await tab.settle()
    form = find_form(parse(await page.content(), page.url))
    if form is None:
        raise credentials.failure("the page has no password field, in the browser either")

    def locate(element: Element) -> playwright.Locator:
        return page.locator(f"xpath={element.xpath}")

    relay.keep_to(credentials.may_go_to)
    if form.user:
        await locate(form.user).fill(credentials.user)
    await locate(form.password).fill(credentials.password)
    if form.button and await locate(form.button).is_visible():
        await locate(form.button).dispatch_event("click")
    else:
        await locate(form.password).press("Enter", no_wait_after=True)
    await tab.settle()
    request = relay.departure
    if request is None and await page.locator("input[type=password]:visible").count():
        raise credentials.refusal()
    if request and request.method == "GET" and credentials.password in unquote_plus(request.url):
        raise credentials.failure("its form would put the password into an address")
    return Submitted(request, await page.evaluate(READ_STORAGE))
