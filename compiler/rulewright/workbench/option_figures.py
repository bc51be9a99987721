"""What a player would look up before answering a fight's question: each option's figures."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from rulewright.describe.english import NOTHING
from rulewright.diagnostics import CompileError
from rulewright.files import MemoryFiles
from rulewright.play import Fight
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.parts import parts_of
from rulewright.sheets.content.pictures import Pictures
from rulewright.sheets.content.ruleset_reader import Reader

_MOST = 4  # on one button
_Figures = Sequence[tuple[str, str]]  # each with its label


def option_figures(fight: Fight) -> list[str]:
    """From the board for a fighter, or else from the chooser's own sheet, or else its kind's table.

    An option is known by its label, which is all that a place on the board or a hand may have.
    """
    if not (question := fight.question) or question.faces:
        return []
    reader = Reader(fight.encounter.program, Pictures(MemoryFiles()))
    chooser, options = fight.offer
    known = _on_sheet(reader, chooser) | _on_board(fight)
    return [
        _in_words(known.get(label) or _in_table(reader, option, label))
        for label, option in zip(question.options, options, strict=True)
    ]


def _on_board(fight: Fight) -> dict[str, _Figures]:
    (_, _, *headings, _), *rows = fight.status.table()
    return {name: list(zip(headings, cells, strict=True)) for name, _, *cells, _ in rows}


def _on_sheet(reader: Reader, chooser: object) -> dict[str, _Figures]:
    found: dict[str, _Figures] = {}
    if isinstance(chooser, _Record):
        with suppress(CompileError):  # a faulty layout is no reason to stop a fight
            lists = (
                p for p in parts_of(reader, reader.kind_of(chooser), chooser) if p.form == "list"
            )
            for subject, *facts in (row for part in lists for row in part.rows if row):
                is_record = isinstance(subject.value, _Record)
                name = getattr(subject.value, "name", "") if is_record else doc.plain(subject.line)
                told = (each for each in facts if each.label and each.value is not False)
                found[name] = [(each.label, doc.plain(each.line)) for each in told]
    return found


def _in_table(reader: Reader, option: object, label: str) -> _Figures:
    if not isinstance(option, _Record) or option.name != label:
        return []
    layout = reader.layouts[reader.kind_of(option)]
    fields = (field for field in layout.columns if layout.chosen and is_figure(field.type))
    return [(reader.title(f), doc.plain(reader.figure(reader.read(option, f)))) for f in fields]


def _in_words(figures: _Figures) -> str:
    told = [f"{label} {figure}" for label, figure in figures if figure not in ("", "0", NOTHING)]
    return " · ".join(told[:_MOST])
