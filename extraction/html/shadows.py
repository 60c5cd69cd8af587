"""Declarative shadow roots, put into the tree where a browser shows them."""

from selectolax.lexbor import LexborHTMLParser, LexborNode

DECLARED = "template[shadowrootmode]"
SHADOW_ROOT = "shadow-root"
# Each element of a shadow root bears that root's number in this attribute: styles stay within it.
SHADOW_MARK = "in-shadow-root"


def attach_shadow_roots(parser: LexborHTMLParser) -> None:
    """Give each host its root's content, with the host's own children in the slots."""
    templates = parser.css(DECLARED)
    for number, template in enumerate(templates):
        host = template.parent
        content = template.template_fragments()[0]
        if host is None:
            continue
        root = parser.create_node(SHADOW_ROOT)
        for node in list(content.iter(include_text=True)):
            root.insert_child(node, move=True)
        for node in root.css("*"):
            node.attrs[SHADOW_MARK] = str(number)
        templates += root.css(DECLARED)
        _fill_slots(
            root, [node for node in host.iter(include_text=True) if node.mem_id != template.mem_id]
        )
        template.insert_before(root, move=True)


def _fill_slots(root: LexborNode, children: list[LexborNode]) -> None:
    slots = {slot.attrs.sget("name"): slot for slot in reversed(root.css("slot"))}
    emptied = set()
    for child in children:
        name = child.attrs.sget("slot") if child.is_element_node else ""
        if name in slots:
            if name not in emptied:
                slots[name].inner_html = ""
                emptied.add(name)
            slots[name].insert_child(child, move=True)
        elif child.is_text_node:
            child.decompose()
        elif child.is_element_node:
            child.attrs["hidden"] = ""
