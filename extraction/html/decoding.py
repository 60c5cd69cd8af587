"""Decoding as a browser does: byte order mark, header, `<meta>`, then detection."""

import codecs
import re

import webencodings

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# Browsers read these labels as their larger relatives.
SUPERSETS = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "big5": "big5hkscs"}
WESTERN = "cp1252"
LEGACY_BY_LANGUAGE = {
    "zh": ["gb18030", "big5hkscs"],
    "ja": ["cp932", "euc_jp"],
    "ko": ["cp949"],
    "ru": ["cp1251", "koi8_r"],
    "pl": ["cp1250", "iso8859_2"],
    "cs": ["cp1250", "iso8859_2"],
    "vi": ["cp1258"],
    "el": ["cp1253"],
    "tr": ["cp1254"],
    "he": ["cp1255"],
    "ar": ["cp1256"],
    "th": ["cp874"],
    **{language: [WESTERN] for language in ("de", "fr", "es", "it", "pt", "nl")},
}
# A browser looks at the first kilobyte, but starts again when it meets a later `<meta>`.
DECLARATION_WINDOW = 65_536
DETECTION_SAMPLE = 32_768

DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)
    | <meta\s[^<>]*?charset\s*=\s*["']?\s*([\w:.-]+)
    | \A<\?xml[^<>]*?encoding=["']([\w:.-]+)""",
    re.I | re.S | re.X,
)
LANGUAGE = re.compile(rb"""<html\s[^<>]*?lang=["']?([a-z]{2})""", re.I)
TEXT_BEYOND_ASCII = re.compile(rb"(?<![^<>])[^<>\x80-\xff]*+[\x80-\xff][^<>]*+")
NON_LATIN_WORD = re.compile(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}")


def decode(data: bytes, label: str | None = None) -> str:
    """The page's text. `label` is the charset that came with it, as in an HTTP header."""
    for mark, codec in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return data[len(mark) :].decode(codec, "replace")
    if given := codec_for(label):
        return data.decode(given, "replace")
    if data[:2] in (b"<\0", b"\0<"):
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    # A file that was saved again keeps its old `<meta>`, and UTF-8 is never valid by chance.
    text = data.decode("utf-8", "replace")
    if _is_mostly_sound(text) and not (text.isascii() and "\x1b$" in text):
        return text
    return data.decode(_declared(data) or _detected(data), "replace")


def codec_for(label: str | None) -> str | None:
    """Python's codec for a charset label. An unknown label is ignored, as browsers do."""
    if not label or not label.isascii():
        return None
    known = webencodings.lookup(label) or webencodings.lookup(label.replace("_", "-"))
    if known is None:
        try:
            name = codecs.lookup(label).name
        except (LookupError, ValueError):
            return None
        known = webencodings.lookup(name.replace("_", "-"))
        if known is None:
            return name if name.startswith(("cp", "utf-", "euc", "big5", "mac")) else None
    if known.name in ("replacement", "x-user-defined"):
        return None
    return SUPERSETS.get(known.name) or str(known.codec_info.name)


def _is_mostly_sound(text: str) -> bool:
    """Whether text read as UTF-8 has at most a stray bad byte among its good characters."""
    broken = text.count("\ufffd")
    if not broken:
        return True
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return broken * 4 < beyond_ascii


def _declared(data: bytes) -> str | None:
    """The legacy encoding that the page declares."""
    for found in DECLARATION.finditer(data, 0, DECLARATION_WINDOW):
        if codec := codec_for((found[1] or found[2] or b"").decode()):
            return None if codec.startswith("utf") else codec
    return None


def _detected(data: bytes) -> str:
    sample = b" ".join(TEXT_BEYOND_ASCII.findall(data))[:DETECTION_SAMPLE]
    language = LANGUAGE.search(data, 0, DECLARATION_WINDOW)
    candidates = LEGACY_BY_LANGUAGE.get(language[1].lower().decode()) if language else None
    if candidates is None:
        # Accents stand singly among plain letters; other scripts come in whole words.
        if not NON_LATIN_WORD.search(sample):
            return WESTERN
        candidates = sorted({codec for some in LEGACY_BY_LANGUAGE.values() for codec in some})
    if len(candidates) == 1:
        return candidates[0]

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, preemptive_behaviour=False).best()
    return best.encoding if best else candidates[0] if language else WESTERN
