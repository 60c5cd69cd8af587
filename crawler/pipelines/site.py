"""A harvest's stored pages as one site. This is the one place that builds its readers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from crawler.frontier import Frontier, SiteIndex
from crawler.frontier.carrying import is_about_a_thing
from crawler.frontier.checkpoint import start_page, stored_scope
from crawler.frontier.listed import ListScope, add_cells, hang_parts
from crawler.frontier.request import LISTED
from crawler.pipelines.review import WARNINGS_KEPT, review
from crawler.store import Store
from crawler.store.models import CHECK, CHECK_NEXT, SOUGHT, Harvest, Place
from extraction.discovery.model import Placement, Relation
from extraction.discovery.scope import Scope
from extraction.records import USERS_METHODS, Attribute, Record
from extraction.schemas import Schema
from extraction.site import SiteReader, Subtree
from extraction.site.corrections import Corrected

CORRECTED_PAGES = 300


class StoredSite:
    """Making one gives each page its place in the store. The start page must be stored."""

    def __init__(
        self,
        store: Store,
        harvest: Harvest,
        schemas: Sequence[Schema],
        history: Store | None = None,
    ) -> None:
        """`history` has the site's earlier records, if `store` has only its pages."""
        self._harvest = harvest
        scope = stored_scope(harvest.job, start_page(store, harvest))
        assert scope is not None
        found = review(store, harvest, Frontier(scope))
        self._doubts = found.doubts
        harvest.stats["traps"] = found.traps.most_common()
        harvest.stats["warnings"] = found.warnings.most_common(WARNINGS_KEPT)
        self._index = index = SiteIndex(
            pages=lambda: store.pages.scan(harvest, heavy=["summary"]),
            page=lambda url: store.pages.get(harvest, url, heavy=["summary"]),
            start=scope.start_url,
        )
        self._rows, checked = _asked_by_name(store, harvest, index)
        placements = _placed(index, scope, self._rows, checked)
        self._heads = {url: one.document for url, one in placements.items()} if self._rows else {}
        store.pages.arrange(harvest, ((url, _place(one)) for url, one in placements.items()))
        self._readers = [
            SiteReader(
                placements,
                index.load,
                index.resolve,
                schema,
                _corrected(history or store, harvest, schema),
            )
            for schema in schemas
        ]
        is_whole = not self._rows and (scope.mode == "site" or scope.territory.is_top)
        self._left = list(filter(scope.allows, index.untried())) if is_whole else []

    def things(self) -> Iterator[tuple[SiteReader, Subtree]]:
        for reader in self._readers:
            for subtree in reader.join():
                yield reader, subtree

    def read(self, reader: SiteReader, subtree: Subtree) -> Record | None:
        record = reader.read(subtree)
        if record is None:
            return None
        # The row of its own page, or else of the listing that shows it.
        for url in [record.url or "", *record.pages] if self._rows else ():
            if head := self._heads.get(self._index.resolve(url) or ""):
                record.row = self._rows[head]
                break
        return self._index.with_lasting_addresses(record)

    def note_doubts(self) -> None:
        """Call it when all things are read."""
        of_readers = [doubt for reader in self._readers for doubt in reader.doubts(self._left)]
        self._harvest.doubts = [*self._doubts, *of_readers]

    def records(self) -> Iterator[Record]:
        for thing in self.things():
            if record := self.read(*thing):
                yield record
        self.note_doubts()


def read_records(
    store: Store, harvest: Harvest, schemas: Sequence[Schema], history: Store | None = None
) -> Iterator[Record]:
    """The pages are arranged at once, and the records are read one at a time."""
    return StoredSite(store, harvest, schemas, history).records()


def _corrected(store: Store, harvest: Harvest, schema: Schema) -> Corrected:
    """Some of the values that lessons and overrides gave the site's stored records."""
    found: dict[str, dict[str, object]] = {}
    for record in store.records.of_site(harvest.job.site) if schema.corrected_terms else ():
        for term, proof in record["evidence"].items() if record["schema"] == schema.name else ():
            if proof["method"] in USERS_METHODS and term in record["fields"]:
                found.setdefault(proof.get("page", ""), {}).setdefault(term, record["fields"][term])
        if len(found) >= CORRECTED_PAGES:
            break
    return found


def _asked_by_name(
    store: Store, harvest: Harvest, index: SiteIndex
) -> tuple[dict[str, list[Attribute]], set[str]]:
    """The pages that the user's list leads to, each with the other cells of its rows; and those
    that were asked for to see if their records are gone."""
    cells: dict[str, dict[str, str]] = {}
    checked: set[str] = set()
    for page in store.pages.scan(harvest, heavy=()):
        if "row" in page.notes and (head := index.resolve(page.url)):
            add_cells(cells.setdefault(head, {}), page.notes["row"])
        elif page.notes.get("link") == CHECK and page.state == "read" and is_about_a_thing(page):
            checked.add(index.resolve(page.url) or page.url)
        elif page.notes.get("link") == CHECK_NEXT and page.state == "read" and page.listing:
            index.continue_listing(page.referrer or "", page.url)
        elif page.notes.get("link") == SOUGHT and page.state == "read":
            index.add_entry(page.referrer or "", page.url)
    rows = {url: [Attribute(*pair) for pair in row.items()] for url, row in cells.items()}
    return rows, checked


def _placed(
    index: SiteIndex, scope: Scope, listed: Iterable[str], checked: Iterable[str]
) -> Mapping[str, Placement]:
    """A listed page heads a document. A checked one that nothing leads to hangs from the start."""
    placed = {} if isinstance(scope, ListScope) else dict(index.arrange(scope))
    start = next(iter(placed), None)
    heads = sorted({*listed, *checked} - placed.keys())
    for url in heads:
        title = index.navigation(url).title
        path = (*(placed[start].path if start else ()), *([title] if title else ()))
        placed[url] = Placement(
            start, start or url, path, Relation.DOWN, CHECK if start else LISTED
        )
    hang_parts(placed, heads, index.navigation, index.resolve, scope.is_forced)
    return placed


def _place(placement: Placement) -> Place:
    return Place(
        parent=placement.parent,
        document=placement.document,
        path=placement.path,
        relation=placement.relation.value,
        reason=placement.reason,
    )
