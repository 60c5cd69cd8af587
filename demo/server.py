"""An HTTP server on loopback that answers from a function and keeps a log."""

import hashlib
import sys
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from typing import Any, Self
from urllib.parse import parse_qsl

HOST = "127.0.0.1"
HTML = "text/html; charset=utf-8"
SHUTDOWN_POLL_SECONDS = 0.02


@dataclass(slots=True)
class Request:
    """What was asked and, once it is answered, the answer's status and size."""

    target: str
    headers: Message = field(default_factory=Message)
    time: float = field(default_factory=time.monotonic)
    status: int | None = None
    size: int = 0
    # What was posted.
    body: bytes | None = None

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.target.partition("?")[2]))


@dataclass(frozen=True, slots=True)
class Reply:
    """An answer. Its Content-Type follows the path's ending unless `headers` give one."""

    body: str | bytes = b""
    status: int = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)
    delay: float = 0.0
    hang_up: bool = False


Site = Callable[[Request], Reply]
NOT_FOUND = Reply("<title>Not found</title><h1>Page not found</h1>", HTTPStatus.NOT_FOUND)


def redirect(location: str, status: int = HTTPStatus.MOVED_PERMANENTLY) -> Reply:
    return Reply(status=status, headers={"Location": location})


class Server(ThreadingHTTPServer):
    """Serves `site` while it is open as a context. Port 0 takes any free one."""

    request_queue_size = 256

    def __init__(self, site: Site, port: int = 0, etags: bool = False, delay: float = 0.0) -> None:
        super().__init__((HOST, port), _Handler)
        self.site = site
        self.etags = etags
        self.delay = delay
        self.requests: list[Request] = []
        self.closing = threading.Event()

    @property
    def url(self) -> str:
        return self.url_of("/")

    def url_of(self, target: str) -> str:
        return f"http://{HOST}:{self.server_port}{target}"

    def __enter__(self) -> Self:
        threading.Thread(
            target=self.serve_forever, args=(SHUTDOWN_POLL_SECONDS,), daemon=True
        ).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A client that goes away in mid-answer is no fault of the site.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        self._answer(Request(self.path, self.headers))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self._answer(Request(self.path, self.headers, body=body))

    def _answer(self, request: Request) -> None:
        self.server.requests.append(request)
        reply = self.server.site(request)
        if self.server.closing.wait(self.server.delay + reply.delay) or reply.hang_up:
            self.close_connection = True
        else:
            self._send(request, reply)

    def _send(self, request: Request, reply: Reply) -> None:
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": _content_type(request.path), **reply.headers}
        status = reply.status
        if status == HTTPStatus.OK and self.server.etags:
            headers.setdefault("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        if status == HTTPStatus.OK and _is_unchanged(request, headers):
            status, body = HTTPStatus.NOT_MODIFIED, b""
        promised = headers.setdefault("Content-Length", str(len(body)))
        request.status, request.size = int(status), len(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
        if promised != str(len(body)):
            self.close_connection = True

    def log_message(self, *_: Any, **__: Any) -> None:
        """Requests go to `Server.requests`, not to the terminal."""


def _content_type(path: str) -> str:
    guessed, packing = guess_type(path)
    if packing:
        return f"application/{packing}"
    return guessed if guessed and guessed != "text/html" else HTML


def _is_unchanged(request: Request, headers: Mapping[str, str]) -> bool:
    for asked, held in (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified")):
        if asked in request.headers and held in headers:
            return request.headers[asked] == headers[held]
    return False
