"""Which pages `render=auto` gives to the browser."""

from collections import Counter
from urllib.parse import parse_qsl, urlsplit

from extraction.discovery.model import LinkKind
from extraction.summary import PageSummary

# How often the browser may add nothing to pages of one shape before they are left alone.
FRUITLESS_TRIES = 3

Shape = tuple[str, str, int, frozenset[str], str]


class RenderChoice:
    """Renders what looks unfinished, and learns by the shape of pages whether that pays."""

    def __init__(self) -> None:
        self._fruitful: set[Shape] = set()
        self._fruitless: Counter[Shape] = Counter()

    def wants(self, plain: PageSummary) -> bool:
        if plain.obstacle:
            return plain.obstacle.kind == "shell"
        shape = _shape(plain)
        if shape in self._fruitful:
            return plain.awaits_script or _lacks_prices(plain) or not _records(plain)
        return plain.awaits_script and self._fruitless[shape] < FRUITLESS_TRIES

    def learn(self, plain: PageSummary, rendered: PageSummary) -> None:
        if adds_content(plain, rendered):
            self._fruitful.add(_shape(plain))
        else:
            self._fruitless[_shape(plain)] += 1


def adds_content(plain: PageSummary, rendered: PageSummary) -> bool:
    """Whether the browser showed more records, more prices or more links."""
    return any(count(rendered) > count(plain) for count in (_records, _prices, _links))


def _shape(page: PageSummary) -> Shape:
    """Pages are alike when their kind, section, depth and parameters are."""
    url = urlsplit(page.url)
    folders = url.path.strip("/").split("/")[:-1]
    parameters = frozenset(name for name, _ in parse_qsl(url.query))
    return url.netloc, "".join(folders[:1]), len(folders), parameters, page.kind


def _records(page: PageSummary) -> int:
    return len(page.shown)


def _prices(page: PageSummary) -> int:
    return sum("price" in record.fields for record in page.shown)


def _links(page: PageSummary) -> int:
    """Only those that lead on: scripts add menus and sharing buttons to any page."""
    return sum(link.kind in (LinkKind.DOWN, LinkKind.NEXT) for link in page.navigation.links)


def _lacks_prices(page: PageSummary) -> bool:
    return _prices(page) < _records(page)
