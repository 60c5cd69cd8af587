"""What is known of a page as a whole when its links are classed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.discovery.addresses import directory, is_index
from extraction.discovery.anchors import Anchor
from extraction.discovery.links.outline import Outline
from extraction.discovery.links.switchers import find_switches
from extraction.discovery.model import Crumb, Role
from extraction.discovery.pagers import Pager
from extraction.discovery.refinements import refining_names
from extraction.discovery.series import paging
from extraction.discovery.turns import Turns, direction_of, says_home
from extraction.html.document import inside
from extraction.html.element import Element
from extraction.html.urls import Address, address
from extraction.visual.tables import Row
from extraction.vocabulary import phrases

# A bar of links is found from one of them by climbing no further than this.
MAX_BAR_NESTING = 4
MIN_BAR_LINK_SHARE = 0.6
MAX_MENUS = 12
CAPTION_MARKS = " :¶#"


@dataclass(eq=False, repr=False)
class Surroundings:
    view: View
    url: str
    role: Role
    title: Element | None
    anchors: list[Anchor]
    breadcrumb: list[Crumb]
    outline: Outline
    pager: Pager
    turns: Turns

    @cached_property
    def here(self) -> Address:
        return address(self.url)

    @cached_property
    def crumbs(self) -> set[str]:
        return {crumb.url for crumb in self.breadcrumb if crumb.url}

    @cached_property
    def entries(self) -> set[str]:
        """The pages of the things that this page lists."""
        listings = self.view.listings
        urls = {
            entry.link.partition("#")[0]
            for listing in listings
            for entry in listing.entries
            if entry.link and (listing.sells or entry.image or len(entry.lines) > 1)
        }
        if self.view.kind == "table" or self.view.price_tables:
            urls.update(self._row_links())
        return urls

    @cached_property
    def refinements(self) -> dict[str, set[str]]:
        """The links that refine this page, each with the parameters by which it does."""
        found = ((one.url, refining_names(one.address, self.here)) for one in self.anchors)
        return {url: names for url, names in found if names}

    @cached_property
    def switches(self) -> set[str]:
        return find_switches(self.view.layout, self.anchors, self.here)

    @cached_property
    def singled_out(self) -> set[str | None]:
        """The addresses that have some part to play on this page."""
        pager, turns = self.pager, self.turns
        ways = {pager.next_url, turns.up, turns.preceding, turns.following}
        return ways.union(pager.later, self.crumbs, self.switches, self.entries, self.refinements)

    @cached_property
    def menus(self) -> set[int]:
        """The links of unmarked menus: lists that also lead home, back, or to this very page."""
        tops = {item.top for item in self.outline.own}
        marks = (a for a in self.anchors if a.region is Region.CONTENT and self._marks_a_menu(a))
        for anchor in islice(marks, MAX_MENUS):
            item = self.outline.items.get(anchor.element.index)
            tops.add(item.top if item else self._bar_round(anchor))
        return self._links_in(tops)

    @cached_property
    def placed_elsewhere(self) -> set[str]:
        """The pages of a nested menu that has this page too. The menu says where they belong, so
        the text only refers to them."""
        holders = {own.top.parent for own in self.outline.own}
        items = [one for one in self.outline.items.values() if one.top.parent in holders]
        is_tree = not self.role.sells and any(item.under for item in items)
        return {item.url for item in items if item.url} if is_tree else set()

    @cached_property
    def cross_references(self) -> set[int]:
        """The links under a caption such as "See also"."""
        captions = phrases("navigation", "see_also").all
        return self._links_in(
            {
                following.element.closest("ul", "ol", "dl") or following.element
                for line, following in pairwise(self.view.layout.lines)
                if line.folded.strip(CAPTION_MARKS) in captions and following.runs
            }
        )

    @cached_property
    def line_shapes(self) -> Counter[tuple[str, ...]]:
        """How many links open a line of each build."""
        return Counter(shape_of(one) for one in self.anchors if one.runs and not one.runs[0].offset)

    @cached_property
    def within_offers(self) -> set[int]:
        """The links inside entries that are for sale: to a brand, a tag, a seller."""
        entries = (
            one for listing in self.view.listings if listing.sells for one in listing.entries
        )
        return self._links_in(part for entry in entries for part in entry.elements)

    @cached_property
    def catalogue_end(self) -> int:
        """Where the goods end. A category lists its subcategories before them."""
        ends = (
            listing.entries[-1].elements[-1].end for listing in self.view.listings if listing.sells
        )
        whole = len(self.view.layout.document.elements)
        return max(ends, default=whole) if self.role is Role.CATALOGUE else whole

    @cached_property
    def count_beneath(self) -> int:
        """How many pages in this page's directory it links to, its entries aside."""
        listing = paging(self.here).series
        return len({a.url for a in self.anchors if a.address.lies_beneath(listing)} - self.entries)

    def heads_own_directory(self, anchor: Anchor) -> bool:
        """Whether the link leads to the index of a directory that this page lies in."""
        if not is_index(anchor.url):
            return False
        return anchor.address == directory(self.url) or self.here.lies_beneath(anchor.address)

    def _links_in(self, holders: Iterable[Element]) -> set[int]:
        document = self.view.layout.document
        return {link.index for holder in holders for link in document.all("a", holder)}

    def _marks_a_menu(self, anchor: Anchor) -> bool:
        if anchor.address == self.here:
            return not anchor.has_fragment
        if anchor.url in self.crumbs:
            return self.role is Role.CATALOGUE
        if anchor.url == self.turns.preceding and direction_of(self.view.layout, anchor):
            return True
        return anchor.address.is_home or says_home(anchor)

    def _bar_round(self, anchor: Anchor) -> Element:
        """The largest holder of the link that is mostly links, and lacks the page's title."""
        layout, bar = self.view.layout, anchor.element
        for _ in range(MAX_BAR_NESTING):
            holder = bar.parent
            if (
                holder is None
                or holder.tag in ("body", "main")
                or (self.title and self.title in holder)
            ):
                break
            runs = layout.runs_in(holder)
            linked = sum(len(run.text) for run in runs if run.link)
            if linked < MIN_BAR_LINK_SHARE * sum(len(run.text) for run in runs):
                break
            bar = holder
        return bar

    def _row_links(self) -> Iterator[str]:
        """Each data row's first link, which names the row's own page."""
        by_element = {
            anchor.element: anchor for anchor in self.anchors if anchor.address != self.here
        }
        links = sorted(by_element, key=lambda element: element.index)
        priced = (one.table for one in self.view.price_tables)
        for table in (*self.view.tables, *priced):
            if self.view.regions.is_content(table.element):
                firsts = (_first_link(row, links) for row in table.rows)
                yield from (by_element[link].url for link in firsts if link)


def shape_of(anchor: Anchor) -> tuple[str, ...]:
    area = anchor.runs[0].line.area.element
    return area.tag, area.attrs.get("class", ""), area.parent.tag if area.parent else ""


def _first_link(row: Row, links: list[Element]) -> Element | None:
    found = (link for cell in row.cells if cell for link in inside(links, cell.element))
    return next(found, None)
