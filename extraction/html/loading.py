"""What a page's inline scripts do to its tree while it loads, done without running them."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

NO_SCRIPTS = re.compile(r"\bno-?js\b")
# React sends a late part in a hidden box, `S:7`. Its place is a boundary, `B:7`, or else `P:7`.
STREAMED_ID = re.compile(r"(.*)S:([0-9a-f]+)")
BOUNDARY_OPENINGS = ("$", "$?", "$!", "$~")
BOUNDARY_END = "/$"


def turn_scripts_on(parser: LexborHTMLParser) -> None:
    """The first thing that a page's scripts do is to change the class `no-js` to `js`."""
    for node in filter(None, (parser.root, parser.body)):
        if NO_SCRIPTS.search(classes := node.attrs.sget("class")):
            node.attrs["class"] = NO_SCRIPTS.sub("js", classes)


def place_streamed_parts(parser: LexborHTMLParser) -> None:
    """Put each part that the server sent late in the place of what stood in for it."""
    places = {node.id: node for node in parser.css("template[id]")}
    for box in parser.css('[id*="S:"]') if places else ():
        streamed = STREAMED_ID.fullmatch(box.id or "")
        if not streamed:
            continue
        boundary = places.pop(streamed.expand(r"\1B:\2"), None)
        place = boundary or places.pop(streamed.expand(r"\1P:\2"), None)
        if place is None or _is_within(place, box):
            continue
        if boundary:
            _remove_stand_in(boundary)
        for node in list(box.iter(include_text=True)):
            place.insert_before(node, move=True)


def _is_within(node: LexborNode | None, box: LexborNode) -> bool:
    while node is not None and node.mem_id != box.mem_id:
        node = node.parent
    return node is not None


def _remove_stand_in(place: LexborNode) -> None:
    """It follows the place, up to the comment that closes the boundary."""
    depth, node = 0, place.next
    while node is not None:
        following = node.next
        mark = node.comment_content if node.is_comment_node else None
        depth += (mark in BOUNDARY_OPENINGS) - (mark == BOUNDARY_END)
        if depth < 0:
            return
        node.decompose(recursive=False)
        node = following
