"""What a login is made with, and what it gives."""

from dataclasses import dataclass, field
from secrets import token_hex

from scrapy import Request
from scrapy.settings import BaseSettings

from crawler.errors import HarvestError, UsageError
from crawler.middlewares.component import is_same_server, is_same_site
from crawler.middlewares.cookies import PlainCookie
from crawler.middlewares.login.signs import Sign

# A browser's `localStorage` and `sessionStorage`, by those names.
Storage = dict[str, dict[str, str]]


class LoginError(HarvestError):
    """The site did not let us in. It is not asked again, as that could lock the account."""


@dataclass(frozen=True, slots=True)
class Credentials:
    # The page with the form.
    url: str
    start_url: str
    user: str = field(repr=False)
    password: str = field(repr=False)

    def may_go_to(self, url: str) -> bool:
        """Whether the address is the site's own."""
        return is_same_server(self.url, url) or is_same_site(self.start_url, url)

    def failure(self, cause: str) -> LoginError:
        return LoginError(f"The login at {self.url} failed: {cause}.")

    def refusal(self) -> LoginError:
        return LoginError(
            f"The login at {self.url} was refused; check LOGIN_USER and LOGIN_PASSWORD."
        )


@dataclass(frozen=True, slots=True)
class Submitted:
    """A form that has been filled in."""

    # What is still to be sent. None when the page's scripts have signed in by themselves.
    request: Request | None
    storage: Storage = field(default_factory=dict, repr=False)


@dataclass(frozen=True, slots=True)
class Witness:
    """A page that shows whether we are signed in: these signs are on it only when we are not."""

    url: str
    signs: frozenset[Sign]


@dataclass(frozen=True, slots=True, kw_only=True)
class Session:
    """All that another worker needs to be signed in too."""

    id: str = field(default_factory=token_hex)
    cookies: list[PlainCookie] = field(default_factory=list, repr=False)
    storage: Storage = field(default_factory=dict, repr=False)
    witness: Witness | None = None
    # The values that stand for the session, and must not be stored with a page.
    secrets: list[str] = field(default_factory=list, repr=False)
    # Why there is no session.
    error: str | None = None


def read_credentials(url: str, start_url: str, settings: BaseSettings) -> Credentials:
    if not settings["LOGIN_PASSWORD"]:
        raise UsageError("login needs LOGIN_USER and LOGIN_PASSWORD, best set in the environment.")
    if not settings.getbool("COOKIES_ENABLED"):
        raise UsageError("login needs cookies, which COOKIES_ENABLED has switched off.")
    user, password = (str(settings[name] or "") for name in ("LOGIN_USER", "LOGIN_PASSWORD"))
    return Credentials(url, start_url, user, password)
