"""Keeps other sites that the user has open from reading or changing the store."""

from urllib.parse import urlsplit

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

# With any port, which a tunnel may change.
OWN_HOSTS = ("127.0.0.1", "localhost", "::1")
POLICY = "default-src 'self'; img-src data:; form-action 'self'; base-uri 'none'"
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer" a form would not name its origin.
    "Referrer-Policy": "same-origin",
}


class Guard(BaseHTTPMiddleware):
    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        host = request.headers.get("host", "")
        if not _is_own(host):
            return PlainTextResponse("This server answers only to 127.0.0.1 and localhost.", 400)
        is_change = request.method not in ("GET", "HEAD")
        if is_change and request.headers.get("origin") != f"http://{host}":
            return PlainTextResponse("A change is taken only from this server's own pages.", 403)
        response = await call_next(request)
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _is_own(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").hostname in OWN_HOSTS
    except ValueError:
        return False
