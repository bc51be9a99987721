"""Start a homebrew: a small, commented file with an entry and a modifier to make your own.

rulewright new my_homebrew --extends my_game
"""

import argparse
import keyword
import os
import shlex
import sys

from rulewright.authoring.starter import id_for, starter
from rulewright.cli.terminal import SRC_HELP, UsageError
from rulewright.diagnostics import Code, CompileError, Diagnostic, Span, listing
from rulewright.disk import Disk, user_cache
from rulewright.files import bundled_ids
from rulewright.syntax.tokens import RESERVED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="it writes NAME.rules, unless that exists")
    parser.add_argument(
        "--extends",
        metavar="SRC",
        action="extend",
        nargs="+",
        help=f"the game to build on: {SRC_HELP}; there may be several",
    )


def run(arguments: argparse.Namespace) -> int:
    if not arguments.extends:
        raise UsageError(f"say which game it builds on: --extends {listing(bundled_ids())}")
    name: str = arguments.name
    path = name if name.lower().endswith(".rules") else f"{name}.rules"
    _check_id(id_for(path))
    if os.path.lexists(path):
        raise _refusal(path, "This file is already there, and I never overwrite one.")
    text, clashes = starter(path, arguments.extends, Disk(), user_cache())
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise _refusal(path, f"I can't write this file: {error.strerror}.") from None
    if clashes:
        names = listing((f"`{clash.name}`" for clash in clashes), "and")
        print(f"Wrote {path}, but its bases disagree about {names}.")
        print("Open it in a text editor, choose between the versions there, and then run:")
    else:
        print(f"Wrote {path}. Open it in a text editor, make it yours, and then run:")
    print(f"  rulewright check {shlex.quote(path)}")
    return 0


def _check_id(id_: str) -> None:
    if not id_.isidentifier():
        raise UsageError("NAME may have letters, digits and spaces, and must start with a letter")
    taken = (*bundled_ids(), *sys.stdlib_module_names, *RESERVED, *keyword.kwlist)
    if id_ in taken:
        raise UsageError(f"the name `{id_}` is taken; try `my_{id_}`")


def _refusal(path: str, message: str) -> CompileError:
    hint = "Choose another name."
    return CompileError([Diagnostic(Code.UNWRITABLE, Span.of_file(path), message, hint)])
