"""The record: typed values, each with the evidence for it."""

from dataclasses import dataclass, field
from typing import Any, Literal

Method = Literal["visual", "query", "markup", "override", "taught"]
USERS_METHODS = ("override", "taught")


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """Where a value was read."""

    text: str
    label: str | None = None
    page: str | None
    xpath: str
    method: Method
    # The chance that the field is right.
    confidence: float | None = None

    @property
    def is_users(self) -> bool:
        return self.method in USERS_METHODS

    def to_dict(self) -> dict[str, Any]:
        names = ("text", "label", "page", "xpath", "method")
        found = {name: value for name in names if (value := getattr(self, name)) is not None}
        return (
            found if self.confidence is None else found | {"confidence": round(self.confidence, 2)}
        )


@dataclass(frozen=True, slots=True)
class Attribute:
    """A label, less its colon, and its value, both as shown."""

    name: str
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Rival:
    """A text that could have been a term's value, and why it was not."""

    term: str
    text: str
    xpath: str
    reason: str


@dataclass(slots=True, kw_only=True)
class Record:
    """One thing. `fields` holds JSON values only: money is a decimal string, a date ISO 8601."""

    id: str | None = None
    site: str | None = None
    schema: str
    url: str | None
    document: str | None = None
    path: list[str] = field(default_factory=list)
    block: str
    fields: dict[str, Any] = field(default_factory=dict)
    attributes: list[Attribute] = field(default_factory=list)
    evidence: dict[str, Evidence] = field(default_factory=dict)
    confidence: float = 0.0
    # The other cells of the row in the user's list of pages that led to it.
    row: list[Attribute] = field(default_factory=list)
    # The pages that a joined record rests on, and those of them that could not be read.
    pages: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    # The template of the page that it was read from, which stays the same from night to night.
    template: str = ""
    # Of each value that a user's pipeline has changed, a digest of what was read.
    edits: dict[str, str] = field(default_factory=dict)
    # Filled only when an explanation is asked for, and never stored.
    rivals: list[Rival] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        """The record in the documented shape, ready for JSON."""
        row = [{"name": one.name, "value": one.value} for one in self.row]
        return {
            "_id": self.id,
            "site": self.site,
            "schema": self.schema,
            "url": self.url,
            "document": self.document,
            "path": list(self.path),
            "block": self.block,
            "fields": dict(self.fields),
            "attributes": [{"name": one.name, "value": one.value} for one in self.attributes],
            "evidence": {name: proof.to_dict() for name, proof in self.evidence.items()},
            "confidence": round(self.confidence, 2),
            **({"row": row} if row else {}),
        }
