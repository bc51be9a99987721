"""Serve a ruleset's sheet to this machine's browser, and reload it on every save.

rulewright preview my_homebrew.rules --open

An error is shown over the last good sheet. Ctrl+C stops it.
"""

import argparse
import threading
import time
import webbrowser

from rulewright.cli.terminal import SRC_HELP, UsageError, port_number, print_diagnostics
from rulewright.diagnostics import CompileError
from rulewright.disk import Disk
from rulewright.editor.preview import Preview, PreviewServer
from rulewright.files import bundled_ids

# Seconds
_BETWEEN_LOOKS = 0.1
_FOR_A_SAVE_TO_END = 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument(
        "--port", type=port_number, default=0, metavar="N", help="by default a free one"
    )
    parser.add_argument("--open", action="store_true", help="open the sheet in your browser")


def run(arguments: argparse.Namespace) -> int:
    preview = Preview(arguments.source)
    if not (arguments.source in bundled_ids() or Disk().exists(arguments.source)):
        raise CompileError(preview.diagnostics)
    try:
        server = PreviewServer(preview, arguments.port)
    except OSError as error:
        raise UsageError(f"I can't use port {arguments.port}: {error.strerror}") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            print(f"The sheet is at {server.url} until you press Ctrl+C.", flush=True)
            print_diagnostics(preview.diagnostics)
            if arguments.open:
                threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
            _follow(preview)
        except KeyboardInterrupt:
            server.shutdown()
    return 0


def _follow(preview: Preview) -> None:
    while True:
        time.sleep(_BETWEEN_LOOKS)
        if preview.is_stale():
            time.sleep(_FOR_A_SAVE_TO_END)
            before = preview.page
            preview.rebuild()
            if preview.page != before:
                print_diagnostics(preview.diagnostics)
                news = "The ruleset has errors." if preview.failed else "The sheet is up to date."
                print(time.strftime("%H:%M:%S"), news, flush=True)
