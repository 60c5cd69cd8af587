"""What an address alone tells: its site and directory, and whether it is a file or an action."""

import re
from functools import lru_cache
from urllib.parse import unquote

from extraction.html.urls import ADDRESSES_CACHED, Address, address

STATIC_SUFFIXES = (".html", ".htm", ".xhtml")
FILE_SUFFIX = re.compile(
    r"""\.(?: jpe?g|png|gif|webp|avif|svgz?|bmp|ico|tiff?|heic|psd|eps       # images
            | pdf|ps|dvi|epub|mobi|rtf|docx?|xlsx?|pptx?|od[tsp]|csv|txt     # documents
            | zip|rar|7z|tar|t?gz|bz2|xz|zst|iso|jar|whl                     # archives
            | exe|msi|dmg|apk|deb|rpm|bin                                    # programs
            | mp[34]|m4[av]|mov|avi|wmv|flv|mkv|webm|og[gv]|wav|swf          # sound and film
            | css|js|json|xml|rss|atom|ics|vcf|woff2?|ttf|dwg|dxf|stl        # not for reading
        )$""",
    re.IGNORECASE | re.VERBOSE,
)
ACTION = re.compile(
    r"""(?<![a-z])(?:
          (?:add|remove|delete)[-_]?(?:to|from|2)?[-_]?(?:cart|basket|bag|wish[-_]?list|compare)
        | (?:cart|basket|wish[-_]?list|compare|favou?rites?)(?:\.\w+)?[-_/?&.|]+(?:index/)?
          (?:add|remove|delete|update|clear|change)
        | (?:action|act|do|task|cmd|op)=(?:[\w-]*[-_])?
          (?:add|buy|remove|delete|compare|wishlist|edit|vote)
    )(?![a-z])""",
    re.VERBOSE,
)
SIGN_OUT = re.compile(
    r"""(?<![a-z])(?:my|user|do)?(?:log|sign)[-_]?(?:out|off)(?![a-z])
      | [/=](?:abmelden|ausloggen|deconnexion|cerrar-sesion|uitloggen|wyloguj|odhlasit)(?![\w-])""",
    re.VERBOSE,
)
SIGN_IN = re.compile(
    r"[/=](?:wp-|customer_?)?(?:log[-_]?(?:in|on)|sign[-_]?in|anmeld(?:en|ung))(?![\w-])"
)
SETTING = "(?:lang|language|locale|currency|country|region|location|city|market|store|view)"
# Each is a whole step of the path or part of the query: a tea set may be called "Country Rose".
REQUEST = re.compile(
    rf"""[/?&=](?:
          (?:add|new|write|create|post|submit)[-_]?(?:an?[-_])?(?:review|comment|question)
        | (?:product_)?(?:review|comment|question)s?[-_/](?:\d+/)?(?:add|new|write|create|vote)
        | (?:send|tell|email)[-_]?(?:to[-_]?)?(?:a[-_]?)?friend
        | notify[-_]?me | (?:stock|price|product)[-_]?alerts?/(?:add|create) | unsubscribe
        | (?:set|switch|change|select|choose)[-_/]?{SETTING}(?!\.html)
        | {SETTING}[-_/.|](?:set|switch|change)(?!\.html)
        | (?:ship|deliver)[-_]?to(?=[/=])
        | (?:_wpnonce|replytocom)(?==) | (?:uenc|form_key)(?=[/=])
    )(?![\w-])""",
    re.VERBOSE,
)
ACCOUNT = re.compile(
    r"""(?:/|route=|controller=)
        (?: cart | checkout | wish[-_]?list | compare | (?:wp-)?log[-_]?in | sign[-_]?(?:in|up)
          | (?:my-?)?account | basket(?=(?:\.\w+)?\?(?!p)) )
        (?: (?:\.\w+|/)?(?:$|[?&]) | (?<=account)/ | (?<=checkout)/ )""",
    re.VERBOSE,
)


@lru_cache(maxsize=ADDRESSES_CACHED)
def directory(url: str) -> Address:
    """The directory that the page stands in; an index page stands in its own."""
    return (
        address(url.partition("?")[0].rpartition("/")[0] + "/") if address(url).path else root(url)
    )


def root(url: str) -> Address:
    return Address(address(url).host, "", frozenset())


@lru_cache(maxsize=ADDRESSES_CACHED)
def is_index(url: str) -> bool:
    """Whether the address is that of its directory's own page."""
    return address(url) == directory(url)


@lru_cache(maxsize=ADDRESSES_CACHED)
def is_file(url: str) -> bool:
    """Whether the address names an image, a document, an archive or the like."""
    place = address(url)
    if FILE_SUFFIX.search(place.path):
        return not url.endswith("/")
    return any(FILE_SUFFIX.search(value) for _, value in place.parameters)


def is_static(url: str) -> bool:
    """A plain HTML file cannot act, whatever it is called."""
    return url.endswith(STATIC_SUFFIXES) and "?" not in url


@lru_cache(maxsize=ADDRESSES_CACHED)
def acts(url: str) -> bool:
    """Whether the address changes something, or opens a form that would."""
    target = _target(url)
    return not is_static(url) and any(one.search(target) for one in (ACTION, REQUEST, SIGN_OUT))


def signs_in(url: str) -> bool:
    """Whether the address is that of a login page."""
    return SIGN_IN.search(_target(url)) is not None


def signs_out(url: str) -> bool:
    """Whether the address ends the visitor's session."""
    return SIGN_OUT.search(_target(url)) is not None


@lru_cache(maxsize=ADDRESSES_CACHED)
def opens_account(url: str) -> bool:
    """Whether the address is that of the visitor's basket or account."""
    return not is_static(url) and ACCOUNT.search(_target(url)) is not None


def _target(url: str) -> str:
    return "/" + unquote(url).lower().split("://", 1)[-1].partition("/")[2]
