"""Signing in with the site's own form, and staying signed in."""

from crawler.middlewares.login.middleware import LoginMiddleware
from crawler.middlewares.login.model import Credentials, LoginError, Submitted, read_credentials

__all__ = ["Credentials", "LoginError", "LoginMiddleware", "Submitted", "read_credentials"]
