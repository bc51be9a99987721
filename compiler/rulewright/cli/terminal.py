"""What the commands share: their output, and the error of a wrong call."""

import argparse
import json
import os
import sys
from collections.abc import Iterable

from rulewright.diagnostics import Diagnostic
from rulewright.diagnostics.render import render

SRC_HELP = "a bundled ruleset's id, a file or a folder"


class UsageError(Exception):
    """The call is wrong, rather than the input: exit status 2."""


def print_diagnostics(diagnostics: Iterable[Diagnostic]) -> None:
    colour = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
    for diagnostic in diagnostics:
        print(render(diagnostic, colour), file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, indent=2))


def port_number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) < 2**16):
        raise argparse.ArgumentTypeError("a port is a number up to 65535")
    return int(text)
