"""Write each ruleset's Python module and its reference, as DIR/<id>.py and DIR/<id>.md.

rulewright build
rulewright build my_homebrew.rules --to html,pdf --full
rulewright build my_game.rules --to pdf --layout cards --kind Spell --paper letter
rulewright build my_game.rules --to pdf --layout character --entry Ada

A layout other than the book is written as DIR/<id>-<layout>.<form>.
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from rulewright.cli.outputs import stale, write_all
from rulewright.cli.terminal import SRC_HELP, UsageError, print_diagnostics
from rulewright.describe.english import counted
from rulewright.diagnostics import Code, CompileError, Diagnostic, Note, did_you_mean
from rulewright.disk import compile_on_disk
from rulewright.files import bundled_ids
from rulewright.pipeline import Compiled

_SHEET_FORMS = ("md", "html", "pdf")
_FORMS = ("py", *_SHEET_FORMS, "json")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", metavar="SRC", nargs="*", help=f"{SRC_HELP} (default: all that are bundled)")
    add("-o", dest="folder", metavar="DIR", default="build", help="where to write (default: build)")
    add(
        "--to",
        type=_forms,
        metavar=",".join(_FORMS),
        help="the forms to write (default: py,md; for a layout other than the book, html)",
    )
    add("--check", action="store_true", help="write nothing, and report the files that are stale")
    add = parser.add_argument_group("sheets").add_argument
    add(
        "--layout",
        choices=("book", "screen", "cards", "character", "encounter"),
        default="book",
        help="the full reference (default), a game master's summary, cards, a character sheet, "
        "or an encounter's stat blocks and tracker",
    )
    add("--full", action="store_true", help="merge a homebrew with its bases")
    add("--private", action="store_true", help="the game master's copy, with what is private")
    add("--paper", choices=("a4", "letter"), type=str.lower, default="a4", help="(default: a4)")
    add(
        "--kind",
        action="append",
        default=[],
        help="cards for all of this kind, or a blank character sheet for it; may be repeated",
    )
    add(
        "--entry",
        action="append",
        default=[],
        metavar="NAME",
        help="the cards, character sheet or encounter page of this entry; may be repeated",
    )


def run(arguments: argparse.Namespace) -> int:
    if (arguments.kind or arguments.entry) and arguments.layout in ("book", "screen"):
        raise UsageError("--kind and --entry go with `--layout cards`, `character` or `encounter`")
    if arguments.layout != "book" and not set(arguments.to or _SHEET_FORMS) & set(_SHEET_FORMS):
        raise UsageError(f"--layout {arguments.layout} needs md, html or pdf among --to")
    rulesets = _compile_all(arguments.sources or bundled_ids())
    outputs = {
        Path(arguments.folder, name): content
        for compiled in rulesets
        for name, content in _outputs(compiled, arguments)
    }
    if arguments.check:
        paths = stale(outputs)
        for path in paths:
            print(f"{path} is {'stale' if path.exists() else 'missing'}.", file=sys.stderr)
        if not paths:
            print(f"{counted(len(outputs), 'file is', 'files are')} up to date.")
        return 1 if paths else 0
    changed = write_all(outputs, [path for each in rulesets for path in each.linked.paths])
    for path in outputs:
        print(f"Wrote {path}" if path in changed else f"{path} is up to date.")
    if arguments.layout == "character" and not (arguments.entry or arguments.kind):
        print("The sheet is blank. To have one filled in, add `--entry NAME`.")
    return 0


def _forms(text: str) -> list[str]:
    forms = list(
        dict.fromkeys(text.lower().replace("markdown", "md").replace(",", " ").split())
    ) or [""]
    for form in forms:
        if form not in _FORMS:
            raise argparse.ArgumentTypeError(
                f"there is no form `{form}`. {did_you_mean(form, _FORMS)}"
            )
    return forms


def _compile_all(sources: list[str]) -> list[Compiled]:
    """Reports the errors of every source, not only of the first that has some."""
    by_id: dict[str, Compiled] = {}
    faults: list[Diagnostic] = []
    for src in dict.fromkeys(sources):
        try:
            compiled = compile_on_disk(src)
        except CompileError as error:
            faults += error.diagnostics
            continue
        print_diagnostics(compiled.warnings)
        header = compiled.ruleset.header
        first = by_id.setdefault(header.id.casefold(), compiled).ruleset.header
        if Path(first.span.source.path).resolve() != Path(header.span.source.path).resolve():
            message = f"Two rulesets are called `{header.id}`, and would be written to one file."
            note = Note(first.span, "The other is here.")
            faults.append(Diagnostic(Code.DUPLICATE, header.span, message, notes=(note,)))
    if faults:
        raise CompileError(faults)
    return list(by_id.values())


def _outputs(compiled: Compiled, arguments: argparse.Namespace) -> Iterator[tuple[str, bytes]]:
    id_, layout = compiled.ruleset.id, arguments.layout
    forms = arguments.to or (["py", "md"] if layout == "book" else ["html"])
    if "py" in forms:
        yield f"{id_}.py", compiled.program.standalone_source().encode()
    if wanted := [form for form in forms if form in _SHEET_FORMS]:
        from rulewright import sheets

        document = sheets.compose(
            compiled, layout, arguments.full, arguments.kind, arguments.entry, arguments.private
        )
        print_diagnostics(document.warnings)
        for form in wanted:
            name = sheets.file_name(compiled.ruleset, layout, form)
            yield name, sheets.rendered(document, form, arguments.paper)
    if "json" in forms:
        from rulewright.export import ruleset_json

        yield f"{id_}.json", ruleset_json(compiled.program).encode()
