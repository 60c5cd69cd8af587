"""What all the finders share of one page: its view, its tree, and how near things stand."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from extraction.blocks.buttons import Button, find_buttons
from extraction.blocks.class_names import terms_in
from extraction.blocks.listings import Listings
from extraction.blocks.measures import count_runs
from extraction.blocks.model import View
from extraction.blocks.regions import Region
from extraction.discovery.breadcrumb import read_breadcrumb
from extraction.discovery.model import Crumb
from extraction.html.element import Element
from extraction.query.typed import ValueReader
from extraction.schemas import Schema, Term
from extraction.schemas.labels import Terminology
from extraction.sdom.names import PageNames
from extraction.sdom.slots import Shape, shape_of
from extraction.structure.building import build_forest
from extraction.structure.excerpt import Excerpt
from extraction.structure.node import Node, NodeKind, prune
from extraction.structure.rooting import rooted
from extraction.visual.areas import Line
from extraction.vocabulary import phrases

# No label of the page's own goods stands here, and these are most of many pages.
NEVER_A_PRODUCT = frozenset(
    {Region.MENU, Region.FILTER, Region.FOOTER, Region.ADVERT, Region.RELATED, Region.DIALOG}
)
# A small dialog may show more of a product. A large one is about cookies or countries.
MAX_QUICK_VIEW_RUNS = 100
FURNITURE = frozenset(Region) - {Region.CONTENT, Region.FEATURED}
WORDED_LABELS = (NodeKind.COLON_LABEL, NodeKind.WORD_LABEL)
TEXT_BOXES = ("text", "search")
MAX_FORM_LINES = 20


class Tree:
    """A page's forest, with ways into it."""

    def __init__(self, forest: list[Node]) -> None:
        self.forest = forest
        self.nodes: list[Node] = []
        self.parent: dict[Node, Node] = {}
        # By the index of a line: the nodes that begin in it, and the labels whose values do.
        self.in_line: dict[int, list[Node]] = defaultdict(list)
        self._labels: dict[int, list[Excerpt]] = defaultdict(list)
        self.label_lines: set[int] = set()
        waiting = forest[::-1]
        while waiting:
            node = waiting.pop()
            self.nodes.append(node)
            shown = node.children[0] if node.label is not None and node.children else node
            if shown.excerpts and (node.kind is not NodeKind.COLUMN_LABEL or node.label):
                self.in_line[shown.excerpts[0].line.index].append(node)
            if node.label is not None and node.excerpts:
                self.label_lines.add(node.excerpts[0].line.index)
                if node.kind in WORDED_LABELS:
                    self._labels[node.excerpts[0].line.index].append(node.excerpts[0])
            for child in reversed(node.children):
                self.parent[child] = node
                waiting.append(child)

    def above(self, line: int) -> list[Node]:
        """The nodes that rule the line's last text, the nearest first."""
        nodes = self.in_line.get(line)
        node, found = nodes[-1] if nodes else None, []
        while node is not None and (node := self.parent.get(node)):
            found.append(node)
        return found

    def labels_in(self, line: Line) -> list[Excerpt]:
        """The labels that their own words show to be so, and not only their place."""
        return self._labels.get(line.index, [])

    def opens_with_label(self, line: Line) -> bool:
        return any(not Excerpt(line, 0, one.start).has_words for one in self.labels_in(line)[:1])

    def node_at(self, place: Excerpt) -> Node | None:
        """The node, other than a label, in which the excerpt begins."""
        for node in reversed(self.in_line.get(place.line.index, ())):
            if node.label is None and node.excerpts[0].start <= place.start < node.excerpts[0].end:
                return node
        return None

    def label_of(self, node: Node) -> str | None:
        parent = self.parent.get(node)
        return parent.label if parent else None


class Context:
    def __init__(self, view: View) -> None:
        self.view = view
        self.layout = view.layout
        self.document = view.layout.document
        self.lines = view.layout.lines
        self.reader = ValueReader(view.prices.conventions)
        # A menu at the side comes between a title and its price in the source, but not to the eye.
        region_of = view.regions.by_index
        counted = (
            not one.hidden and region_of[one.runs[0].element.index] is not Region.MENU
            for one in self.lines
        )
        self._near_before = [0, *accumulate(counted)]
        self._shown_before = [0, *accumulate(not line.hidden for line in self.lines)]
        self._trees: dict[int, Tree] = {}
        # Where the page's title stands, once that is settled.
        self.title_excerpts: list[Excerpt] = []
        # By schema and term, what its override selects: elements, and the texts of them.
        self.selected: dict[str, dict[str, list[tuple[Element, str | None]]]] = {}

    @cached_property
    def listings(self) -> Listings:
        return Listings(self.view)

    @cached_property
    def crumbs(self) -> list[Crumb]:
        return read_breadcrumb(self.view)

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self.view)

    @cached_property
    def form_lines(self) -> set[int]:
        """The lines of small forms with a box to type in. Some sites wrap all in one large form."""
        boxes = (
            one for one in self.document.all("input") if one.attrs.get("type", "text") in TEXT_BOXES
        )
        found: set[int] = set()
        for form in filter(None, {box.closest("form") for box in boxes}):
            if self.size(form) <= min(MAX_FORM_LINES, len(self.lines) // 2):
                found.update(line.index for line in self.layout.lines_in(form))
        return found

    @cached_property
    def names(self) -> PageNames:
        return PageNames(self.document)

    @cached_property
    def buttons(self) -> list[Button]:
        return find_buttons(self.layout)

    @cached_property
    def _buttons_by_element(self) -> dict[Element, Button]:
        return {button.element: button for button in self.buttons}

    def button_among(self, elements: list[Element]) -> Button | None:
        known = self._buttons_by_element
        return next(filter(None, map(known.get, elements)), None) if known else None

    @cached_property
    def _named(self) -> list[tuple[frozenset[str], list[Element]]]:
        return [(terms_in(names), elements) for names, elements in self.document.by_name.items()]

    def named(self, topic: str, concept: str) -> list[Element]:
        """The elements with one of a concept's words in their class names or id, in order."""
        return self.named_as(phrases(topic, concept).all)

    def is_named_as(self, element: Element, words: set[str]) -> bool:
        names = (element.attrs.get(key, "") for key in ("class", "id", "itemprop"))
        return any(not words.isdisjoint(terms_in(one)) for one in names if one)

    def named_as(self, words: Iterable[str]) -> list[Element]:
        lacks = frozenset(words).isdisjoint
        found = {one for terms, elements in self._named if not lacks(terms) for one in elements}
        return sorted(found, key=lambda element: element.index)

    @cached_property
    def has_scripts(self) -> bool:
        """Whether a script may enable a button, or hide a badge, after the page has arrived."""
        return any("src" in script.attrs for script in self.document.all("script"))

    def tree(self, schema: Schema) -> Tree:
        """The tree in which the schema's labels are known."""
        key = schema.labels_fingerprint
        if key not in self._trees:
            left_out = NEVER_A_PRODUCT if schema.base == "product" else frozenset()
            self._trees[key] = Tree(self.forest(schema.all_labels, left_out))
        return self._trees[key]

    def whole_tree(self, terminology: Terminology[Term]) -> Node:
        forest = self.forest(terminology, frozenset())
        return rooted(self.layout, forest, self.title_excerpts, self.view.name)

    def own_tree(self, terminology: Terminology[Term]) -> Node:
        """The tree less the site's furniture. What such a node ruled rises to take its place."""
        tree, region_of = self.whole_tree(terminology), self.view.regions.of
        prune(tree, lambda node: region_of(node.element) in FURNITURE)
        return tree

    def forest(self, terminology: Terminology[Term], left_out: frozenset[Region]) -> list[Node]:
        view, region_of = self.view, self.view.regions.by_index
        sums = [price.runs for price in view.prices.all]

        def leave_out(element: Element) -> bool:
            region = region_of[element.index]
            if region not in left_out:
                return False
            if region is Region.DIALOG and count_runs(self.layout, element) <= MAX_QUICK_VIEW_RUNS:
                return False
            return Region.CONTENT not in region_of[element.index : element.end]

        return build_forest(self.layout, view.tables, terminology, sums, leave_out)

    def distance(self, start: int, end: int) -> int:
        """The shown lines from one line to another, menus aside; negative if `end` is above."""
        return self._near_before[end] - self._near_before[start]

    def lateness(self, line: int) -> float:
        """The share of the shown lines that come before it."""
        return self._shown_before[line] / (self._shown_before[-2] + 1)

    def size(self, element: Element) -> int:
        """How many shown lines the element holds."""
        layout = self.layout
        start, end = layout.run_starts[element.index], layout.run_ends[element.index]
        if start == end:
            return 0
        return 1 + self.distance(layout.runs[start].line.index, layout.runs[end - 1].line.index)

    def lines_after(self, line: Line, most: int) -> list[Line]:
        """The lines that a reader of this one sees next."""
        following = self.lines[line.index + 1 : line.index + 1 + most]
        return [other for other in following if other.hidden <= line.hidden]
