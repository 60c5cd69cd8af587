"""Keeps the passwords of URIs out of messages, logs and the store."""

import re

MASK = "***"
# Up to the last "@", since people leave the "@" of a password unescaped.
WEB_PASSWORD = re.compile(r"(?i)(\bhttps?://[^\s/:@?#]*:)[^\s/?#]+(?=@)")
# A server's address has no path that could hold an "@", so here "/", "?" and "#" may be secret too.
SERVER_PASSWORD = re.compile(r"(?i)((?<!http)(?<!https)://[^\s/:@]*:)\S+(?=@)")
SECRET_OPTION = re.compile(r"(?i)([?&;]\w{0,30}password=|AWS_SESSION_TOKEN:)[^\s&;]+")


def redact(text: str) -> str:
    """`text` with the password of each URI in it masked."""
    if "://" not in text:
        return text
    for pattern in (WEB_PASSWORD, SERVER_PASSWORD, SECRET_OPTION):
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return text
