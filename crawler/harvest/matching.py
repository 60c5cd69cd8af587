"""Pairs a harvest's records with the stored ones that are the same things."""

import re
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain, count, groupby

import msgspec

from extraction.identity import Marks, first_id

# A name that was reworded keeps at least this much of its letters.
SIMILAR_NAMES = 0.6
LONGEST_COMPARED = 200
EDITION = re.compile(r"/[a-zA-Z]{2}(?:[-_][a-zA-Z]{2})?/")

Keys = list[tuple[object, ...]]


def _edition(marks: Marks) -> str:
    """Under /de/ and /at/, a shop sells the same codes at other prices."""
    found = EDITION.match(marks.page)
    return found[0].lower() if found else ""


def _anyhow(old: Marks, new: Marks) -> bool:
    return True


def _codes_agree(old: Marks, new: Marks) -> bool:
    return all(new.codes.get(term, code) == code for term, code in old.codes.items())


def _nothing_disagrees(old: Marks, new: Marks) -> bool:
    traits = zip(old.traits.split("\t"), new.traits.split("\t"), strict=False)
    return _codes_agree(old, new) and all(a == b or not (a and b) for a, b in traits)


def _names_are_similar(old: Marks, new: Marks) -> bool:
    names = old.name[:LONGEST_COMPARED], new.name[:LONGEST_COMPARED]
    return SequenceMatcher(None, *names).ratio() >= SIMILAR_NAMES


def _page_is_not_reused(old: Marks, new: Marks) -> bool:
    """A shop may give an old product's address to a new one, so more than that must be the same."""
    if not new.own_page or old.name == new.name:
        return new.own_page
    if shared := old.codes.keys() & new.codes.keys():
        return any(old.codes[term] == new.codes[term] for term in shared)
    same = [new.looks[term] == look for term, look in old.looks.items() if term in new.looks]
    if old.figures and new.figures:
        same.append(old.figures == new.figures)
    if _names_are_similar(old, new):
        return any(same) or len(same) < 2
    return 2 * sum(same) > len(same)


def _only_reworded(old: Marks, new: Marks) -> bool:
    return not new.own_page and _codes_agree(old, new) and _names_are_similar(old, new)


def _only_redescribed(old: Marks, new: Marks) -> bool:
    return _nothing_disagrees(old, new) or (old.figures == new.figures and _codes_agree(old, new))


@dataclass(frozen=True)
class Rule:
    """Two records are one thing if they, and no others that are still unpaired, share a key."""

    keys: Callable[[Marks], Keys]
    fits: Callable[[Marks, Marks], bool] = _anyhow
    # Records that nothing tells apart are paired in their order.
    twins: bool = False
    # The stored record must have left its old place; one in another category is another thing.
    moved: bool = False
    # No record at all may share the key, paired or not.
    exclusive: bool = False


# The surest first.
RULES = (
    # Rows of one name may differ only in their pictures, or in their places.
    Rule(lambda m: [(m.page, m.name, m.codes, m.traits, m.figures, m.looks, m.block)], twins=True),
    Rule(lambda m: [(m.page, m.name, m.codes, m.traits, m.figures, m.looks)], twins=True),
    Rule(lambda m: [(m.page, m.name, m.codes, m.traits, m.looks)] if m.looks else []),
    Rule(lambda m: [(m.page, m.name, m.codes, m.traits, m.figures)], twins=True),
    # A new price.
    Rule(lambda m: [(m.page, m.name, m.codes, m.traits)], twins=True),
    # A new name.
    Rule(lambda m: [(m.page, m.codes)] if m.codes else []),
    # A new URL.
    Rule(lambda m: [(m.name, _edition(m), code) for code in m.codes.items()], _nothing_disagrees),
    Rule(lambda m: [(m.name, code) for code in m.codes.items()], _nothing_disagrees, moved=True),
    Rule(lambda m: [(m.name, m.codes, m.figures)] if m.codes else [], twins=True, moved=True),
    # A new URL and a new name.
    Rule(lambda m: [(code,) for code in m.codes.items()], moved=True, exclusive=True),
    Rule(lambda m: [(code,) for code in m.codes.items()], _names_are_similar, moved=True),
    # A page of its own, reworded.
    Rule(lambda m: [(m.page,)], _page_is_not_reused),
    # With no code to go by: a new URL, or a row on another page or with another column.
    Rule(lambda m: [(m.name, m.traits, m.figures)], _codes_agree, twins=True, moved=True),
    Rule(lambda m: [(m.name, m.traits)] if m.name else [], _codes_agree, moved=True),
    Rule(lambda m: [(m.name,)] if m.name else [], _only_redescribed, moved=True),
    # A row with no code and a new name.
    Rule(lambda m: [(m.page, m.traits, m.figures)] if m.figures else [], _only_reworded),
)
# For two readings of the very same pages, in which nothing can have come, gone or moved.
SAME_PAGE_RULES = (
    *RULES,
    Rule(lambda m: [(m.page, m.block)]),
    Rule(lambda m: [(m.page,)], lambda old, new: old.own_page or new.own_page),
)

TABLES = """
CREATE TABLE old (id PRIMARY KEY, schema, marks, missed) WITHOUT ROWID;
CREATE TABLE new (position INTEGER PRIMARY KEY, schema, marks);
CREATE TABLE pairs (position INTEGER PRIMARY KEY, id UNIQUE);
CREATE TABLE keys (key, is_new, who, marks, free);
"""
MARKS = msgspec.json.Decoder(Marks)


class Matching:
    """It works on disk, so that a catalogue of any size fits."""

    def __init__(self, site: str, scratch: sqlite3.Connection) -> None:
        self._site = site
        self._scratch = scratch
        self._impostors: set[str] = set()
        self.found_count = 0
        scratch.executescript(TABLES)

    def add_stored(self, record: str, schema: str, marks: Marks, missed: bool) -> None:
        """`missed`: unless it is paired, it has left a place where it was shown."""
        row = [record, schema, msgspec.json.encode(marks), missed]
        self._scratch.execute("INSERT INTO old VALUES (?, ?, ?, ?)", row)

    def add_found(self, position: int, schema: str, marks: Marks) -> None:
        row = [position, schema, msgspec.json.encode(marks)]
        self._scratch.execute("INSERT INTO new VALUES (?, ?, ?)", row)
        self.found_count += 1

    def settle(self, carried: Collection[str]) -> None:
        """Give each found record the id of its stored one, or else a new id.

        `carried` are the addresses for which an earlier harvest's copy stands in.
        """
        self.pair(RULES)
        self._name_the_rest(self._find_impostors(carried))

    def pair(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            if self._count("pairs") in (self._count("old"), self._count("new")):
                break
            self._apply(rule)

    def pairs(self) -> Iterator[tuple[int, str]]:
        """The position and the id of each found record that has one."""
        return iter(self._scratch.execute("SELECT position, id FROM pairs"))

    def is_impostor(self, record: str) -> bool:
        """Whether a new record only repeats a known one: at the address of one that is missing,
        or at a new address while a copy of its old page still stands in for it."""
        return record in self._impostors

    def ids(self) -> Iterator[str]:
        """The ids of the found records, in their order."""
        return (key for (key,) in self._scratch.execute("SELECT id FROM pairs ORDER BY position"))

    def unpaired(self) -> Iterator[str]:
        """The stored records that were not found."""
        query = "SELECT id FROM old WHERE id NOT IN (SELECT id FROM pairs)"
        return (key for (key,) in self._scratch.execute(query))

    def _count(self, table: str) -> int:
        return int(self._scratch.execute(f"SELECT count(*) FROM {table}").fetchone()[0])

    def _apply(self, rule: Rule) -> None:
        execute = self._scratch.execute
        execute("DELETE FROM keys")
        candidates = execute(
            "SELECT * FROM ("
            " SELECT 0, id, schema, marks, id NOT IN (SELECT id FROM pairs) AND (missed OR NOT ?)"
            " AS free FROM old UNION ALL"
            " SELECT 1, position, schema, marks, position NOT IN (SELECT position FROM pairs)"
            " FROM new) WHERE free OR ?",
            [rule.moved, rule.exclusive],
        )
        keys = (
            (msgspec.json.encode([schema, key]), is_new, who, marks, free)
            for is_new, who, schema, marks, free in candidates
            for key in rule.keys(MARKS.decode(marks))
        )
        self._scratch.executemany("INSERT INTO keys VALUES (?, ?, ?, ?, ?)", keys)
        pairs = _pairs(rule, execute("SELECT * FROM keys ORDER BY key, is_new, who"))
        self._scratch.executemany("INSERT OR IGNORE INTO pairs VALUES (?, ?)", pairs)

    def _name_the_rest(self, impostors: set[int]) -> None:
        execute = self._scratch.execute
        taken = "SELECT 1 FROM old WHERE id = :id UNION ALL SELECT 1 FROM pairs WHERE id = :id"
        for position, schema, packed in execute(
            "SELECT * FROM new WHERE position NOT IN (SELECT position FROM pairs) ORDER BY position"
        ):
            marks = MARKS.decode(packed)
            # Counting twins from the position spares a thousand like rows from a million tries.
            keys = (first_id(self._site, schema, marks, n) for n in chain([0], count(position + 1)))
            key = next(key for key in keys if not execute(taken, {"id": key}).fetchone())
            execute("INSERT INTO pairs VALUES (?, ?)", [position, key])
            if position in impostors:
                self._impostors.add(key)

    def _find_impostors(self, carried: Collection[str]) -> set[int]:
        def marks(query: str) -> Iterator[tuple[int, Marks]]:
            return ((who, MARKS.decode(packed)) for who, packed in self._scratch.execute(query))

        missing = marks("SELECT 0, marks FROM old WHERE id NOT IN (SELECT id FROM pairs)")
        vacated = {one.page for _, one in missing if one.own_page}
        paired = "SELECT position, marks FROM new WHERE position {} IN (SELECT position FROM pairs)"
        suspects: dict[str, list[tuple[int, Marks]]] = {}
        for position, one in marks(paired.format("NOT")) if vacated or carried else ():
            if one.page in vacated or (carried and one.codes):
                suspects.setdefault(repr((one.name, one.codes)), []).append((position, one))
        impostors = set()
        for _, known in marks(paired.format("")) if suspects else ():
            for position, one in suspects.get(repr((known.name, known.codes)), ()):
                if _nothing_disagrees(known, one) and (
                    one.page in vacated or known.page in carried
                ):
                    impostors.add(position)
        return impostors


def _pairs(
    rule: Rule, keyed: Iterable[tuple[bytes, int, object, bytes, int]]
) -> Iterator[tuple[object, object]]:
    """The position and the id of each pair among rows that are sorted by key."""
    for _, group in groupby(keyed, key=lambda row: row[0]):
        rows = list(group)
        old, new = [row for row in rows if not row[1]], [row for row in rows if row[1]]
        if not rule.twins and len(rows) > 2:
            continue
        for (_, _, key, was, old_free), (_, _, position, now, new_free) in zip(
            old, new, strict=False
        ):
            if old_free and new_free and rule.fits(MARKS.decode(was), MARKS.decode(now)):
                yield position, key
