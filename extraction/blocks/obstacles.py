"""Pages that stand in the way of the one that was asked for, though their status is 200."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from extraction.blocks.gates import is_gate
from extraction.blocks.glance import Glance, glance_at, shows_price
from extraction.blocks.model import View
from extraction.blocks.shells import is_shell
from extraction.html.urls import address
from extraction.visual.areas import Line
from extraction.vocabulary import Phrases, fold, phrases

ObstacleKind = Literal["challenge", "gate", "hollow", "login", "maintenance", "not_found", "shell"]

# Where two kinds score alike, the first is named.
NOTICES: dict[ObstacleKind, str] = {
    "challenge": "it is a challenge or block page",
    "not_found": "it says that the page was not found",
    "maintenance": "it is a maintenance or error page",
    "login": "it is a login page; sign in with -a login=URL",
}
SHELL = "it is an empty shell that scripts fill in; use -a render=auto or --render"
GATE = "it asks for the visitor's age or consent; give the cookie that your own answer gets"

HEADLINE_TAGS = ("h1", "h2", "h3")
HEADLINES_READ = 3
BARE_LINKS = 2
TITLE_PARTS = re.compile(r" [-–—·»/] |[|:!]")
TRAILING_MARKS = " .。…?"
SNIFFED_BYTES = 512
MARKUP_OPENINGS = (b"<", b"\0<", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@dataclass(slots=True, frozen=True)
class Obstacle:
    kind: ObstacleKind
    reason: str


@dataclass(eq=False, repr=False)
class _Page:
    """A page with little content, as far as it matters to every kind of notice."""

    glance: Glance

    @cached_property
    def headings(self) -> list[str]:
        """The first lines that stand out."""
        lines = self.glance.lines
        return [line.folded for line in filter(self._stands_out, lines)][:HEADLINES_READ]

    @cached_property
    def headlines(self) -> list[str]:
        """The title and the headings, or else the first line: whole, and in their parts."""
        opening = self.headings or [line.folded for line in self.glance.lines[:1]]
        whole = [*opening, fold(self.glance.document.title)]
        parts = [part for text in whole for part in TITLE_PARTS.split(text)]
        return [text.strip(TRAILING_MARKS) for text in dict.fromkeys(whole + parts)]

    @cached_property
    def prose(self) -> str:
        """The text outside links, with that for readers who run no scripts."""
        lines = (line for line in self.glance.lines if not all(run.link for run in line.runs))
        notes = (fold(note.own_text) for note in self.glance.document.all("noscript"))
        return " ".join([*(line.folded for line in lines), *notes])

    def _stands_out(self, line: Line) -> bool:
        run = line.runs[0]
        larger = run.style.size > self.glance.view.layout.default.size
        return not run.link and (larger or run.element.closest(*HEADLINE_TAGS) is not None)


def find_obstacle(view: View) -> Obstacle | None:
    """What the page is, if it is a notice or an empty shell and not content."""
    if view.kind == "detail" and shows_price(view):
        return None
    glance = glance_at(view)
    if glance is None:
        return None
    page = _Page(glance)
    scores = {kind: _score(page, kind) for kind in NOTICES}
    likeliest = max(scores, key=scores.__getitem__)
    if scores[likeliest] >= THRESHOLD:
        return Obstacle(likeliest, NOTICES[likeliest])
    if is_shell(glance):
        return Obstacle("shell", SHELL)
    return Obstacle("gate", GATE) if is_gate(glance) else None


def hollowness(body: bytes) -> Obstacle | None:
    """Why a body that passes for HTML is no page. A failing shop often sends nothing at all."""
    opening = body.lstrip()[:SNIFFED_BYTES]
    if not opening:
        return Obstacle("hollow", "it is empty")
    if b"\0" in opening and not opening.startswith(MARKUP_OPENINGS):
        return Obstacle("hollow", "it is binary data, not HTML")
    return None


def _score(page: _Page, kind: ObstacleKind) -> int:
    evidence = sum(weight for signal, weight in EVIDENCE.items() if signal(page, kind))
    if not evidence:
        return 0
    return evidence + sum(weight for signal, weight in SETTING.items() if signal(page, kind))


def _words(kind: ObstacleKind, use: str) -> Phrases:
    return phrases("obstacles", f"{kind}_{use}")


def announced(page: _Page, kind: ObstacleKind) -> bool:
    """The headline is where a notice says what is wrong."""
    says, names = _words(kind, "says"), _words(kind, "name")
    return any(names.is_all_of(text) or says.search(text) for text in page.headlines)


def on_its_topic(page: _Page, kind: ObstacleKind) -> bool:
    """A headline such as "Maintenance" fits a notice, but also a category or a chapter."""
    topics = _words(kind, "topic")
    return any(map(topics.is_all_of, page.headlines)) and not announced(page, kind)


def stated(page: _Page, kind: ObstacleKind) -> bool:
    """The text tells the visitor what is wrong."""
    return _words(kind, "says").search(page.prose) is not None


def bars_the_way(page: _Page, kind: ObstacleKind) -> bool:
    """A password field or a captcha stands where the content should be."""
    glance = page.glance
    fields = [field for field in glance.document.all("input") if glance.shows(field)]
    has_password = any(field.attrs.get("type", "").lower() == "password" for field in fields)
    if kind != "challenge":
        return kind == "login" and has_password
    # A captcha under a form that asks for something else guards only that form.
    if has_password or glance.document.all("textarea"):
        return False
    widgets = _words(kind, "widget").all
    for tag in ("div", "form", "iframe", "img"):
        for element in filter(glance.shows, glance.document.all(tag)):
            names = " ".join(element.attrs.get(name, "") for name in ("id", "class", "src"))
            if any(word in names.lower() for word in widgets):
                return True
    return False


def brief(page: _Page, kind: ObstacleKind) -> bool:
    """A notice needs a few lines."""
    return page.glance.is_brief


def anonymous(page: _Page, kind: ObstacleKind) -> bool:
    """It names no subject of its own, or it lacks the site's navigation."""
    apology = phrases("obstacles", "apology")
    headed = announced(page, kind) or on_its_topic(page, kind)
    if not headed and (not page.headings or any(map(apology.starts, page.headings))):
        return True
    document = page.glance.document
    host = address(document.url or "").host
    targets = {document.resolve(link.attrs.get("href", "")) for link in document.all("a")}
    return sum(address(url).host in (host, "") for url in targets if url) <= BARE_LINKS


def shows_data(page: _Page, kind: ObstacleKind) -> bool:
    """Offers are content under any banner, though a "not found" page may suggest some."""
    view = page.glance.view
    if view.kind not in ("list", "table"):
        return False
    return not announced(page, kind) or (kind != "not_found" and shows_price(view))


def treats_its_topic(page: _Page, kind: ObstacleKind) -> bool:
    """Under a headline such as "Maintenance" there is text, and none of it is a notice's."""
    has_text = len(page.glance.lines) > 1
    return has_text and not any(signal(page, kind) for signal in (announced, stated, bars_the_way))


def documents_it(page: _Page, kind: ObstacleKind) -> bool:
    """A manual's page, known by its code samples or its next page, only talks about notices."""
    document = page.glance.document
    turns_over = any(
        "next" in link.attrs.get("rel", "").lower().split() or link.attrs.get("accesskey") == "n"
        for link in document.all("link") + document.all("a")
    )
    return turns_over or any(map(page.glance.shows, document.all("pre")))


Signal = Callable[[_Page, ObstacleKind], bool]
# A kind needs some evidence. The setting then speaks for or against any notice.
EVIDENCE: dict[Signal, int] = {announced: 3, on_its_topic: 2, stated: 2, bars_the_way: 2}
SETTING: dict[Signal, int] = {
    brief: 1,
    anonymous: 1,
    treats_its_topic: -1,
    shows_data: -3,
    documents_it: -3,
}
THRESHOLD = 4
