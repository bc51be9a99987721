"""Start a homebrew: a small, commented file with an entry and a modifier to make your own.

rulewright new my_homebrew --extends my_game
rulewright new lances.xlsx --extends my_game --kind Lance    a spreadsheet (or .csv) of entries
"""

import argparse
import keyword
import os

from rulewright.authoring.starter import id_for, starter, starter_sheet
from rulewright.cli.terminal import SRC_HELP, UsageError
from rulewright.describe.plain_text import printable, shell_word
from rulewright.diagnostics import Code, CompileError, Diagnostic, Span, listing, refusal
from rulewright.disk import Disk, user_cache
from rulewright.files import bundled_ids
from rulewright.link.ids import PYTHON_MODULES, is_windows_device
from rulewright.syntax.tokens import RESERVED


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="NAME",
        help="it writes NAME.rules, or a NAME that ends in .xlsx or .csv; never over a file",
    )
    parser.add_argument("--kind", help="the kind of the entries in a spreadsheet")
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
    if name.lower().endswith((".xlsx", ".csv")):
        return _new_sheet(name, arguments.kind, arguments.extends)
    if arguments.kind:
        raise UsageError(f"--kind is for a spreadsheet; try `{name}.xlsx` or `{name}.csv`")
    path = name if name.lower().endswith(".rules") else f"{name}.rules"
    _check_id(id_for(path))
    _check_free(path)
    text, clashes = starter(path, arguments.extends, Disk(), user_cache())
    _write(path, text.encode())
    if clashes:
        names = listing((f"`{clash.name}`" for clash in clashes), "and")
        print(f"Wrote {path}, but its bases disagree about {printable(names)}.")
        print("Open it in a text editor, choose between the versions there, and then run:")
    else:
        print(f"Wrote {path}. Open it in a text editor, make it yours, and then run:")
    print(f"  rulewright check {shell_word(path)}")
    return 0


def _new_sheet(path: str, kind: str | None, bases: list[str]) -> int:
    """A ruleset to include it is written too, unless the author has one already."""
    beside = f"{os.path.splitext(path)[0]}.rules"
    own = next(
        (each for each in (beside, *bases) if each.endswith(".rules") and os.path.isfile(each)),
        None,
    )
    if own is None:
        _check_id(id_for(path))
    _check_free(path)
    data, text = starter_sheet(path, kind, bases, Disk(), user_cache())
    _write(path, data)
    if own:
        relative = os.path.relpath(path, os.path.dirname(own) or ".").replace(os.sep, "/")
        print(f"Wrote {path}. Fill it in, and add this line to {own}:")
        print(f'  include "{relative}" as {text.split()[-1]}')
    else:
        try:
            _write(beside, text.encode())
        except CompileError:
            os.unlink(path)
            raise
        print(f"Wrote {path}, and {beside} to take it in. Fill in the spreadsheet, and then run:")
        print(f"  rulewright check {shell_word(beside)}")
    return 0


def _check_free(path: str) -> None:
    if os.path.lexists(path):
        raise _refusal(path, "This file is already there, and I never overwrite one.")


def _write(path: str, data: bytes) -> None:
    """Whole or not at all, since a part of it would block the next try."""
    is_ours = False
    try:
        os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
        with open(path, "xb") as file:
            is_ours = True
            file.write(data)
    except OSError as error:
        if is_ours:
            os.unlink(path)
        message = f"I can't write this file: {error.strerror}."
        raise refusal(Code.UNWRITABLE, Span.of_file(path), message) from None


def _check_id(id_: str) -> None:
    if not id_.isidentifier():
        raise UsageError("NAME may have letters, digits and spaces, and must start with a letter")
    taken = (*bundled_ids(), *PYTHON_MODULES, *RESERVED, *keyword.kwlist)
    if id_ in taken or is_windows_device(id_):
        raise UsageError(f"the name `{id_}` is taken; try `my_{id_}`")


def _refusal(path: str, message: str) -> CompileError:
    hint = "Choose another name."
    return CompileError([Diagnostic(Code.UNWRITABLE, Span.of_file(path), message, hint)])
