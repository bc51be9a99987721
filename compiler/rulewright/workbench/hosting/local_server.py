"""Serves the page to this machine's browser, and to no other page there."""

from __future__ import annotations

import json
import secrets
from collections.abc import Callable
from contextlib import closing
from http import HTTPStatus
from urllib.parse import parse_qs, urlsplit

from rulewright.editor.loopback import LoopbackHandler, LoopbackServer
from rulewright.workbench.hosting.engine_archive import engine_archive
from rulewright.workbench.hosting.folder import Folder
from rulewright.workbench.hosting.lanes import Lanes
from rulewright.workbench.hosting.page import Page
from rulewright.workbench.projects import Json, Refusal

_LANES = ("typing", "book", "long")
_LARGEST_MESSAGE = 100_000_000


class WorkbenchServer(LoopbackServer):
    def __init__(self, page: Page, folder: Folder, first: Json, port: int) -> None:
        super().__init__(port, _Handler)
        self.token = secrets.token_urlsafe(24)
        self.page = page
        self.html = page.html({"home": "server", "place": str(folder.root), **first})
        self.lanes = Lanes()
        self.lanes.warm("typing")
        self.actions: dict[str, Callable[..., object]] = {
            "/folder/list": folder.rulesets,
            "/folder/read": folder.read,
            "/folder/write": folder.write,
            "/folder/create": folder.create,
        }

    @property
    def address(self) -> str:
        return f"{self.url}?token={self.token}"


class _Handler(LoopbackHandler):
    server: WorkbenchServer

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        if not self._is_admitted(parse_qs(address.query).get("token", [""])[0]):
            return
        if address.path == "/":
            self.answer(HTTPStatus.OK, self.server.html, "text/html")
        else:
            self.answer(HTTPStatus.NOT_FOUND, "The workbench has only the one page.")

    def do_POST(self) -> None:
        if not self._is_admitted(self.headers.get("Authorization", "").removeprefix("Bearer ")):
            return
        try:
            if not 0 <= (size := int(self.headers.get("Content-Length", ""))) <= _LARGEST_MESSAGE:
                raise Refusal("These files are too large for the workbench; the limit is 100 MB.")
            self._act(self.rfile.read(size).decode())
        except Refusal as error:
            self.answer(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            self.answer(HTTPStatus.BAD_REQUEST, f"This is no message of the workbench: {error}")

    def _act(self, body: str) -> None:
        given = dict(json.loads(body))
        if action := self.server.actions.get(self.path):
            self.answer(HTTPStatus.OK, json.dumps(action(**given)), "application/json")
        elif self.path == "/engine":
            self.answer(HTTPStatus.OK, engine_archive(self.server.page), "application/gzip")
        elif (lane := self.path.removeprefix("/handle/")) in _LANES:
            self.begin(HTTPStatus.OK, "application/x-ndjson")
            with closing(self.server.lanes.lines(lane, body)) as lines:
                for line in lines:
                    self.wfile.write(f"{line}\n".encode())
        else:
            self.answer(HTTPStatus.NOT_FOUND, f"The workbench has no {self.path}.")

    def _is_admitted(self, token: str) -> bool:
        own_origin = f"http://{self.headers.get('Host')}"
        is_own = self.has_own_host() and self.headers.get("Origin", own_origin) == own_origin
        if is_own and secrets.compare_digest(token.encode(), self.server.token.encode()):
            return True
        words = "Open the whole address that `rulewright workbench` printed. It is new each time."
        self.answer(HTTPStatus.FORBIDDEN, words)
        return False
