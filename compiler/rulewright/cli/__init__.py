"""The command line. Each command is a module with `configure(parser)` and `run(arguments)`."""

from __future__ import annotations

import argparse
import errno
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from rulewright.garbage import collect_seldom
from rulewright.version import VERSION

# A command's module is imported only when it is called, since some need heavy libraries.
COMMANDS = {
    "build": "write a ruleset's Python module and its reference",
    "check": "find mistakes in rulesets, and run their examples",
    "show": "list what a ruleset holds, or explain one thing in it",
    "roll": "evaluate an expression once, and explain each step",
    "play": "play an encounter at the table",
    "playtest": "find who wins an encounter when both sides play well",
    "odds": "give the odds of an expression",
    "balance": "rank entries by the ruleset's measures",
    "new": "start a homebrew",
    "schema": "print the JSON Schema of a ruleset's data files",
    "fmt": "put .rules files in the standard style",
    "preview": "serve a ruleset's sheet, and reload it on every save",
    "workbench": "do all of this in a browser, or export it for someone who has no Python",
    "lsp": "run the language server for an editor",
}
_INTERRUPTED = 130
_PIPE_CLOSED = 141
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


def script() -> NoReturn:
    """`main`, as a process of its own."""
    collect_seldom()
    status = main()
    with suppress(OSError):
        sys.stderr.flush()
    if sys.argv[1:2] == ["check"]:
        os._exit(status)  # without taking the ruleset apart piece by piece
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return _INTERRUPTED
    except OSError as error:
        if error.errno not in (errno.EPIPE, *_DISK_FULL):
            raise
        # Python flushes once more as it exits, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:
            return _PIPE_CLOSED
        with suppress(OSError):
            cause = str(error.strerror).lower()
            print(f"error[unwritable]: I can't write the output: {cause}.", file=sys.stderr)
        return 1
    return status


def _run(words: list[str]) -> int:
    from rulewright.cli.terminal import UsageError, print_diagnostics, print_json
    from rulewright.describe.plain_text import printable
    from rulewright.diagnostics import CompileError

    parser = argparse.ArgumentParser(
        prog="rulewright",
        description="A compiler for tabletop role-playing rules.",
        epilog="`rulewright COMMAND --help` says more about one command.",
    )
    parser.add_argument("--version", action="version", version=f"rulewright {VERSION}")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if words[:1] == [name]:
            command = importlib.import_module(f"rulewright.cli.{name}")
            subparser.description = command.__doc__
            command.configure(subparser)
    if "--dice" in words[:-1]:
        # Faces that start with a minus would be taken for an option.
        at = words.index("--dice")
        words[at : at + 2] = [f"--dice={words[at + 1]}"]
    arguments = parser.parse_args(words)
    try:
        status: int = command.run(arguments)
    except CompileError as error:
        print_diagnostics(error.diagnostics)
        if getattr(arguments, "json", False):
            print_json({"diagnostics": [diagnostic.to_json() for diagnostic in error.diagnostics]})
        return 1
    except UsageError as error:
        subparsers.choices[arguments.command].error(printable(str(error)))
    return status
