"""What the store holds about harvests and their pages."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, Literal
from urllib.parse import urlsplit

import msgspec

from crawler.errors import Status
from extraction.doubts import Doubt
from extraction.identity import Shape, address

Json = dict[str, Any]
# "running" also covers an interrupted harvest: it is then one without live workers.
HarvestState = Literal["running", "publishing", "published", "held", "failed", "abandoned"]
# dead: a broken link. lost: an error, block or limit kept it from us. left: not fetched, by choice.
PageState = Literal["read", "alias", "dead", "lost", "left"]

# Why a record changed: the site did, or the same pages were read in another way.
Cause = Literal["site", "reading"]

# The kinds of queued link that no page has. They ask after a missing record: for its page, and for
# a later page of its listing.
CHECK, CHECK_NEXT = CHECKS = ("check", "check next")
# A link to a product that the walk is found to have missed.
SOUGHT = "sought"
# A link to a listing's next page that the site did not give.
GUESSED = "guessed"
CONTINUING = ("next", GUESSED)
CHANGE_KINDS = ("new", "changed", "gone", "back")
UNFINISHED = ("running", "publishing")
DIGEST_BYTES = 16


def now() -> datetime:
    """The time in UTC, to the millisecond, which is as fine as MongoDB keeps it."""
    moment = datetime.now(UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def content_hash(content: bytes) -> str:
    """The name under which a page's or stylesheet's source is kept."""
    return blake2b(content, digest_size=DIGEST_BYTES).hexdigest()


def digest(*parts: object) -> str:
    """A short name for these JSON values."""
    return content_hash(msgspec.json.encode(parts, order="sorted"))[:16]


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """What a harvest was asked to do. It holds no credentials."""

    site: str
    start: str
    schemas: tuple[str, ...] = ("product",)
    scope: str = "document"
    follow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    # For the scope "list": the path of the file that names its pages.
    listed: str = ""
    # All else that a resumed harvest, or the workers of a shared one, must agree on.
    arguments: Json = field(default_factory=dict)

    @property
    def key(self) -> str:
        """The same for each night's harvest; only one harvest with a key runs at a time."""
        return digest(self.territory, sorted(self.schemas))

    @property
    def territory(self) -> str:
        """The same for jobs that walk the same pages, on whichever domain the site now is."""
        source = (self.listed, self.server) if self.listed else ()
        return digest(self.site, address(self.start), self.scope, self.follow, self.deny, *source)

    @property
    def rereads(self) -> str | None:
        """The id of the harvest whose stored pages it reads, instead of the site."""
        return self.arguments.get("pages_from")

    @property
    def server(self) -> str:
        return urlsplit(self.start).netloc

    def differences(self, other: "Job") -> list[str]:
        """The names of the arguments on which two jobs disagree."""
        ours, theirs = self._flat(), other._flat()
        return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))

    def _flat(self) -> Json:
        flat: Json = msgspec.json.decode(msgspec.json.encode(self))
        arguments: Json = flat.pop("arguments")
        return flat | arguments


@dataclass(frozen=True, slots=True, kw_only=True)
class Loss:
    """A page that could not be read."""

    url: str
    cause: str
    listing: bool = False


@dataclass(slots=True, kw_only=True)
class Harvest:
    """One run of a job, however many processes and restarts it took."""

    id: str
    job: Job
    # Its place in the store's sequence. Only this orders harvests, as a clock can be wrong.
    seq: int = 0
    name: str | None = None
    state: HarvestState = "running"
    started: datetime
    finished: datetime | None = None
    # Of a rereading: when the harvest began that fetched its pages.
    fetched: datetime | None = None
    # The same for harvests that read the same pages alike.
    reading: str = ""
    outcome: Literal["complete", "partial", "drift", "failed"] | None = None
    # Sentences that say why the outcome is not "complete".
    reasons: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    budget_spent: bool = False
    # pages, lost, dead, left, documents; records, priced, stale; new, changed, gone, back; and
    # kept, for lack of news.
    counts: dict[str, int] = field(default_factory=dict)
    # The first of the lost pages; all of them are among the harvest's pages.
    lost: list[Loss] = field(default_factory=list)
    # The spider's own figures and warnings.
    stats: Json = field(default_factory=dict)
    # What publishing needs to know of each schema, so that it needs no schema file.
    shapes: list[Shape] = field(default_factory=list)
    pruned: bool = False

    def shapes_by_name(self) -> dict[str, Shape]:
        return {shape.name: shape for shape in self.shapes}

    @property
    def is_rereading(self) -> bool:
        """Whether it read another harvest's stored pages, and asked the site nothing."""
        return self.job.rereads is not None

    @property
    def seen_at(self) -> datetime:
        """The time that its records were last seen at."""
        return self.fetched or self.started

    @property
    def status(self) -> Status:
        """The exit status of a harvest that has ended."""
        if self.outcome == "complete":
            return Status.COMPLETE
        return Status.PARTIAL if self.outcome in ("partial", "drift") else Status.FAILED


@dataclass(frozen=True, slots=True, kw_only=True)
class Worker:
    """A process that has the store open for writing."""

    id: str
    host: str
    pid: int
    # Equal for processes that can see each other's pids; and when this one began.
    machine: str
    born: str
    since: datetime
    beat: datetime
    harvest: str | None = None
    progress: Json = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class QueuedLink:
    """A link that a page wants followed. `url` is in normal form, as pages are stored."""

    url: str
    priority: int = 0
    referrer: str | None = None
    kind: str = "down"
    depth: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Place:
    """Where a page stands in the site's hierarchy."""

    parent: str | None
    document: str
    path: tuple[str, ...] = ()
    relation: str = "down"
    reason: str = ""


@dataclass(slots=True, kw_only=True)
class StoredPage:
    """What became of one address in one harvest."""

    url: str
    state: PageState = "read"
    alias_of: str | None = None
    status: int | None = None
    cause: str | None = None
    # It lists records or leads to them; for a page that was not read, it is thought to.
    listing: bool = False
    kind: str | None = None
    title: str | None = None
    referrer: str | None = None
    content_hash: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    encoding: str | None = None
    rendered: bool = False
    # The content hash of each stylesheet, by its URL.
    sheets: dict[str, str] = field(default_factory=dict)
    # `summary` is a cache: it may be decoded only while `analysis_key` is the current one.
    analysis_key: str | None = None
    summary: bytes = b""
    wants: list[QueuedLink] = field(default_factory=list)
    # Why its links were followed or left, and whatever else the spider notes; JSON values only.
    reasons: Json = field(default_factory=dict)
    notes: Json = field(default_factory=dict)
    # None until the harvest is arranged, and for a page outside the scope.
    place: Place | None = None
    # When it was fetched, in the store's sequence and by the clock. Storing a new page sets them.
    seq: int | None = field(default=None, compare=False)
    fetched: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredSheet:
    """A stylesheet as one harvest had it; without a hash, it could not be had."""

    url: str
    content_hash: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    encoding: str | None = None
    # What kept it from us, unless the site says that there is no such sheet.
    cause: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class LogicalDocument:
    """A logical document, named by its index page."""

    url: str
    title: str | None
    parent: str | None
    pages: int
