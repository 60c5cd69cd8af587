"""Filling in a login form as a person would, and sending it as a browser does."""

import re
from typing import NamedTuple
from urllib.parse import urlencode

import endec
from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from crawler.middlewares.login.model import Credentials
from extraction.html.document import Document
from extraction.html.element import Element

TYPED_IN = ("text", "email", "tel", "number")
BUTTONS = ("submit", "image", "button", "reset")
# A field that only a robot would fill in.
UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|left\s*:\s*-\d{3}")
SIGNS_UP = re.compile(r"regist|sign[-_]?up|create|new[-_]?pass", re.IGNORECASE)
NAMES_USER = re.compile(r"user|mail|login|account|customer", re.IGNORECASE)


class LoginForm(NamedTuple):
    # None when a script is to send it.
    element: Element | None
    user: Element | None
    password: Element
    button: Element | None


def find_form(document: Document) -> LoginForm | None:
    """The form with one password field. One to sign up with has two, or says what it is."""
    fields = [one for one in document.all("input") if _type_of(one) == "password" and _shows(one)]
    if not fields:
        return None
    password = min(fields, key=lambda one: _signs_of_signing_up(document, one, fields))
    form = _owner(document, password)
    controls = _controls(document, form)
    before = (one for one in controls if one.index < password.index)
    typed = [one for one in before if _type_of(one) in TYPED_IN and _shows(one)]
    after = (one for one in controls if one.index > password.index)
    button = next((one for one in after if _type_of(one) in ("submit", "image")), None)
    return LoginForm(form, max(typed, key=_likeness_to_user, default=None), password, button)


def request_for(document: Document, form: LoginForm, credentials: Credentials) -> Request:
    """The filled form, hidden fields included. Raises `LoginError` if it cannot be posted."""
    own = form.element.attrs if form.element else {}
    pressed = form.button.attrs if form.button else {}
    method = pressed.get("formmethod") or own.get("method", "")
    if method.lower() != "post" or "name" not in form.password.attrs:
        raise credentials.failure("a script sends its form, which needs -a render=auto")
    action = pressed.get("formaction") or own.get("action")
    url = document.resolve(action) if action else document.url
    if url is None:
        raise credentials.failure("a script sends its form, which needs -a render=auto")
    typed = {form.user: credentials.user, form.password: credentials.password}
    pairs = []
    for control in _controls(document, form.element):
        if (name := control.attrs.get("name")) and "disabled" not in control.attrs:
            value = typed.get(control) or _value_of(document, control, control is form.button)
            if value is not None:
                suffixes = (".x", ".y") if _type_of(control) == "image" else ("",)
                pairs += [(name + suffix, value) for suffix in suffixes]
    encoded = [
        tuple(endec.encode(text, document.encoding, "xmlcharrefreplace") for text in pair)
        for pair in pairs
    ]
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "Referer": document.url,
        "Origin": "/".join((document.url or "").split("/")[:3]),
    }
    return Request(url, NO_CALLBACK, "POST", headers, urlencode(encoded))  # type: ignore[arg-type]


def _type_of(control: Element) -> str:
    usual = {"input": "text", "button": "submit"}.get(control.tag, control.tag)
    return control.attrs.get("type", "").lower() or usual


def _shows(field: Element) -> bool:
    """A box that a click opens may be hidden too, so only the field and its own wrapper count."""
    if field.attrs.get("tabindex") == "-1":
        return False
    holders = (field, field.parent) if _type_of(field) != "password" and field.parent else (field,)
    return not any(
        "hidden" in one.attrs or UNSEEN.search(one.attrs.get("style", ""))
        for one in holders
        if one.tag != "form"
    )


def _signs_of_signing_up(document: Document, field: Element, fields: list[Element]) -> int:
    form = _owner(document, field)
    said = " ".join([*field.attrs.values(), *(form.attrs.values() if form else ())])
    has_twin = sum(_owner(document, other) is form for other in fields) > 1
    return has_twin + bool(SIGNS_UP.search(said))


def _likeness_to_user(field: Element) -> tuple[bool, int]:
    """Its name says so, or else it is the last before the password."""
    return NAMES_USER.search(" ".join(field.attrs.values())) is not None, field.index


def _owner(document: Document, control: Element) -> Element | None:
    forms = document.all("form")
    if named := control.attrs.get("form"):
        return next((one for one in forms if one.attrs.get("id") == named), None)
    if form := control.closest("form"):
        return form
    # A form that opens between the rows of a table is left empty, and still owns what follows.
    earlier = [one for one in forms if one.index < control.index]
    return earlier[-1] if earlier and not earlier[-1].children else None


def _controls(document: Document, form: Element | None) -> list[Element]:
    found = (one for tag in ("input", "select", "textarea", "button") for one in document.all(tag))
    owned = (one for one in found if _owner(document, one) is form)
    return sorted(owned, key=lambda one: one.index)


def _value_of(document: Document, control: Element, is_pressed: bool) -> str | None:
    kind, attrs = _type_of(control), control.attrs
    if kind in BUTTONS:
        return ("1" if kind == "image" else attrs.get("value", "")) if is_pressed else None
    if kind in ("checkbox", "radio"):
        return attrs.get("value", "on") if "checked" in attrs else None
    if kind == "select":
        options = document.all("option", control)
        chosen = max(options, key=lambda one: "selected" in one.attrs, default=None)
        return chosen.attrs.get("value", chosen.own_text.strip()) if chosen else None
    return control.own_text if kind == "textarea" else attrs.get("value", "")
