"""Keeps the passwords and tokens of URIs out of messages, logs and the store."""

import re

MASK = "***"
# Up to the last "@", since people leave the "@" of a password unescaped.
WEB_PASSWORD = re.compile(r"(?i)(\bhttps?://[^\s/:@?#]*:)[^\s/?#]+(?=@)")
# A server's address has no path that could hold an "@", so here "/", "?" and "#" may be secret too.
SERVER_PASSWORD = re.compile(r"(?i)((?<!http)(?<!https)://[^\s/:@]*:)\S+(?=@)")
SECRET_PARAMETER = re.compile(
    r"""( [?&;] [\w.-]{0,30} (?: passw(?:or)?d | pwd | secret | token | signature | credential
                               | (?:api|access|auth|private|license)[-_]?key ) =
        | [?&;] (?: pass | pw | auth | jwt ) =
        | [?&;] (?: key | sig | code | hash ) = (?=[\w%+/=.-]{16})   # short, it names a page
        | AWS_SESSION_TOKEN:
        ) ([^\s&;\#"<>]+)""",
    re.IGNORECASE | re.VERBOSE,
)


def redact(text: str) -> str:
    """`text` with the password and the secret parameters of each URI in it masked."""
    if "://" not in text:
        return text
    for pattern in (WEB_PASSWORD, SERVER_PASSWORD, SECRET_PARAMETER):
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return text


def secret_parameters(url: str) -> dict[str, str]:
    """The parameters that `redact` masks in an address, as they are written."""
    return {name[1:-1]: value for name, value in SECRET_PARAMETER.findall(url)}
