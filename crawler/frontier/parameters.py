"""The parameters that mean the same on any site."""

import re

from crawler.frontier.url import Parameter

TRACKING_PREFIXES = ("utm_", "pk_", "mtm_", "piwik_", "matomo_", "hsa_", "_hs", "mc_", "pr_rec")
TRACKING = frozenset(
    {"gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "srsltid", "_ga", "_gl"}
    | {"fbclid", "igshid", "msclkid", "yclid", "twclid", "ttclid", "mkt_tok", "_openstat"}
    | {"spm", "scm", "ref_", "_pos", "_fid", "_sid", "_ss", "_psq", "pr_prod_strat", "pr_ref_pid"}
    | {"pr_seq", "affiliate_id", "aff_id", "cmpid", "trk", "icid", "intcmp"}
)
SESSIONS = frozenset(
    {"phpsessid", "jsessionid", "sessionid", "session_id", "session-id", "sessid", "sess_id"}
    | {"oscsid", "zenid", "xtcsid", "modsid", "cfid", "cftoken", "force_sid", "___sid"}
)
# A session only when the value looks like one: `sid=12` is as often a section or a story.
MAYBE_SESSIONS = frozenset({"sid", "session", "sess"})
# Where the reader came from when the value is a word, yet `ref=A17` is a product, `from=20` a page.
MAYBE_ORIGINS = frozenset({"ref", "referrer", "referer", "source", "src", "from", "via"})
# What these name is content until the site proves otherwise, however random the value.
CONTENT = frozenset({"id", "uuid", "guid", "sku", "page", "p", "start", "offset", "q"})

TOKEN = re.compile(
    r"""
      [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}        # a UUID
    | (?=[a-f]*\d)[0-9a-f]{6,}                           # hexadecimal, or a long number
    | (?=[a-z]*\d)[0-9a-z]{8,}                           # letters mixed with digits
    | [0-9a-z]{20,}                                      # too long for a word
    | (?-i:(?=.*[a-z][A-Z])(?=.*[A-Z][A-Z\d])[\w-]{10,}) # base 64
    """,
    re.VERBOSE | re.IGNORECASE,
)
WORD = re.compile(r"[a-z][a-z_-]*")


def is_token(value: str) -> bool:
    """Whether a machine made the value up."""
    return TOKEN.fullmatch(value) is not None


def is_baggage(parameter: Parameter) -> bool:
    """Whether the parameter is about the visitor and not the page, so that it need not be sent."""
    name = parameter.name
    return (
        name in TRACKING
        or name in SESSIONS
        or name.startswith(TRACKING_PREFIXES)
        or (name in MAYBE_SESSIONS and is_token(parameter.value))
    )


def names_origin(parameter: Parameter) -> bool:
    """Whether the parameter seems to say which page the link stood on."""
    return parameter.name in MAYBE_ORIGINS and WORD.fullmatch(parameter.value) is not None
