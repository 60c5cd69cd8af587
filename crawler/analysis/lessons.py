"""A site's lessons, in the form in which the store keeps them."""

from dataclasses import dataclass

import msgspec

from crawler.store import Store
from crawler.store.models import Json
from extraction.schemas import Lesson


@dataclass(slots=True, kw_only=True)
class Taught:
    schema: str
    # What the user said, and of which record.
    said: str
    record: str
    url: str | None
    # It has one of these two.
    lesson: Lesson | None = None
    currency: str | None = None

    def to_json(self) -> Json:
        content: Json = msgspec.to_builtins(self)
        return content


def lessons_of(store: Store, site: str) -> dict[str, Taught]:
    """By their ids, the oldest first."""
    return {key: msgspec.convert(one, Taught) for key, one in store.lessons.of_site(site).items()}
