"""Put .rules files in the standard style.

rulewright fmt my_homebrew.rules
rulewright fmt --check .

A folder stands for every .rules file below it. A file that does not parse is left alone.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from rulewright.cli.terminal import SRC_HELP, print_diagnostics
from rulewright.describe.english import counted
from rulewright.describe.plain_text import printable
from rulewright.diagnostics import Code, CompileError, Span, refusal
from rulewright.disk import Disk, replace_file, user_cache
from rulewright.editor.formatter import format_source
from rulewright.files import bundled_path
from rulewright.syntax import decode, load_parser
from rulewright.syntax.decoding import WESTERN, encoding_warnings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", metavar="SRC", nargs="+", help=SRC_HELP)
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and fail if a file would change"
    )


def run(arguments: argparse.Namespace) -> int:
    paths = {os.path.realpath(path): path for src in arguments.sources for path in _files(src)}
    load_parser(user_cache())
    changed = failed = 0
    for path in paths.values():
        try:
            if _format(path, write=not arguments.check):
                changed += 1
                print(f"{'Would format' if arguments.check else 'Formatted'} {printable(path)}")
        except CompileError as error:
            failed += 1
            print_diagnostics(error.diagnostics)
    totals = {
        "would change" if arguments.check else "formatted": changed,
        "already in style": len(paths) - changed - failed,
        "left alone": failed,
    }
    print("; ".join(f"{counted(n, 'file')} {what}" for what, n in totals.items() if n) + ".")
    return 1 if failed or (changed and arguments.check) else 0


def _files(src: str) -> Iterator[str]:
    top = bundled_path(src) or src
    found = False
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(".rules") and not name.startswith("."):
                found = True
                yield os.path.join(folder, name)
    if not found:
        yield top


def _format(path: str, write: bool) -> bool:
    """Whether the file was out of style. Raises `CompileError`."""
    if os.path.isdir(path):
        raise _refusal(path, "This folder has no .rules files.")
    if not os.path.exists(path):
        raise _refusal(path, "There is no such file, folder or bundled ruleset.")
    if not path.lower().endswith(".rules"):
        raise _refusal(path, "Only .rules files can be formatted.")
    try:
        data = Disk().read(path)
    except OSError as error:
        raise _refusal(path, f"I can't read this file: {error.strerror}.") from None
    source = decode(path, data)
    text = format_source(source)
    # Line ends belong to the system that the file lives on, and Git converts them by itself.
    if data.partition(b"\n")[0].endswith(b"\r"):
        text = text.replace("\n", "\r\n")
    # Its letters may be of another alphabet than they were read in, so they keep their bytes.
    formatted = text.encode(WESTERN if source.encoding == WESTERN else "utf-8")
    print_diagnostics(encoding_warnings(source))
    if formatted == data:
        return False
    if write and not os.access(path, os.W_OK):
        raise _refusal(path, "I can't write this file: Permission denied.", Code.UNWRITABLE)
    if write:
        replace_file(Path(path), formatted)
    return True


def _refusal(path: str, message: str, code: Code = Code.UNREADABLE) -> CompileError:
    return refusal(code, Span.of_file(path), message)
