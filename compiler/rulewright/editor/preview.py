"""A ruleset's sheet as a page that follows its sources, and a local server for that one page."""

from __future__ import annotations

import hashlib
import html
import re
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from socketserver import TCPServer
from string import Template
from typing import NamedTuple

from rulewright.diagnostics import CompileError, Diagnostic
from rulewright.diagnostics.render import render
from rulewright.disk import Disk, compile_on_disk
from rulewright.editor.watching import WatchedDisk
from rulewright.sheets import html_sheet

_LOOPBACK = "127.0.0.1"
# Any port, since a tunnel may change it. Only the name tells of another site's page calling here.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.I)
_NO_SHEET = '<!doctype html>\n<html lang="en"><title>No sheet yet</title><body></body></html>\n'


class Page(NamedTuple):
    version: str
    text: str


class Preview:
    def __init__(self, src: str) -> None:
        self._src = src
        self._sheet = _NO_SHEET  # the last good one
        self.rebuild()

    def is_stale(self) -> bool:
        return self._disk.differs_from(Disk())

    def rebuild(self) -> None:
        self._disk = WatchedDisk()
        try:
            compiled = compile_on_disk(self._src, self._disk)
            self._sheet = html_sheet(compiled)
            self.diagnostics, self.failed = compiled.warnings, False
        except CompileError as error:
            self.diagnostics, self.failed = error.diagnostics, True
        self.page = _page(self._sheet, self.diagnostics if self.failed else [])


def _page(sheet: str, diagnostics: list[Diagnostic]) -> Page:
    errors = html.escape("\n".join(map(render, diagnostics)))
    version = hashlib.sha256((sheet + errors).encode(errors="replace")).hexdigest()
    template = files("rulewright.editor").joinpath("templates/preview.html").read_text("utf-8")
    overlay = Template(template).substitute(
        version=version,
        errors=errors,
        hidden="" if errors else "hidden",
        behind="There is no sheet yet." if sheet is _NO_SHEET else "This is the last good sheet.",
    )
    before, end, after = sheet.rpartition("</body>")
    return Page(version, before + overlay + end + after)


class PreviewServer(ThreadingHTTPServer):
    # On Windows this would let two servers share a port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, preview: Preview, port: int) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.preview = preview

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def server_bind(self) -> None:
        # The base class would look up this machine's name, which can take seconds.
        TCPServer.server_bind(self)

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that closed
            raise


class _Handler(BaseHTTPRequestHandler):
    """It answers from memory, so no path can lead to a file."""

    server: PreviewServer

    def do_GET(self) -> None:
        hosts = self.headers.get_all("Host") or []
        page = self.server.preview.page
        path = self.path.partition("?")[0]
        if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
            self._answer(HTTPStatus.FORBIDDEN, f"The preview is only at {self.server.url}")
        elif path == "/":
            self._answer(HTTPStatus.OK, page.text, "html")
        elif path == "/version":
            self._answer(HTTPStatus.OK, page.version)
        else:
            self._answer(HTTPStatus.NOT_FOUND, f"The preview is only at {self.server.url}")

    do_HEAD = do_GET

    def _answer(self, status: HTTPStatus, text: str, subtype: str = "plain") -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        self.send_header("Content-Type", f"text/{subtype}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for diagnostics."""
