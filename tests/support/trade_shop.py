"""A shop that shows its trade prices to those who have signed in."""

import json
import threading
from http.cookies import SimpleCookie
from math import inf
from secrets import token_hex
from urllib.parse import parse_qsl

from tests.support.browsing import PROSE, goods, link, listed, page, product
from tests.support.server import Reply, redirect

USER, PASSWORD = "ann@trade.example", "pä55 w&rd-9271"
CREDENTIALS = {"LOGIN_USER": USER, "LOGIN_PASSWORD": PASSWORD}
PRODUCTS = [f"/p/{name}" for name in "abcdefgh"]
FORM = """
<form action=/search><input name=q></form>
<form method=post action=/register><input name=mail><input type=password name=p1>
  <input type=password name=p2><button>Register</button></form>
<form method=post action="{action}"><input type=hidden name=csrf value={csrf}>
  <input type=email name=who><input name=website style="display: none">
  <input type=password name=word><input type=checkbox name=stay><button name=do value=in>Go</button>
</form>"""


class TradeShop:
    """A guest is sent to the login page, or with `guests="retail"` is shown higher prices.

    A session ends after `lasts` requests for products, or when another begins. Without `marks`,
    no page but the login page shows who is signed in.
    """

    def __init__(self, guests="redirect", lasts=inf, marks=True, action="/login"):
        self.guests, self.lasts, self.marks, self.action = guests, lasts, marks, action
        self.sessions, self.attempts = [], 0
        self._left = 0
        self._lock = threading.Lock()

    def __call__(self, request):
        with self._lock:
            cookies = {n: c.value for n, c in SimpleCookie(request.headers["Cookie"] or "").items()}
            is_in = self._left > 0 and cookies.get("sid") == self.sessions[-1]
            if request.body is not None:
                return self._sign_in(request, cookies)
            if request.path == "/leave":
                self._left = 0
            if request.path == "/robots.txt":
                return "User-agent: *\nDisallow: /login"
            if request.path == "/login":
                return redirect("/", 302) if is_in else self._form()
            if request.path.startswith("/p/"):
                self._left -= is_in
            return self._page(request.path, is_in)

    def _form(self):
        csrf = token_hex(4)
        body = page("Sign in", FORM.format(action=self.action, csrf=csrf))
        return Reply(body, headers={"Set-Cookie": f"csrf={csrf}"})

    def _sign_in(self, request, cookies):
        self.attempts += 1
        fields = dict(parse_qsl(request.body.decode()))
        if fields != {"csrf": cookies.get("csrf"), "who": USER, "word": PASSWORD, "do": "in"}:
            return self._form()
        self.sessions.append("s1" + token_hex())
        self._left = self.lasts
        cookie = f"sid={self.sessions[-1]}; HttpOnly"
        return Reply(status=303, headers={"Location": "/", "Set-Cookie": cookie})

    def _page(self, path, is_in):
        if not is_in and self.guests == "redirect" and path != "/":
            return redirect(f"/login?next={path}", 302)
        mark = link("/leave", "Sign out") if is_in else link("/login", "Sign in")
        nav = f"<nav>{listed(('/', 'Home'), ('/all', 'Kettles'))}{mark * self.marks}</nav>"
        nav += f"<input type=hidden name=sid value={self.sessions[-1]}>" if is_in else ""
        pages = {"/": page("Welcome", PROSE, nav), "/all": page("Kettles", goods(*PRODUCTS), nav)}
        body = pages.get(path) or (product(path, before=nav) if path in PRODUCTS else None)
        if body is None or is_in:
            return body
        return Reply(body.replace("£", "£9"), headers={"Set-Cookie": f"sid={token_hex()}"})


class ScriptedTradeShop:
    """Its scripts make the form, keep a token in the browser's storage, and fetch the goods."""

    LOGIN = """<title>Sign in</title><div id=app></div><script>
    app.innerHTML = "<input id=u type=email><input id=p type=password><button id=b>Go</button>";
    b.onclick = async () => {
      fetch("%s", {method: "POST", body: p.value}).catch(() => {});
      const body = JSON.stringify([u.value, p.value]);
      const answer = await fetch("/api/in", {method: "POST", body});
      if (answer.ok) { localStorage.token = await answer.text(); app.innerHTML = "Welcome" }
    }</script>"""
    HOME = """<meta charset=utf-8><title>Kettles</title><h1>Kettles</h1><div id=app></div><script>
    fetch("/api/goods", {headers: {Authorization: localStorage.token}})
      .then(async (answer) => { app.innerHTML = await answer.text() })</script>"""

    def __init__(self, tracker):
        self._tracker = tracker
        self.tokens = []

    def __call__(self, request):
        if request.path == "/api/in":
            if json.loads(request.body) != [USER, PASSWORD]:
                return Reply(status=401)
            self.tokens.append(token_hex())
            return self.tokens[-1]
        if request.path == "/api/goods":
            # The first session has already ended.
            is_in = request.headers["Authorization"] in self.tokens[1:]
            return goods(*PRODUCTS).replace("href", "id") if is_in else Reply("Sign in", 401)
        return {"/": self.HOME, "/login": self.LOGIN % self._tracker}.get(request.path)
