"""A ruleset's sheet as a page that follows its sources, and a local server for that one page."""

from __future__ import annotations

import hashlib
import html
from http import HTTPStatus
from importlib.resources import files
from string import Template
from typing import NamedTuple

from rulewright.diagnostics import CompileError, Diagnostic
from rulewright.diagnostics.render import render
from rulewright.disk import Disk, compile_on_disk
from rulewright.editor.loopback import LoopbackHandler, LoopbackServer
from rulewright.editor.watching import WatchedDisk
from rulewright.sheets import html_sheet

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


class PreviewServer(LoopbackServer):
    def __init__(self, preview: Preview, port: int) -> None:
        super().__init__(port, _Handler)
        self.preview = preview


class _Handler(LoopbackHandler):
    """It answers from memory, so no path can lead to a file."""

    server: PreviewServer

    def do_GET(self) -> None:
        page = self.server.preview.page
        path = self.path.partition("?")[0]
        if not self.has_own_host():
            self.answer(HTTPStatus.FORBIDDEN, f"The preview is only at {self.server.url}")
        elif path == "/":
            self.answer(HTTPStatus.OK, page.text, "text/html")
        elif path == "/version":
            self.answer(HTTPStatus.OK, page.version)
        else:
            self.answer(HTTPStatus.NOT_FOUND, f"The preview is only at {self.server.url}")

    do_HEAD = do_GET
