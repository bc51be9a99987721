"""Open the workbench: build by form, write, print, ask for odds and play, all in a browser.

rulewright workbench --open
rulewright workbench my_homebrew.rules --open
rulewright workbench my_homebrew.rules --export my_homebrew.html

It saves into the ruleset's folder, or with none into the current one. Ctrl+C stops it.
An export needs no Python: a .html file works offline, and a folder goes on any static host.
"""

import argparse
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

from rulewright.cli.outputs import write_all
from rulewright.cli.terminal import SRC_HELP, UsageError, port_number
from rulewright.disk import compile_on_disk
from rulewright.files import bundled_ids
from rulewright.workbench.hosting.exporting import exported, project_of
from rulewright.workbench.hosting.folder import Folder
from rulewright.workbench.hosting.local_server import WorkbenchServer
from rulewright.workbench.hosting.page import Page
from rulewright.workbench.projects import Json, Refusal

# A browser keeps the history and the fight by address, so the port should stay the same.
_USUAL_PORTS = (*range(8620, 8630), 0)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", nargs="?", help=f"{SRC_HELP}, or a folder of rulesets")
    add(
        "--port", type=port_number, metavar="N", help=f"(default: {_USUAL_PORTS[0]}, if it is free)"
    )
    add("--open", action="store_true", help="open the workbench in your browser")
    add("--export", type=Path, metavar="FILE.html|DIR", help="write it out, with SRC in it")


def run(arguments: argparse.Namespace) -> int:
    if arguments.export and arguments.port is not None:
        raise UsageError("--export starts no server, so it takes no --port")
    try:
        (_export if arguments.export else _serve)(arguments)
    except Refusal as refusal:
        _tell(str(refusal))
        return 1
    return 0


def _tell(news: str) -> None:
    print(news, file=sys.stderr, flush=True)


def _is_game(src: str | None) -> bool:
    return src in bundled_ids() and not os.path.exists(src)


def _export(arguments: argparse.Namespace) -> None:
    src, first = arguments.source, dict[str, object]()
    if _is_game(src):
        first = {"game": src}
    elif src is not None:
        first = {"project": project_of(src)}
    outputs = exported(arguments.export, first, _tell)
    write_all(outputs, ())
    for path, content in outputs.items():
        print(f"Wrote {path} ({len(content) / 1e6:.1f} MB)")
    if arguments.open and len(outputs) == 1:
        webbrowser.open(arguments.export.resolve().as_uri())


def _serve(arguments: argparse.Namespace) -> None:
    folder, first = _starting_point(arguments.source)
    with _listening(Page.built(_tell), folder, first, arguments.port) as server:
        print(f"The workbench is at {server.address}", flush=True)
        print(f"It saves in {folder.root}. Press Ctrl+C to stop.", flush=True)
        if arguments.open:
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _starting_point(src: str | None) -> tuple[Folder, Json]:
    if src is None or _is_game(src):
        return Folder(Path()), {"game": src} if src else {}
    if (path := Path(src)).is_file():
        folder = Folder(path.resolve().parent)
        if not folder.read(name := path.resolve().name):
            compile_on_disk(src)  # for its message
            raise UsageError(f"the workbench opens a .rules, YAML or JSON file, and {src} is none")
        return folder, {"open": name}
    if not path.is_dir():
        compile_on_disk(src)  # for its message
    folder = Folder(path)
    found = [each["id"] for each in folder.rulesets()]
    return folder, {"open": found[0]} if len(found) == 1 else {"open": "."} if "." in found else {}


def _listening(page: Page, folder: Folder, first: Json, port: int | None) -> WorkbenchServer:
    for each in _USUAL_PORTS if port is None else [port]:
        try:
            return WorkbenchServer(page, folder, first, each)
        except OSError as error:
            why = error.strerror
    raise UsageError(f"I can't use port {each}: {why}")
