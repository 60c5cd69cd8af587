"""Splitting the nodes that hold labels and values in one text, so that a query can reach them."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from extraction.schemas.labels import COLON, MAX_LABEL_LENGTH
from extraction.structure.node import Node

WORD = re.compile(r"[^\s,;|，；。]+")
MAX_LABEL_WORDS = 4

# Where one of the query's labels begins in a text, if one does.
FindLabel = Callable[[str], int | None]


def unfold(tree: Node, find_label: FindLabel) -> Node:
    """The tree or, if need be, a copy with "Room: 12 Fax: 34" as two labels above their values."""
    is_split = False
    root = replace(tree, children=[])
    waiting = [(tree, root)]
    while waiting:
        node, copy = waiting.pop()
        for child in node.children:
            parts = _parts(child, find_label)
            is_split |= parts[0].text != child.text
            copy.children += parts
            waiting.append((child, parts[0]))
    return root if is_split else tree


def _parts(node: Node, find_label: FindLabel) -> list[Node]:
    """The nodes that take the place of one. Text before the first label rules the labels."""
    text = node.text
    labels, is_asked_for, floor = [], False, 0
    for colon in COLON.finditer(text):
        floor = max(floor, colon.start() - MAX_LABEL_LENGTH)
        words = [word.start() for word in WORD.finditer(text, floor, colon.start())]
        if words:
            nearest = words[-MAX_LABEL_WORDS:][0]
            known = find_label(text[nearest : colon.end()])
            is_asked_for |= known is not None
            start = words[-1] if known is None else nearest + known
            labels.append((max(word for word in words if word <= start), colon.end()))
        floor = colon.end()
    if not is_asked_for or labels[0][1] == len(text):
        return [replace(node, children=[])]

    def part(start: int, end: int, children: list[Node]) -> list[Node]:
        words = text[start:end].strip(" ,;|，；")
        return [replace(node, text=words, children=children)] if words else children

    pairs = [
        label
        for (start, end), (following, _) in pairwise([*labels, (len(text), 0)])
        for label in part(start, end, part(end, following, []))
    ]
    return part(0, labels[0][0], pairs)
