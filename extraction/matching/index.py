"""Finds a product's few candidates by its rarest words, so that none is compared with all."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import repeat
from math import fsum, log, sqrt
from operator import mul

from extraction.matching.profiles import Profile

CANDIDATES, LIKELY = 8, 2
# Of those with the very same code, page or words, as the variants of one product have.
MOST_EXACT = 50
# How many entries of the index one product may visit.
BUDGET = 3000
# A small catalogue cannot show that a word is common, so it counts as one of this size.
FEWEST_PRODUCTS = 1000
# Codes that differ only in a suffix, for a country or a finish, share this much.
CODE_STEM = 5


class Rarity:
    """How much a word or code tells: near 0 if most products have it, 1 if a single pair does."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        counts: Counter[str] = Counter()
        # Variants repeat their product's words.
        families = {profile.family: profile for profile in profiles}
        for profile in families.values():
            counts.update({*profile.words, *profile.stated, *profile.codes})
        total = max(len(families), FEWEST_PRODUCTS)
        # Among few products, even an everyday word is rare.
        self.trust = len(families) / total
        scale = log(total / 2)
        self._weights = {
            part: log((total + 1) / count) / scale for part, count in counts.items() if count > 2
        }

    def __call__(self, part: str) -> float:
        return self._weights.get(part, 1.0)

    def mass(self, parts: Iterable[str]) -> float:
        """The squared length of their tf·idf vector."""
        weights = list(map(self._weights.get, parts, repeat(1.0)))
        return fsum(map(mul, weights, weights))


class Index:
    def __init__(self, profiles: Sequence[Profile], rarity: Rarity) -> None:
        self._profiles = profiles
        self._rarity = rarity
        self._places: dict[str, list[int]] = defaultdict(list)
        self._variants: dict[str, list[int]] = defaultdict(list)
        self._lengths = []
        for place, profile in enumerate(profiles):
            for key in {*_keys(profile), *_exact_keys(profile)}:
                self._places[key].append(place)
            if profile.family != profile.id:
                self._variants[profile.family].append(place)
            self._lengths.append(sqrt(sqrt(rarity.mass(set(profile.words)))) or 1.0)

    def candidates(self, profile: Profile) -> list[Profile]:
        """Those with its GTIN or part number, and those that share the most with it."""
        lists = [(self._places[key], key) for key in set(_keys(profile)) if key in self._places]
        lists.sort(key=lambda one: (len(one[0]), one[1]))
        scores: dict[int, float] = defaultdict(float)
        visited = 0
        for places, key in lists:
            if visited and visited + len(places) > BUDGET:
                break
            visited += len(places)
            weight = self._rarity(key.removeprefix("^")) ** 2
            for place in places[:BUDGET]:
                scores[place] += weight
        lengths = self._lengths
        best = nlargest(CANDIDATES, scores, key=lambda place: scores[place] / lengths[place])
        for key in _exact_keys(profile):
            best += self._places.get(key, [])[:MOST_EXACT]
        # The right variant may be any of a likely product's.
        families = dict.fromkeys(self._profiles[place].family for place in best[:LIKELY])
        best += [one for key in families for one in self._variants.get(key, [])[:MOST_EXACT]]
        return [self._profiles[place] for place in dict.fromkeys(best)]


def _keys(profile: Profile) -> Iterator[str]:
    yield from profile.words
    yield from profile.stated
    for code in profile.codes:
        yield code
        if len(code) >= CODE_STEM:
            yield f"^{code[:CODE_STEM]}"


def _exact_keys(profile: Profile) -> Iterator[str]:
    if profile.gtin:
        yield f"#{profile.gtin}"
    if profile.url:
        yield f"#{profile.url.partition('//')[2].removeprefix('www.').rstrip('/')}"
    if profile.mpn:
        yield f"#{profile.mpn}"
    yield f"={hash(frozenset(profile.words))}"
