"""Decoding by the WHATWG standards: byte order mark, header, `<meta>`, then detection."""

import endec


def decode(data: bytes, label: str | None = None) -> str:
    """The page's text. `label` is the charset that came with it, as in an HTTP header."""
    return endec.decode(data, encoding_of(data, label), "replace", bom="evaluateall")


def encoding_of(data: bytes, label: str | None = None) -> str:
    """A label of the page's encoding, which a byte order mark still overrules."""
    if label and is_encoding(label):
        return label
    # A page that was saved again keeps its old `<meta>`, and UTF-8 is never valid by chance.
    if not data.isascii() and _is_utf8(data):
        return "utf-8"

    import turbohtml  # Most harvests never get here.

    return turbohtml.parse(data, detect_encoding=True, positions=False).encoding or "utf-8"


def is_encoding(label: str) -> bool:
    try:
        endec.decode(b"", label)
    except (LookupError, ValueError):
        return False
    return True


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
