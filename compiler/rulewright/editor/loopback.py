"""A server for this machine's own browser."""

from __future__ import annotations

import re
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer

_LOOPBACK = "127.0.0.1"
# Any port, since a tunnel may change it. Only the name tells of another site's page calling here.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.I)


class LoopbackServer(ThreadingHTTPServer):
    # On Windows this would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, port: int, handler: type[LoopbackHandler]) -> None:
        super().__init__((_LOOPBACK, port), handler)

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def server_bind(self) -> None:
        # The base class would look up this machine's name, which can take seconds.
        TCPServer.server_bind(self)

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that closed
            raise


class LoopbackHandler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def has_own_host(self) -> bool:
        hosts = self.headers.get_all("Host") or []
        return len(hosts) == 1 and bool(_OWN_HOST.fullmatch(hosts[0]))

    def begin(self, status: HTTPStatus, media: str, length: int | None = None) -> None:
        self.send_response(status)
        is_text = media.startswith("text/")
        self.send_header("Content-Type", f"{media}; charset=utf-8" if is_text else media)
        if length is not None:
            self.send_header("Content-Length", str(length))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()

    def answer(self, status: HTTPStatus, body: str | bytes, media: str = "text/plain") -> None:
        data = body.encode(errors="replace") if isinstance(body, str) else body
        self.begin(status, media, len(data))
        if self.command != "HEAD":
            self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for diagnostics."""
