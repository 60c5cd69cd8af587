"""Reading like entries together, since they say like things in like places."""

import re
from collections import Counter
from collections.abc import Sequence

from extraction.blocks.listings.stretches import leads_on
from extraction.html.images import PICTURE_FILE
from extraction.html.urls import same_page
from extraction.sdom.candidate import Candidate, key_of
from extraction.sdom.finders.values import CLAUSE, in_excerpts
from extraction.sdom.reader import add, draft_of, rank_term, read_title, read_values
from extraction.sdom.reading import ROW, Draft
from extraction.sdom.scope import Scope
from extraction.sdom.slots import path_of
from extraction.structure.excerpt import Excerpt
from extraction.vocabulary import fold, phrases

# So few entries may say the same by chance.
MIN_VOTERS = 3
# The share of the entries that must have a term's value in one place.
AGREEING_SHARE = 1 / 3
MAX_ANALOGOUS_LINES = 12
BADGE_TAGS = ("span", "small", "em", "i")
DIGITS = re.compile(r"\d")


def read_entries(scopes: Sequence[Scope]) -> None:
    for scope in scopes:
        read_title(scope)
    if scopes and scopes[0].schema.title:
        _vote_on_titles(scopes)
    for scope in scopes:
        read_values(scope)
    if scopes and scopes[0].schema.base != "product":
        _by_analogy(scopes)


def _vote_on_titles(scopes: Sequence[Scope]) -> None:
    """What every card says names none of them, and names stand where the others' do."""
    term = scopes[0].schema.title
    assert term is not None
    found = [scope.candidates.get(term.name, []) for scope in scopes]
    copies = Counter(text for own in found for text in {one.text for one in own})
    # "3 colours" and "12 colours" are one wording.
    wordings = Counter(text for own in found for text in {DIGITS.sub("", one.text) for one in own})
    ends = Counter(text for own in found for text in {end for one in own for end in _ends(one)})
    voters = max(len(scopes), MIN_VOTERS)
    for scope, own in zip(scopes, found, strict=True):
        for one in own:
            alike = wordings[DIGITS.sub("", one.text)] - copies[one.text]
            one.features["said_by_others"] = (copies[one.text] - 1) / voters
            one.features["worded_like_others"] = alike / voters
            one.features["shares_an_end"] = any(1 < ends[end] < len(scopes) for end in _ends(one))
            one.features["ends_like_all"] = ends[_last_words(one)] >= max(len(scopes), MIN_VOTERS)
        rank_term(scope, term)
    places = [
        {id(one): place for one, place in zip(own, _places(own), strict=True)} for own in found
    ]
    votes = Counter(
        own[id(scope.title)] for scope, own in zip(scopes, places, strict=True) if scope.title
    )
    for scope, own, place in zip(scopes, found, places, strict=True):
        for one in own:
            one.features["usual_place"] = votes[place[id(one)]] / len(scopes)
        rank_term(scope, term)


def _ends(title: Candidate) -> list[str]:
    """The words at either end that stand in an element of their own, as a badge does."""
    runs = [run for excerpt in title.source or () for run in excerpt.runs]
    ends = (runs[0], runs[-1]) if runs[1:] else ()
    return [
        run.text
        for run in ends
        if run.element is not title.element and run.element.tag in BADGE_TAGS
    ]


def _last_words(title: Candidate) -> str:
    runs = title.source[-1].runs if title.source else []
    return runs[-1].text if runs and runs[-1].text in _ends(title) else ""


def _places(titles: list[Candidate]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    places = []
    for one in titles:
        path = path_of(one.place)
        places.append((path, seen[path]))
        seen[path] += 1
    return places


def _by_analogy(scopes: Sequence[Scope]) -> None:
    """Where "Geology" is one entry's department, "Music" in the same place is the next one's."""
    parts = [_parts(scope) for scope in scopes]
    seen: Counter[tuple[str, tuple[int, int, str]]] = Counter()
    for scope, own in zip(scopes, parts, strict=True):
        for one in filter(None, map(scope.winner, scope.rankings)):
            if one.features.get("recognised") and scope.schema.terms[one.term].type == "text":
                seen.update(
                    (one.term, at) for at, part in own.items() if part.text.strip() == one.words
                )
    for (name, place), count in seen.most_common():
        for scope, own in zip(scopes, parts, strict=True):
            if count < AGREEING_SHARE * len(scopes) or scope.winner(name) or place not in own:
                continue
            taken = [one.words for one in map(scope.winner, scope.rankings) if one]
            found = in_excerpts(scope, scope.schema.terms[name], [own[place]])
            if found and found.words not in taken:
                found.features = {"where_others_have_theirs": 1}
                add(scope, [found])
                rank_term(scope, scope.schema.terms[name])


def _parts(scope: Scope) -> dict[tuple[int, int, str], Excerpt]:
    """By how many parts the entry has, which of them it is, and that part's tag."""
    lines = scope.lines if len(scope.lines) <= MAX_ANALOGOUS_LINES else []
    parts = [part for line in lines if line.runs for part in Excerpt.whole(line).split(CLAUSE)]
    return {(len(parts), number, part.element.tag): part for number, part in enumerate(parts)}


def own_page(scope: Scope) -> Candidate | None:
    """Where the entry leads: by the link of its title, or else by its other links."""
    document, entry, title = scope.page.document, scope.entry, scope.title
    anchor = title.source[0].link if title and title.source else None
    if title and not anchor and scope.kind == ROW:
        anchor = document.first("a", title.place)
    if not (anchor and leads_on(anchor)) and entry and entry.anchor:
        anchor, text = entry.anchor, fold(scope.page.layout.text(entry.anchor))
        # A row's other links lead to its maker or its seller.
        if scope.kind == ROW and text and not phrases("listings", "onward").is_all_of(text):
            return None
    address = document.resolve(anchor.attrs["href"]) if anchor and leads_on(anchor) else None
    if (
        not anchor
        or not address
        or same_page(address, document.url)
        or PICTURE_FILE.search(address)
    ):
        return None
    shown = scope.page.layout.text(anchor) or anchor.attrs["href"]
    return Candidate("url", address, shown, anchor, {"own_address": 1})


def drafts_of(scopes: Sequence[Scope]) -> list[Draft]:
    """A page that several different entries lead to is none's own."""
    links = [own_page(scope) for scope in scopes]
    things = {
        (link.value, place if scope.kind == ROW else key_of(scope.name))
        for place, (scope, link) in enumerate(zip(scopes, links, strict=True))
        if link
    }
    sharing = Counter(address for address, _ in things)
    drafts = []
    for scope, link in zip(scopes, links, strict=True):
        is_own = link is not None and sharing[link.value] == 1
        if link and is_own and scope.schema.base == "product":
            add(scope, [link])
            rank_term(scope, scope.schema.terms["url"])
        drafts.append(draft_of(scope, link.value if link and is_own else scope.page.document.url))
    return drafts
