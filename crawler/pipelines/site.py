"""A harvest's stored pages as one site. This is the one place that builds its readers."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b

from crawler.frontier import SiteIndex
from crawler.frontier.carrying import is_about_a_thing
from crawler.frontier.checkpoint import start_page, stored_scope
from crawler.frontier.listed import ListScope, add_cells, hang_parts
from crawler.frontier.request import LISTED
from crawler.pipelines.review import review
from crawler.store import Store
from crawler.store.models import CHECK, CHECK_NEXT, SOUGHT, Harvest, Place
from extraction.discovery.model import Placement, Relation
from extraction.discovery.scope import CrawlScope
from extraction.records import USERS_METHODS, Attribute, Record
from extraction.schemas import Schema
from extraction.site import SiteReader, Subtree, Tally, are_independent
from extraction.site.corrections import Corrected

CORRECTED_PAGES = 300


class StoredSite:
    """Making one writes nothing, and gives the same in any process. The pages must be reviewed."""

    def __init__(
        self,
        store: Store,
        harvest: Harvest,
        schemas: Sequence[Schema],
        history: Store | None = None,
    ) -> None:
        """`history` has the site's earlier records, if `store` has only its pages."""
        self._store, self._harvest = store, harvest
        scope = stored_scope(harvest.job, start_page(store, harvest))
        assert scope is not None
        self._index = index = SiteIndex(
            pages=lambda: store.pages.scan(harvest, heavy=["summary"]),
            page=lambda url: store.pages.get(harvest, url, heavy=["summary"]),
            start=scope.start_url,
        )
        self._rows, checked = _asked_by_name(store, harvest, index)
        self._placements = placements = _placed(index, scope, self._rows, checked)
        self._heads = {url: one.document for url, one in placements.items()} if self._rows else {}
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
        self._batches = [(one, things) for one in self._readers for things in one.batches]
        self.batch_count = len(self._batches)

    def signature(self) -> str:
        """The same wherever the same pages were joined into the same things."""
        signature = blake2b()
        for page in self._store.pages.scan(self._harvest, heavy=()):
            signature.update(repr((page.url, page.state, page.seq, page.notes.get("row"))).encode())
        for _, things in self._batches:
            signature.update(repr([(one.pages, one.mentions) for one in things]).encode())
        return signature.hexdigest()

    def save_places(self) -> None:
        places = ((url, _place(one)) for url, one in self._placements.items())
        self._store.pages.arrange(self._harvest, places)

    def independent_batches(self) -> list[int]:
        """Any other must wait until all before it are noted."""
        return [n for n, (_, things) in enumerate(self._batches) if are_independent(things)]

    def join(self, number: int, tally: Tally) -> Iterator[Subtree]:
        reader, things = self._batches[number]
        return reader.join(things, tally)

    def read(self, number: int, subtree: Subtree, tally: Tally) -> Record | None:
        record = self._batches[number][0].read(subtree, tally)
        if record is None:
            return None
        # The row of its own page, or else of the listing that shows it.
        for url in [record.url or "", *record.pages] if self._rows else ():
            if head := self._heads.get(self._index.resolve(url) or ""):
                record.row = self._rows[head]
                break
        return self._index.with_lasting_addresses(record)

    def note(self, number: int, tally: Tally) -> None:
        self._batches[number][0].note(tally)

    def note_doubts(self) -> None:
        """Call it when all batches are noted."""
        self._harvest.doubts += [doubt for one in self._readers for doubt in one.doubts(self._left)]

    def records(self) -> Iterator[Record]:
        for number in range(self.batch_count):
            tally = Tally()
            for subtree in self.join(number, tally):
                if record := self.read(number, subtree, tally):
                    yield record
            self.note(number, tally)
        self.note_doubts()


def read_records(
    store: Store, harvest: Harvest, schemas: Sequence[Schema], history: Store | None = None
) -> Iterator[Record]:
    """The pages are arranged at once, and the records are read one at a time."""
    review(store, harvest)
    site = StoredSite(store, harvest, schemas, history)
    site.save_places()
    return site.records()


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
    index: SiteIndex, scope: CrawlScope, listed: Iterable[str], checked: Iterable[str]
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
