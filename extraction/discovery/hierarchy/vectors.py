"""Pages as tf·idf vectors, small enough to keep one for each page."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from heapq import nlargest
from math import log, sqrt
from zlib import crc32

from extraction.discovery.hierarchy.site import Member, SiteGraph

# Words are hashed, so that the table of their frequencies does not grow with the site.
SLOTS = 1 << 18
MAX_TERMS = 40
# A word on nearly every page may be the template's, or the subject that holds one book together.
EVERYWHERE = 0.9
WEIGHT_OF_EVERYWHERE = 0.5

Vector = tuple["array[int]", "array[float]"]


@dataclass(slots=True)
class Sum:
    """The sum of some pages' unit vectors. Dot products of sums give mean similarities."""

    weights: dict[int, float] = field(default_factory=dict)
    count: int = 0

    def dot(self, other: "Sum") -> float:
        small, large = sorted((self.weights, other.weights), key=len)
        return sum(weight * large.get(slot, 0.0) for slot, weight in small.items())

    @property
    def square(self) -> float:
        return self.dot(self)


def sum_of(vectors: Iterable[Vector]) -> Sum:
    total = Sum()
    for slots, weights in vectors:
        total.count += 1
        for slot, weight in zip(slots, weights, strict=True):
            total.weights[slot] = total.weights.get(slot, 0.0) + weight
    return total


def read_vectors(site: SiteGraph, wanted: Collection[Member]) -> dict[Member, Vector]:
    counted: dict[Member, Vector] = {}
    frequencies = array("I", bytes(4 * SLOTS))
    for url, page in site.pages():
        member = site.members.get(url)
        if member is None or member not in wanted or not page.words:
            continue
        counts: Counter[int] = Counter()
        for word, count in page.words.items():
            counts[crc32(word.encode(errors="replace")) % SLOTS] += count
        counted[member] = array("I", counts), array("f", counts.values())
        for slot in counts:
            frequencies[slot] += 1
    for member, vector in counted.items():
        counted[member] = _weighed(vector, frequencies, len(counted))
    return counted


def _weighed(counts: Vector, frequencies: "array[int]", pages: int) -> Vector:
    pairs = zip(*counts, strict=True)
    weighed = (((1 + log(count)) * _idf(frequencies[slot], pages), slot) for slot, count in pairs)
    terms = nlargest(MAX_TERMS, weighed)
    length = sqrt(sum(weight * weight for weight, _ in terms))
    return array("I", [slot for _, slot in terms]), array("f", [w / length for w, _ in terms])


def _idf(frequency: int, pages: int) -> float:
    is_everywhere = frequency >= EVERYWHERE * pages
    return log(1 + pages / frequency) * (WEIGHT_OF_EVERYWHERE if is_everywhere else 1)
