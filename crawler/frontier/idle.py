"""Learning which parameters change nothing, from pages that differ in one parameter alone."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from crawler.frontier.parameters import MAYBE_ORIGINS, names_origin
from crawler.frontier.url import Parameter, Url

# Two missing products, or a pager's last two pages, may be alike by chance.
PAGES_TO_CONVINCE = 3
# One value that changes nothing may be the default, as in `tab=description`.
VALUES_TO_GENERALISE = 2
VIEWS_REMEMBERED = 4
SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi", ".cfm", ".do", ".pl")


class View(NamedTuple):
    """What an address showed with a parameter, or (name None) as it stands."""

    name: str | None
    value: str
    content: int


@dataclass(slots=True)
class Verdict:
    """The evidence on one parameter of one kind of address."""

    unchanged_pages: set[int] = field(default_factory=set)
    idle_values: set[str] = field(default_factory=set)
    refuted: bool = False

    @property
    def is_idle(self) -> bool:
        return not self.refuted and len(self.unchanged_pages) >= PAGES_TO_CONVINCE

    def covers(self, value: str) -> bool:
        values = self.idle_values
        return self.is_idle and (value in values or len(values) >= VALUES_TO_GENERALISE)


class IdleParameters:
    """Evidence is kept by kind of address: a category's id is idle on a product page only."""

    def __init__(self) -> None:
        self._views: dict[int, tuple[View, ...]] = {}
        self._verdicts: dict[tuple[str, int], Verdict] = defaultdict(Verdict)
        self._suspects: set[str] = set()
        # Grows whenever `is_idle` may have begun to answer otherwise.
        self.lessons = 0

    def observe(self, url: Url, content: int) -> None:
        """Note that the address showed this content."""
        self._compare(url, View(None, "", content))
        for name, value, _ in url.query:
            self._compare(url.without((name,)), View(name, value, content))

    def refute(self, name: str, rest: Url) -> None:
        """Note that the parameter tells pages apart when it is added to `rest`."""
        verdict = self._verdicts[name, _kind(rest)]
        self.lessons += not verdict.refuted and (verdict.is_idle or name in MAYBE_ORIGINS)
        verdict.refuted = True

    def forget_pages(self) -> None:
        self._views.clear()

    def is_idle(self, parameter: Parameter, url: Url) -> bool:
        presumed = names_origin(parameter)
        if not presumed and parameter.name not in self._suspects:
            return False
        verdict = self._verdicts.get((parameter.name, _kind(url.without((parameter.name,)))))
        if verdict is None:
            return presumed
        return not verdict.refuted if presumed else verdict.covers(parameter.value)

    def _compare(self, rest: Url, view: View) -> None:
        place = hash(rest.normal)
        earlier = self._views.get(place, ())
        for other in earlier:
            name = view.name or other.name
            if name is None or other[:2] == view[:2] or other.name not in (None, name):
                continue
            if other.content == view.content:
                self._confirm(name, rest, {one.value for one in (view, other) if one.name})
            else:
                self.refute(name, rest)
        if view not in earlier:
            self._views[place] = (*earlier[: VIEWS_REMEMBERED - 1], view)

    def _confirm(self, name: str, rest: Url, values: set[str]) -> None:
        verdict = self._verdicts[name, _kind(rest)]
        before = (verdict.is_idle, len(verdict.idle_values))
        if len(verdict.unchanged_pages) < PAGES_TO_CONVINCE:
            verdict.unchanged_pages.add(hash(rest.normal))
        if len(verdict.idle_values) < VALUES_TO_GENERALISE:
            verdict.idle_values |= values
        if verdict.is_idle and before != (True, len(verdict.idle_values)):
            self._suspects.add(name)
            self.lessons += 1


def _kind(url: Url) -> int:
    """The same for addresses that one piece of a site's code is likely to answer."""
    segments = url.segments
    script = url.path if url.path.endswith(SCRIPTS) else ""
    return hash((len(segments), segments[0] if len(segments) > 1 else "", script, url.names))
