"""Helpers that tests of several features share."""

import io
import os
import subprocess
import sys
import textwrap
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from rulewright.cli import main
from rulewright.disk import Disk, analyse_on_disk, compile_on_disk

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
BRAWL = str(EXAMPLES / "brawl.rules")
GAMES = ("edge", "flumina", "islands", "violence")


class Run(NamedTuple):
    status: int
    out: str
    err: str


def cli(*words):
    """Run the command line in this process."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
    return Run(status, out.getvalue(), err.getvalue())


def cli_process(*words, env=None, **options):
    """Run the command line as a process of its own."""
    command = [sys.executable, "-m", "rulewright", *map(str, words)]
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=environment, **options
    )
    return Run(done.returncode, done.stdout, done.stderr)


def _unsaved(text):
    """A ruleset that stands beside the examples, so that it can extend them."""
    text = textwrap.dedent(text)
    if not text.lstrip().startswith("ruleset "):
        text = f'ruleset sample "Sample"\n{text}'
    path = str(EXAMPLES / "sample.rules")
    return path, Disk({path: text})


def compiled(text, examples=True):
    """Compile some text, which is given a header if it has none."""
    return compile_on_disk(*_unsaved(text), examples=examples)


def module(text):
    """The standalone module of some text."""
    return compiled(text).program.standalone_module()


def diagnostics(text):
    return analyse_on_disk(*_unsaved(text), examples=True).diagnostics


def codes(text):
    return [str(diagnostic.code) for diagnostic in diagnostics(text)]
