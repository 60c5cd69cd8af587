"""Whether two sources of a page must read the same, though comments and tokens differ."""

import re

# The group is kept: in a script, a text area or an attribute, what looks like a comment is none.
COMMENT = re.compile(
    rb"""(<(?i:(script|style|textarea|title|xmp)\b.*?</\2)|="[^"<]*+<[^"]*+"|='[^'<]*+<[^']*+')"""
    rb"|<!--(?!/?\$|-?>)(?:(?!--!>).)*?-->",
    re.DOTALL,
)
# What a server makes anew for each visitor, as an attribute, a key in a script, or a form's field.
SECRET = rb"""(?:nonce|[tT]oken|csrf|CSRF|form_?[kK]ey|[rR]equest_?[iI]d|sessid)\b"""
TOKEN = re.compile(
    rb"""(%s["']? ?(?:[:=]|(?:type=["']hidden["'] )?(?:value|content)=) ?["'])""" % SECRET
    + rb"""[\w+/=.:-]{8,}+(?=["'])"""
)


def read_the_same(one: bytes, other: bytes) -> bool:
    """A clock in the text or a script counts as a change, since it could be any value."""
    if b"\0" in one[:4] or b"\0" in other[:4]:
        # In UTF-16 these patterns mean nothing.
        return one == other
    one, other = (COMMENT.sub(rb"\1", source) for source in (one, other))
    return one == other or TOKEN.sub(rb"\1", one) == TOKEN.sub(rb"\1", other)
