"""What speaks for and against two products being one. Each signal lies between 0 and 1.

None tells which side is which, or uses anything but what any shop's catalogue has.
"""

from math import log, sqrt

from rapidfuzz.distance import OSA, Prefix

from extraction.matching.index import CODE_STEM, Rarity
from extraction.matching.profiles import Profile, same_brand
from extraction.matching.traits import words_of
from extraction.vocabulary.matching import FIRST_UNSPACED

Signals = dict[str, float]

# A shorter word stands inside another by chance.
SHORTEST_INSIDE = 4
SHORTEST_MISSPELT = 6
# A code of this length is not shared by chance.
TELLING_CODE = 7
MANY_WORDS = 12
SIMILAR_CODES = 0.6
# Prices are as far apart as can matter when one is this many times the other.
FARTHEST_PRICES = 4


def signals_of(ours: Profile, theirs: Profile, rarity: Rarity) -> Signals:
    return {
        **_names(ours, theirs, rarity),
        **_codes(ours, theirs, rarity),
        **_part_numbers(ours, theirs),
        **_brands(ours, theirs),
        **_traits(ours, theirs),
        **_prices(ours, theirs),
    }


def shared_codes(ours: Profile, theirs: Profile) -> list[str]:
    return [
        *(code for code in ours.codes if _has_code(theirs, code)),
        *(code for code in theirs.codes if _has_code(ours, code)),
    ]


def _has_code(profile: Profile, code: str) -> bool:
    """`kx20` stands in `kx20b`, but not in `kx200`."""
    if code in profile.codes or code not in profile.letters:
        return code in profile.codes
    rests = [other.partition(code)[2] for other in profile.codes]
    return not (code[-1].isdigit() and any(rest[:1].isdigit() for rest in rests))


def _names(ours: Profile, theirs: Profile, rarity: Rarity) -> Signals:
    """One name may say more than the other. When each says what the other does not, they differ."""
    lacking = _lacking(ours, theirs), _lacking(theirs, ours)
    covered, rarest, numbers = [], [], []
    for profile, words in zip((ours, theirs), lacking, strict=True):
        covered.append(1 - rarity.mass(words) / (rarity.mass(set(profile.words)) or 1.0))
        rarest.append(max((rarity(word) for word in words if word.isalpha()), default=0.0))
        numbers.append(sum(word[0].isdigit() for word in words))
    either = {*lacking[0], *lacking[1]}
    found = {*ours.words, *theirs.words} - either
    names = [word for word in found if len(word) >= SHORTEST_MISSPELT and word.isalpha()]
    return {
        "words_shared": sqrt(max(covered[0] * covered[1], 0.0)),
        "same_words": not either and "brands_differ" not in _brands(ours, theirs),
        "one_name_within_the_other": any(
            len(profile.words) > 1 and not words
            for profile, words in zip((ours, theirs), lacking, strict=True)
        ),
        "words_only_on_one_side": min(max(map(len, lacking)), MANY_WORDS) / MANY_WORDS,
        "rare_word_shared": max(map(rarity, names), default=0.0) ** 4 * rarity.trust,
        "rare_word_on_each_side": min(rarest),
        "word_exchanged": all(rarest) and max(map(len, lacking)) <= 2,
        "number_on_each_side": min(*numbers, 2) / 2,
        "edition_on_one_side": not either.isdisjoint(words_of("edition")),
        "substitute_on_one_side": not either.isdisjoint(words_of("substitute")),
    }


def _lacking(profile: Profile, other: Profile) -> list[str]:
    """The words that the other does not have, even run together, misspelt or in its description."""
    lacking = []
    converted = [
        a.written for a in profile.traits.measures if any(map(a.equals, other.traits.measures))
    ]
    for word in sorted(set(profile.words).difference(other.words, other.stated, converted)):
        is_telling = len(word) >= SHORTEST_INSIDE or word >= FIRST_UNSPACED
        # "Alder" does not stand in "Calder".
        is_part = any(word in (one[1:], one[2:]) for one in other.words) and word < FIRST_UNSPACED
        if is_telling and not is_part and word.removesuffix("s") in other.all_letters:
            continue
        if any(word in code and code in other.all_letters for code in profile.codes):
            continue
        may_be_misspelt = len(word) >= SHORTEST_MISSPELT and word.isalpha()
        if may_be_misspelt and any(_is_misspelling(word, one) for one in other.words):
            continue
        lacking.append(word)
    return lacking


def _is_misspelling(word: str, other: str) -> bool:
    return word[0] == other[0] and OSA.distance(word, other, score_cutoff=1) <= 1


def _codes(ours: Profile, theirs: Profile, rarity: Rarity) -> Signals:
    """A rare code in both says nearly all; two that nearly agree are siblings."""

    def worth(code: str) -> float:
        return rarity(code) ** 3 * min(len(code), TELLING_CODE) / TELLING_CODE

    shared = shared_codes(ours, theirs)
    only_ours, only_theirs = (
        [code for code in profile.codes if not any(one in code for one in shared)]
        for profile in (ours, theirs)
    )
    described = [code for code in only_ours if _describes(theirs, code)]
    described += [code for code in only_theirs if _describes(ours, code)]
    stem = sibling = 0.0
    for a in only_ours:
        for b in only_theirs:
            likeness = OSA.normalized_similarity(a, b, score_cutoff=SIMILAR_CODES)
            if Prefix.similarity(a, b) >= CODE_STEM and _digits(a) == _digits(b):
                stem = max(stem, Prefix.normalized_similarity(a, b))
            elif likeness:
                sibling = 1.0
    codes = ours.codes + theirs.codes
    unshared = [max(map(worth, some), default=0.0) for some in (only_ours, only_theirs)]
    return {
        "code_shared": max(map(worth, shared), default=0.0),
        "code_equal": max(map(worth, set(ours.codes).intersection(theirs.codes)), default=0.0),
        "code_in_description": 0.0 if shared else max(map(worth, described), default=0.0),
        "code_with_another_ending": stem,
        "code_of_a_sibling": sibling,
        "code_extended": any(a != b and a in b for a in shared for b in codes if b not in shared),
        "code_on_each_side": min(unshared),
        "second_code_on_each_side": min(unshared) if shared else 0.0,
    }


def _describes(profile: Profile, code: str) -> bool:
    return code in profile.all_letters[len(profile.letters) :]


def _digits(code: str) -> str:
    return "".join(filter(str.isdigit, code))


def _part_numbers(ours: Profile, theirs: Profile) -> Signals:
    """A stated part number is the product's own, where a code in a name may be another's."""
    found = [
        len(one.mpn) >= SHORTEST_INSIDE and one.mpn in other.letters
        for one, other in ((ours, theirs), (theirs, ours))
    ]
    are_coded = ours.mpn in ours.codes and theirs.mpn in theirs.codes
    differ = are_coded and ours.mpn != theirs.mpn
    return {
        "part_number_equal": bool(ours.mpn) and ours.mpn == theirs.mpn,
        "part_number_found": any(found),
        "part_numbers_differ": differ and not any(found),
        "part_number_extended": differ and any(found),
    }


def _brands(ours: Profile, theirs: Profile) -> Signals:
    """Where no brand is stated, a name tends to begin with it."""
    if same_brand(ours, theirs):
        return {}
    if ours.brand and theirs.brand:
        return {"brands_differ": 1.0}
    begins = [a.words[0] in b.all_letters for a, b in ((ours, theirs), (theirs, ours)) if a.words]
    return {"first_words_differ": not any(begins)}


def _traits(ours: Profile, theirs: Profile) -> Signals:
    """Those that both state do not conflict, or the pair would have been ruled out."""
    a, b = ours.traits, theirs.traits
    return {
        "colour_on_one_side": bool(a.colours) != bool(b.colours),
        "colour_shared": bool(a.colours) and set(a.colours) == set(b.colours),
        "pack_on_one_side": (a.pack or 1) != (b.pack or 1),
    }


def _prices(ours: Profile, theirs: Profile) -> Signals:
    currencies = {ours.currency, theirs.currency} - {None}
    if not (ours.price and theirs.price) or len(currencies) > 1:
        return {}
    gap = min(abs(log(ours.price / theirs.price)) / log(FARTHEST_PRICES), 1.0)
    return {"prices_close": (1 - gap) ** 16, "prices_apart": gap}
