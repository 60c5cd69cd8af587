"""What becomes of lessons and overrides after a redesign: found again by value, or withheld."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from extraction.schemas import Schema
from extraction.sdom.candidate import key_of
from extraction.sdom.ranking import gain
from extraction.sdom.reading import Draft, Reading

# By the address of a record's page, the values that a lesson or an override gave it last time.
Corrected = Mapping[str, Mapping[str, Any]]

# A correction is lost when it misses this share of the pages that it matched. Fewer are on sale.
LOST_SHARE = 0.3
# A slot takes a lost lesson's place when it holds the stored value on this share of those pages.
FOUND_SHARE = 0.6


class Corrections:
    def __init__(
        self, corrected: Corrected, read: Callable[[str], Reading | None], schema: Schema
    ) -> None:
        taught = {lesson.term for lesson in schema.lessons if lesson.slot}
        # By term: the slot that has taken a lesson's place; and the terms for which none has.
        self.relearnt: dict[str, str] = {}
        self.lost: set[str] = set()
        terms = schema.corrected_terms
        known = {term: Counter[str]() for term in terms}
        matched, missed = Counter[str](), Counter[str]()
        for url, values in corrected.items():
            reading = read(url)
            drafts = reading.drafts if reading else []
            for term in (term for term in terms if term in values and drafts):
                found = [one for draft in drafts for one in draft.candidates.get(term, ())]
                if any(one.is_users for one in found):
                    matched[term] += 1
                else:
                    missed[term] += 1
                    known[term].update(
                        {one.slot for one in found if one.key == key_of(values[term])}
                    )
        for term, count in missed.items():
            if count < LOST_SHARE * (count + matched[term]):
                continue
            agreeing, slot = max(((n, slot) for slot, n in known[term].items()), default=(0, ""))
            if term in taught and slot and agreeing >= FOUND_SHARE * count:
                self.relearnt[term] = slot
            else:
                self.lost.add(term)

    def apply(self, draft: Draft) -> None:
        for term, slot in self.relearnt.items():
            for one in draft.candidates.get(term, ()):
                if one.slot == slot and not one.is_users:
                    one.method = "taught"
                    one.score += gain({"chosen_by_the_user": 1}, ("any",))
