"""What a user's item pipelines made of a record. Only a harvest runs them, so a rereading must
leave their work as it is, and their work is no news of the site.

A record's `edits` has, for each value that they changed, a digest of the value as it was read.
The value itself may be just what they were meant to remove.
"""

from crawler.store.models import Json, digest
from crawler.store.values import ATTRIBUTES, values_of
from extraction.doubts import Doubt

# The parts of a record that are not among its values, under names that no term has.
URL, PATH = "record url", "record path"
PARTS = {URL: "url", PATH: "path", ATTRIBUTES: ATTRIBUTES}


def edits_of(read: Json, edited: Json) -> dict[str, str]:
    before, after = _editable(read), _editable(edited)
    differing = (name for name in before | after if before.get(name) != after.get(name))
    return {name: digest(before.get(name)) for name in differing}


def read_alike(one: Json, other: Json) -> set[str]:
    """The edited values that were the same in both records before any pipeline had them."""
    names = {*_edits(one), *_edits(other)}
    return {name for name in names if _as_read(one, name) == _as_read(other, name)}


def take_edits(old: Json, read: Json) -> set[str]:
    """Give a record that no pipeline has had the values that they gave the stored one.

    Returns the names of those that are now read otherwise, and so are out of date.
    """
    if not (edits := dict(_edits(old))):
        return set()
    outdated = set()
    unread = set(old["stale"] or ())
    if read["unread"]:
        unread |= {ATTRIBUTES, *(edits.keys() - _editable(read).keys())}
    for name in edits.keys() - unread:
        edits[name] = _as_read(read, name)
        if edits[name] != old["edits"][name]:
            outdated.add(name)
    for name in edits:
        if name in PARTS:
            read[PARTS[name]] = old[PARTS[name]]
            continue
        for part in ("fields", "evidence"):
            if name in old[part]:
                read[part][name] = old[part][name]
            else:
                read[part].pop(name, None)
    read["edits"] = edits
    return outdated


def keep_unread_edits(old: Json, new: Json) -> None:
    """A value that stands for want of its page stands as it was edited."""
    if _edits(old) and (new["stale"] or new["unread"]):
        was, now = _editable(old), _editable(new)
        kept = {name: one for name, one in old["edits"].items() if was.get(name) == now.get(name)}
        new["edits"] = _edits(new) | kept or None


def waiting_doubt(values: int, records: int) -> Doubt:
    """Of a rereading, with the numbers of outdated values and of records that it left out."""
    return Doubt(
        kind="pipelines",
        message=f"Your item pipelines run only in a harvest, so {values:,} of the values that they "
        f"edit and {records:,} of the records wait for the next one.",
        count=values + records,
        examples=[],
        advice="harvest the site again",
    )


def _edits(record: Json) -> dict[str, str]:
    return record.get("edits") or {}


def _as_read(record: Json, name: str) -> str:
    return _edits(record).get(name) or digest(_editable(record).get(name))


def _editable(record: Json) -> Json:
    return values_of(record) | {URL: record["url"], PATH: record["path"]}
