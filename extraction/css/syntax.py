"""Cutting a stylesheet into rules without tokenising it.

Most rules of a real sheet never match, or set nothing that we read. So the cut is made with
regular expressions, and tinycss2 sees only the values and selectors that turn out to matter.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from extraction.css.conditions import container_applies, is_supported, media_applies

STRING = r""" "(?:[^"\\\n]++|\\.)*+"? | '(?:[^'\\\n]++|\\.)*+'? """
# Strings, escapes and brackets may hold the marks that otherwise end a piece.
OPAQUE = rf""" {STRING} | \\.? | \((?:[^(){{}}"']++|{STRING})*+\) | \( """
COMMENT = re.compile(rf"({STRING} | url\([^()\"']*+\) | \\.) | /\*.*?(?:\*/|\Z)", re.S | re.X)
PIECE = re.compile(
    rf"""((?:[^{{}};"'\\(]++|{OPAQUE})*+)
    (?: \{{((?:[^{{}}"'\\]++|{STRING}|\\.)*+)\}}   # a block with no block inside it
      | ([{{}};]|\Z) )""",
    re.S | re.X,
)
AT_RULE = re.compile(r"@([\w-]*)\s*(.*)", re.S)
IMPORT = re.compile(
    r"""(?: url\(\s*["']?([^"')]*)["']?\s*\) | ["']([^"']*)["'] ) \s*
    (layer(?:\(([^)]*)\))?)? \s* (?:supports(\((?:[^()]|\([^()]*\))*\)))? (.*)""",
    re.I | re.S | re.X,
)
SCOPE = re.compile(r"\((.+?)\)(?:\s*to\s*\((.+)\))?", re.S)
CONDITIONS: dict[str, Callable[[str], bool]] = {
    "media": media_applies,
    "supports": is_supported,
    "container": container_applies,
}
LIST_MARK = re.compile(rf"{STRING} | \\. | [(),]", re.S | re.X)
# Nested selector lists multiply, so a few lines could otherwise fill the memory.
LONGEST_SELECTOR = 4000


@dataclass(frozen=True, slots=True)
class Import:
    href: str
    layer: str


@dataclass(slots=True)
class Parsed:
    """A sheet's rules that apply on a desktop screen, as (selectors, declarations, layer)."""

    rules: list[tuple[str, str, str]] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    # Dotted layer names, in the order of their first mention.
    layers: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Block:
    applies: bool = True
    selectors: str = ""
    layer: str = ""
    # Inside `@scope`: its roots, and what keeps a selector within its limits.
    scope: str = ""
    limit: str = ""


def parse_rules(css: str) -> Parsed:
    """Read a sheet, with its conditions decided and its nesting undone."""
    parsed = Parsed()
    blocks = [_Block()]
    for head, flat_body, mark in PIECE.findall(strip_comments(css)):
        block = blocks[-1]
        head = head.strip().removeprefix("<!--").removeprefix("-->").lstrip()
        if mark == "{":
            blocks.append(_enter(block, head, parsed))
        elif flat_body and not (block.selectors or block.scope) and head[:1] != "@":
            if block.applies:
                parsed.rules.append((head, flat_body, block.layer))
        elif flat_body:
            _add(_enter(block, head, parsed), flat_body, parsed)
        elif head:
            _add(block, head, parsed)
        if mark == "}" and len(blocks) > 1:
            blocks.pop()
    return parsed


def strip_comments(css: str) -> str:
    return COMMENT.sub(r"\1", css) if "/*" in css else css


def split_declarations(body: str) -> Iterator[tuple[str, str]]:
    """Each `name: value` of a block."""
    plain = "url(" not in body and '"' not in body and "'" not in body
    for piece in body.split(";") if plain else (found[0] for found in PIECE.findall(body)):
        name, _, value = piece.partition(":")
        yield name.strip(), value.strip()


def split_selectors(selectors: str) -> list[str]:
    """The selectors of a list, cut at the commas that stand outside brackets and strings."""
    if "," not in selectors or ("(" not in selectors and "[" not in selectors):
        return selectors.split(",")
    parts, start, depth = [], 0, 0
    for mark in LIST_MARK.finditer(selectors):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and not depth:
            parts.append(selectors[start : mark.start()])
            start = mark.end()
    return [*parts, selectors[start:]]


def sublayer(outer: str, name: str) -> str:
    return f"{outer}.{name}" if outer and name else outer or name


def _enter(outer: _Block, head: str, parsed: Parsed) -> _Block:
    at_rule = AT_RULE.match(head)
    if not outer.applies:
        return outer
    if not at_rule:
        if outer.scope and not outer.selectors:
            head = ",".join(_scoped(one.strip(), outer) for one in split_selectors(head))
        selectors = _nested(outer.selectors, head)
        return replace(outer, applies=0 < len(selectors) <= LONGEST_SELECTOR, selectors=selectors)
    keyword, rest = at_rule[1].lower(), at_rule[2]
    if keyword == "layer":
        layer = sublayer(outer.layer, rest or f"unnamed-{len(parsed.layers)}")
        parsed.layers.append(layer)
        return replace(outer, applies=len(layer) <= LONGEST_SELECTOR, layer=layer)
    if keyword == "scope" and (scope := SCOPE.fullmatch(rest)):
        roots = _nested(outer.selectors or outer.scope, scope[1])
        ends = f":is({roots}) :is({scope[2]})"
        limit = f":where(:not({ends},{ends} *))" if scope[2] else ""
        return _Block(0 < len(roots) <= LONGEST_SELECTOR, "", outer.layer, roots, limit)
    holds = CONDITIONS.get(keyword)
    return outer if holds and holds(rest) else _Block(applies=False)


def _scoped(selector: str, block: _Block) -> str:
    """A selector inside `@scope`, as one that says the same outside it."""
    root = f":where({block.scope})"
    if ":scope" in selector or "&" in selector:
        selector = selector.replace(":scope", f"{root}:not(:hover)").replace("&", root)
    else:
        selector = f"{root} {selector}"
    subject, mark, pseudo = selector.partition("::")
    return subject + block.limit + mark + pseudo


def _nested(outer: str, inner: str) -> str:
    if not outer:
        return inner
    if len(outer) * (inner.count("&") + inner.count(",")) > LONGEST_SELECTOR:
        return ""
    parent = f":is({outer})" if "," in outer else outer
    return ",".join(
        part.replace("&", parent) if "&" in part else f"{parent} {part}"
        for part in split_selectors(inner)
    )


def _add(block: _Block, statement: str, parsed: Parsed) -> None:
    if not block.applies:
        return
    at_rule = AT_RULE.match(statement)
    if not at_rule:
        if block.selectors:
            parsed.rules.append((block.selectors, statement, block.layer))
    elif at_rule[1].lower() == "layer":
        parsed.layers += [sublayer(block.layer, name.strip()) for name in at_rule[2].split(",")]
    elif (
        at_rule[1].lower() == "import" and not parsed.rules and (found := IMPORT.match(at_rule[2]))
    ):
        bare, quoted, layered, layer, supports, media = found.groups("")
        if media_applies(media) and (not supports or is_supported(supports)):
            href = (bare or quoted).strip()
            parsed.imports.append(Import(href, layer.strip() or ("unnamed" if layered else "")))
