"""Which of the labels in a thing's part of the tree are its attributes."""

from collections.abc import Iterator

from extraction.blocks.prices.wording import ends_with
from extraction.records import Attribute
from extraction.sdom.finders.product_values import is_placeholder
from extraction.sdom.reading import PAGE
from extraction.sdom.scope import Scope
from extraction.structure.node import Node, NodeKind
from extraction.structure.pairs import CONTROLS, is_control
from extraction.visual.areas import Line
from extraction.visual.tables import Row, Table
from extraction.vocabulary import fold, phrases

FORM_PARTS = (*CONTROLS, "label")
ROW_KINDS = (NodeKind.ROW_LABEL, NodeKind.ROW)
# With no colon, any other term's name is as likely a heading or a button.
WORD_LABELS = frozenset({"sku", "gtin", "mpn", "brand", "color", "material", "availability"})
# Pairs no more than this many lines apart are one block; a group's heading may come between.
MAX_GAP, MAX_ROW_GAP = 2, 3
# Within one table, a few rows that are no pairs may come between too.
MAX_TABLE_GAP = 8
# A block of this many pairs is the product's specification.
SPECIFICATION_PAIRS = 8
# So many make a list of facts; beside a specification, it takes twice as many.
MIN_BLOCK_PAIRS = 3
# A value of more words than this is a sentence; with a full stop, it takes fewer.
MAX_VALUE_WORDS, MAX_WORDS_BEFORE_STOP = 10, 5


def attributes_of(scope: Scope) -> list[Attribute]:
    """Each label and value once, as shown. A row's come from its headers first."""
    own = {line.index for line in (*scope.own_lines, *_tabled_beside(scope))} - scope.listed_lines
    labels = [
        node
        for node in scope.nodes
        if node.label and node.children and node.excerpts and _line(node).index in own
        if node.kind is not NodeKind.COLUMN_LABEL and _is_shown_as_label(scope, node)
    ]
    found = []
    if scope.table and scope.row:
        found = [one for one in cells_of(scope.table, scope.row) if one.name]
        labels = [node for node in labels if node.kind not in ROW_KINDS]
    elif scope.schema.base == "product":
        labels = list(_of_a_product(scope, [node for node in labels if _describes(scope, node)]))
    found += [Attribute(node.label or "", _value(node)) for node in labels]
    return list(dict.fromkeys(found))


def _tabled_beside(scope: Scope) -> list[Line]:
    """The tables of the column before a product's offer, as under its picture."""
    if scope.kind != PAGE or scope.schema.base != "product" or not scope.button:
        return []
    page, columns = scope.page, scope.block.parent
    if columns is None or columns.tag in ("body", "tr", "tbody"):
        return []
    return [
        line
        for table in page.document.all("table", columns)
        if table.end <= scope.block.index
        if page.view.regions.is_content(table) and not scope.is_foreign(table)
        for line in page.layout.lines_in(table)
        if line.index not in scope.asides
    ]


def cells_of(table: Table, row: Row) -> list[Attribute]:
    pairs = zip(table.labels, row.cells, strict=True)
    return [Attribute(label, cell.text) for label, cell in pairs if cell]


def _line(node: Node) -> Line:
    return node.excerpts[0].line


def _value(label: Node) -> str:
    return " ".join([child.text for child in label.children])


def _is_shown_as_label(scope: Scope, node: Node) -> bool:
    if is_placeholder(_value(node)) and node.kind not in ROW_KINDS:
        return False
    if node.kind is not NodeKind.WORD_LABEL or scope.schema.base != "product":
        return True
    if len(scope.tree.labels_in(_line(node))) > 1:
        return True
    term = scope.schema.term_for(node.label or "")
    return (
        term is not None
        and term.name in WORD_LABELS
        and node.element is not node.children[0].element
    )


def _describes(scope: Scope, node: Node) -> bool:
    """A form's fields, an advertisement and a name with a colon in it describe nothing."""
    line, label = _line(node), node.label or ""
    if scope.name in (label, line.text):
        return False
    runs = [run for child in node.children for run in child.runs]
    if not runs or is_control(runs[0]) or any(run.element.tag in FORM_PARTS for run in runs):
        return False
    if runs[0].link and _line(node.children[0]) in scope.variant_lines:
        return False
    if any(price.text in label for price in scope.page.view.prices.among(line.runs)):
        return False
    return not any(
        phrases("offers", kind).is_all_of(fold(label)) for kind in ("asides", "no_attribute")
    )


def _of_a_product(scope: Scope, labels: list[Node]) -> Iterator[Node]:
    """Beside a full specification, a stray colon is a turn of phrase or a known label."""
    blocks: list[list[Node]] = []
    for node in sorted(labels, key=lambda one: _line(one).index):
        if not blocks or not _continues(blocks[-1][-1], node):
            blocks.append([])
        blocks[-1].append(node)
    has_specification = any(_is_list(block, SPECIFICATION_PAIRS) for block in blocks)
    for block in blocks:
        if _is_list(block, SPECIFICATION_PAIRS):
            yield from block
            continue
        facts = [node for node in block if not _is_a_term_of_sale(scope, node)]
        is_list = _is_list(facts, MIN_BLOCK_PAIRS * (1 + has_specification))
        for node in facts:
            is_in_row = (
                _line(node).area.element.tag in ("th", "td", "dt") and node.kind in ROW_KINDS
            )
            is_plain = not (has_specification or _is_sentence(node))
            if is_list or is_in_row or is_plain or scope.schema.term_for(node.label or ""):
                yield node


def _continues(last: Node, node: Node) -> bool:
    gap = _line(node).index - last.children[-1].excerpts[-1].line.index
    table, before = node.element.closest("table"), last.element.closest("table")
    if gap <= (MAX_ROW_GAP if node.kind in ROW_KINDS or table else MAX_GAP):
        return True
    return gap <= MAX_TABLE_GAP and table is not None and table is before


def _is_list(block: list[Node], least: int) -> bool:
    """So many pairs, each on a line of its own, and few of them sentences."""
    terse = {_line(node) for node in block if not _is_sentence(node)}
    return len(terse) >= least and 2 * len(terse) > len(block)


def _is_sentence(node: Node) -> bool:
    value = _value(node)
    most = MAX_WORDS_BEFORE_STOP if value.endswith((".", "!")) else MAX_VALUE_WORDS
    return value.count(" ") >= most


def _is_a_term_of_sale(scope: Scope, node: Node) -> bool:
    """A sum or a note on delivery, under a label that names no term."""
    label = node.label or ""
    if scope.schema.term_for(label):
        return False
    sums = scope.page.view.prices.among([run for child in node.children for run in child.runs])
    if any(one.text in _value(node) or one.runs[1:] for one in sums):
        return True
    # A "shipping weight" is the product's own.
    is_measured = ends_with("measure", fold(_value(node))) > 0
    return phrases("prices", "delivery").search(fold(label)) is not None and not is_measured
