"""How an answer shows that the visitor is a guest."""

from enum import StrEnum
from http import HTTPStatus

from scrapy.http import Response
from selectolax.lexbor import LexborHTMLParser

from crawler.middlewares.answers import declared_encoding, header
from extraction.discovery.addresses import signs_in, signs_out
from extraction.discovery.anchors import label_of
from extraction.html.decoding import decode
from extraction.html.urls import address, resolve
from extraction.vocabulary import phrases

DENIALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


class Sign(StrEnum):
    DENIED = "denied"
    PASSWORD_FIELD = "password_field"
    WAY_IN = "way_in"
    NO_WAY_OUT = "no_way_out"


def guest_signs(response: Response, login_url: str) -> frozenset[Sign]:
    if response.status in DENIALS:
        return frozenset({Sign.DENIED, Sign.NO_WAY_OUT})
    if location := header(response.headers, "Location"):
        is_sent_in = _is_login(resolve(response.url, location), login_url)
        return frozenset({Sign.DENIED, Sign.NO_WAY_OUT} if is_sent_in else {Sign.NO_WAY_OUT})
    page = LexborHTMLParser(decode(response.body, declared_encoding(response.headers)))
    signs = {Sign.NO_WAY_OUT}
    if page.css_first("input[type=password i]"):
        signs.add(Sign.PASSWORD_FIELD)
    says_out = phrases("navigation", "sign_out")
    for control in page.css("a[href], form[action], button, input[type=submit i]"):
        attrs = control.attributes
        target = resolve(response.url, attrs.get("href") or attrs.get("action") or "#")
        label = (
            "" if control.tag == "form" else label_of(control.text() or attrs.get("value") or "")
        )
        if says_out.starts(label) or (target and signs_out(target)):
            signs.discard(Sign.NO_WAY_OUT)
        elif control.tag == "a" and attrs["href"] != "#" and _is_login(target, login_url):
            signs.add(Sign.WAY_IN)
    return frozenset(signs)


def _is_login(url: str | None, login_url: str) -> bool:
    """Whether it is the login page, with or without a page to go on to."""
    if url is None:
        return False
    place, login = address(url), address(login_url)
    if place[:2] == login[:2] and login.parameters <= place.parameters and not login.is_home:
        return True
    return signs_in(url)
