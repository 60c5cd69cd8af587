"""Cutting the hierarchy into logical documents where the words change."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from extraction.discovery.addresses import directory
from extraction.discovery.hierarchy.evidence import Sign, relation_of
from extraction.discovery.hierarchy.site import Member, SiteGraph
from extraction.discovery.hierarchy.vectors import Sum, read_vectors, sum_of
from extraction.discovery.model import Relation, Role
from extraction.discovery.numbering import number_of
from extraction.html.urls import address

# Each page's parent, and the signs that chose it. Parents come first; the start is its own.
Branches = dict[Member, tuple[Member, Sign]]

MIN_PAGES = 3
# An entry with its sub-pages is no larger than this, and stays with its listing.
MAX_ENTRY_PAGES = 5
# A document begins no deeper than this in the one that links to it.
MAX_DEPTH = 6
# A branch is cut when it is less like the rest than this share of how alike the rest's chapters
# are. Chapters of real books stay above a half, and books on other subjects below 0.4.
MAX_SHARE_OF_USUAL = 0.42
# A page is a shelf when most pages beneath it are in books, each with its own directory, reading
# order or subject.
MIN_BOOKS = 2
MIN_SHARE_IN_BOOKS = 0.7
# A small shelf may be one book whose chapters have directories, unless they share this little
# and "Next" does not lead into them.
MAX_SMALL_SHELF = 100
LITTLE_IN_COMMON = 0.03
# Books that only their words tell apart are less like each other than this share of how alike
# their own pages are.
MAX_SHARE_OF_OWN = 0.3
# Below this, a likeness is too slight to measure another by.
MIN_LIKENESS = 0.015
# Pages as unlike as this share no subject at all, and pages as alike as that plainly do.
UNRELATED, RELATED = 0.005, 0.08
# By these the author says that a page is a part of its parent.
DECLARED = Sign.UP_LINK | Sign.NUMBERING


@dataclass(frozen=True, slots=True)
class Likeness:
    """Mean cosine similarities, each over all the pairs of pages that it names."""

    # The branch's pages with each other, and with the rest of the document.
    within: float
    across: float
    # The rest's pages with those of other chapters.
    between_chapters: float
    # Whether the branch's first page is more like the branch than like the rest.
    heads_it: bool


def find_documents(site: SiteGraph, tree: Branches) -> set[Member]:
    """The index pages of the logical documents, the start page's aside."""
    cutter = Cutter(site, tree)
    indexes: set[Member] = set()
    waiting = [site.start] if cutter.has_candidates else []
    while waiting:
        index = waiting.pop()
        if found := cutter.cut(index):
            indexes.update(found)
            # What is left is measured again, as the branches that went had blurred it.
            waiting += [index, *found]
    return indexes


class Cutter:
    def __init__(self, site: SiteGraph, tree: Branches) -> None:
        self._start = site.start
        self._tree = tree
        self._children: dict[Member, list[Member]] = defaultdict(list)
        self._sizes = dict.fromkeys(tree, 1)
        selling = {member for member in tree if member.role is Role.CATALOGUE}
        for member, (parent, _) in reversed(tree.items()):
            if member is not parent:
                self._children[parent].append(member)
                self._sizes[parent] += self._sizes[member]
                if member in selling:
                    selling.add(parent)
        self._candidates = {m for m in tree if m not in selling and self._could_be_index(m)}
        self.has_candidates = bool(self._candidates)
        self._vectors = read_vectors(site, tree) if self._candidates else {}
        self._books = {book for shelf in tree for book in self._books_on(shelf)}

    def cut(self, index: Member) -> list[Member]:
        """Detach the branches of a document whose words differ; of nested ones, the most unlike."""
        taken: dict[Member, None] = {}
        holders: set[Member] = set()
        for _, _, member in sorted(self._strangers(index)):
            above = self._between(member, index)
            if member not in holders and taken.keys().isdisjoint(above):
                taken[member] = None
                holders.update(above)
        for member in taken:
            self._children[self._tree[member][0]].remove(member)
        return list(taken)

    def _strangers(self, index: Member) -> Iterator[tuple[float, int, Member]]:
        whole, chapters = self._sum(index), self._children[index]
        parts = [(one.square, one.count) for one in map(self._sum, chapters)]
        parts += [(1.0, 1)] * (index in self._vectors)
        rest = Rest(whole, whole.square, sum(s for s, _ in parts), sum(n * n for _, n in parts))
        for chapter in (one for one in chapters if self._sizes[one] >= MIN_PAGES):
            holder, stack = self._sum(chapter), [(chapter, 1)]
            while stack:
                member, depth = stack.pop()
                if member in self._candidates:
                    head = sum_of([self._vectors[member]] if member in self._vectors else [])
                    likeness = rest.likeness(self._sum(member), head, holder)
                    if likeness and self._is_stranger(member, likeness):
                        yield 0.0 if member in self._books else likeness.across, member.rank, member
                if depth < MAX_DEPTH:
                    stack += [(child, depth + 1) for child in self._children.get(member, ())]

    def _between(self, member: Member, index: Member) -> list[Member]:
        above = []
        while (member := self._tree[member][0]) is not index:
            above.append(member)
        return above

    def _could_be_index(self, member: Member) -> bool:
        """A cut never parts an entry from its listing, nor a page from its parts."""
        parent, signs = self._tree[member]
        if Role.DETAIL in (member.role, parent.role) or Sign.SUB_PAGE in signs or member is parent:
            return False
        least = MAX_ENTRY_PAGES + 1 if signs & (Sign.ENTRY | Sign.OFFER) else MIN_PAGES
        return relation_of(signs) is Relation.DOWN and self._sizes[member] >= least

    def _books_on(self, shelf: Member) -> list[Member]:
        """The branches that are books of their own, if the page is a shelf."""
        tops = [one for one in self._children.get(shelf, ()) if one in self._candidates]
        tops = [one for one in tops if not number_of(one.title)]
        if shelf is not self._start:
            tops = [one for one in tops if not self._is_part_of(one, shelf)]
        apart = [one for one in tops if one.opens_book or self._has_own_directory(one, shelf)]
        if self._fill(apart, shelf):
            whole = self._sum(*apart)
            return [one for one in apart if self._stands_alone(one, whole, shelf)]
        loose = [one for one in tops if not one.is_chapter]
        if not self._fill(loose, shelf):
            return []
        whole = self._sum(*loose)
        return loose if all(self._has_own_subject(one, whole) for one in loose) else []

    def _is_part_of(self, member: Member, parent: Member) -> bool:
        return bool(self._tree[member][1] & DECLARED) or member.is_read_after(parent)

    def _fill(self, books: list[Member], shelf: Member) -> bool:
        share = sum(self._sizes[book] for book in books) / self._sizes[shelf]
        return len(books) >= MIN_BOOKS and share >= MIN_SHARE_IN_BOOKS

    def _has_own_directory(self, member: Member, shelf: Member) -> bool:
        own = directory(member.url)
        children = self._children.get(member, ())
        inside = sum(address(child.url).lies_beneath(own) for child in children)
        return own != directory(shelf.url) and 2 * inside > len(children)

    def _stands_alone(self, book: Member, books: Sum, shelf: Member) -> bool:
        within, across = self._likeness_among(book, books)
        if self._sizes[shelf] > MAX_SMALL_SHELF or book.opens_book:
            return across < within
        if book.is_read_after(shelf):
            return False
        return across < LITTLE_IN_COMMON or self._has_own_subject(book, books)

    def _has_own_subject(self, book: Member, books: Sum) -> bool:
        within, across = self._likeness_among(book, books)
        return across < min(RELATED, MAX_SHARE_OF_OWN * within)

    def _likeness_among(self, book: Member, books: Sum) -> tuple[float, float]:
        """The mean likeness of a book's pages with each other, and with the other books' pages."""
        own = self._sum(book)
        size, square = own.count, own.square
        within = (square - size) / max(size * (size - 1), 1)
        return within, (own.dot(books) - square) / max(size * (books.count - size), 1)

    def _is_stranger(self, member: Member, likeness: Likeness) -> bool:
        if member in self._books:
            return True
        if self._tree[member][1] & DECLARED or not likeness.heads_it:
            return False
        usual = min(likeness.between_chapters, likeness.within)
        drops = usual >= MIN_LIKENESS and likeness.across < MAX_SHARE_OF_USUAL * usual
        return drops or (likeness.across < UNRELATED and likeness.within > RELATED)

    def _sum(self, *tops: Member) -> Sum:
        pages = list(tops)
        for page in pages:
            pages += self._children.get(page, ())
        return sum_of(self._vectors[page] for page in pages if page in self._vectors)


@dataclass(frozen=True, slots=True)
class Rest:
    """A document from which a branch may be taken."""

    whole: Sum
    square: float
    # Over the pairs of pages that share a chapter: their summed likeness, and their number.
    chapter_likeness: float
    chapter_pairs: int

    def likeness(self, branch: Sum, head: Sum, chapter: Sum) -> Likeness | None:
        size, others = branch.count, self.whole.count - branch.count
        if size < MIN_PAGES or not others:
            return None
        own, with_whole = branch.square, branch.dot(self.whole)
        with_chapter = branch.dot(chapter)
        same_chapter = self.chapter_likeness - 2 * with_chapter + own
        same_pairs = self.chapter_pairs - chapter.count**2 + (chapter.count - size) ** 2
        pairs = others**2 - same_pairs
        with_branch = head.dot(branch)
        return Likeness(
            within=(own - size) / (size * (size - 1)),
            across=(with_whole - own) / (size * others),
            between_chapters=(self.square - 2 * with_whole + own - same_chapter) / max(pairs, 1),
            heads_it=(with_branch - head.count) / (size - 1)
            >= (head.dot(self.whole) - with_branch) / others,
        )
