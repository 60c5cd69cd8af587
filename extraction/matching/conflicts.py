"""Differences that make two things different products, however alike the rest."""

from collections.abc import Collection

from extraction.matching.profiles import Profile, same_brand
from extraction.matching.traits import Measure, words_of


def conflict(ours: Profile, theirs: Profile) -> str | None:
    """What both state, and state differently."""
    a, b = ours.traits, theirs.traits
    if ours.gtin and theirs.gtin and ours.gtin != theirs.gtin:
        return "GTIN"
    if a.pack and b.pack and a.pack != b.pack:
        return "pack"
    if _disjoint(a.colours, b.colours):
        return "colour"
    if not (a.colours or b.colours) and _unlike(ours.colour, theirs.colour):
        return "colour"
    if _disjoint(a.sizes, b.sizes):
        return "size"
    if _disjoint(a.wearers, b.wearers):
        return "wearer"
    if quantity := _differing_quantity(a.measures, b.measures):
        return quantity
    # Two makers may give one number to unlike things.
    if ours.brand and theirs.brand and set(ours.words).isdisjoint(theirs.words):
        return None if same_brand(ours, theirs) else "brand"
    if ours.mpn and ours.mpn == theirs.mpn:
        return None
    if _is_accessory_of(ours, theirs) or _is_accessory_of(theirs, ours):
        return "kind"
    return "model" if _is_another_model(ours, theirs) else None


def _disjoint(ours: Collection[str], theirs: Collection[str]) -> bool:
    return bool(ours and theirs) and set(ours).isdisjoint(theirs)


def _unlike(ours: str, theirs: str) -> bool:
    return ours not in theirs and theirs not in ours


def _differing_quantity(ours: Collection[Measure], theirs: Collection[Measure]) -> str | None:
    """One for which each side has a value that the other lacks: 8 GB and 128 GB, or 8 and 256."""
    if not (ours and theirs):
        return None
    only_ours = {a.quantity for a in ours if not any(map(a.equals, theirs))}
    only_theirs = {b.quantity for b in theirs if not any(map(b.equals, ours))}
    return min(only_ours & only_theirs, default=None)


def _is_accessory_of(profile: Profile, other: Profile) -> bool:
    """Whether it names the other only as what it fits: "Case for Phone 15"."""
    fits, words = words_of("fits"), profile.words
    if fits.isdisjoint(words) or not fits.isdisjoint(other.words):
        return False
    place = next(n for n, word in enumerate(words) if word in fits)
    shared = [word for word in words[:place] if word in other.letters]
    return all(word in profile.brand or word in other.words[:1] for word in shared) and any(
        word in other.words for word in words[place:]
    )


def _is_another_model(ours: Profile, theirs: Profile) -> bool:
    if _is_renumbered(ours, theirs):
        return True
    only_ours = set(ours.words).difference(theirs.words, theirs.stated)
    only_theirs = set(theirs.words).difference(ours.words, ours.stated)
    # "Phone 15" and "Phone 15 Pro".
    differences = only_ours | only_theirs
    if differences and differences <= words_of("edition"):
        return ours.letters != theirs.letters
    # "KX200B" and "KX200W", in names that are otherwise the same.
    if len(only_ours) == len(only_theirs) == 1:
        mine, other = *only_ours, *only_theirs
        for a in ours.codes:
            for b in theirs.codes:
                if a.endswith(mine) and b.endswith(other) and len(a) == len(b):
                    return True
    return False


def _is_renumbered(ours: Profile, theirs: Profile) -> bool:
    """Whether one word is followed by a number in each name that the other name lacks."""
    mine, others = _numbers_after(ours, theirs), _numbers_after(theirs, ours)
    return not mine.isdisjoint(others)


def _numbers_after(profile: Profile, other: Profile) -> set[str]:
    measured = {one.written for one in profile.traits.measures}
    measured.add(str(profile.traits.pack))
    words = set()
    for word, number in zip(profile.words, profile.words[1:], strict=False):
        if not number[0].isdigit() or word[0].isdigit() or number in measured:
            continue
        if word in profile.traits.colours:
            continue
        if number not in (*other.words, *other.stated) and not (
            len(number) > 2 and number in other.letters
        ):
            words.add(word)
    return words
