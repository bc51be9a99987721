"""An entry's form, and all that it comes to."""

from __future__ import annotations

from contextlib import suppress

from rulewright import model, sheets
from rulewright.authoring.unspent import unspent
from rulewright.describe.english import capital, shown, typeset
from rulewright.describe.terms import SIGNS
from rulewright.diagnostics import CompileError
from rulewright.load.figures import Figure, figures
from rulewright.runtime import RuleError, _Unfinished
from rulewright.sheets import document as doc
from rulewright.workbench.forms.offers import offers
from rulewright.workbench.forms.written_entry import NEW_USE, WrittenEntry
from rulewright.workbench.projects import Json, Project, stretch


def form(project: Project, entry: Json) -> Json:
    written = WrittenEntry(project, entry["kind"], entry["key"])
    whole, kind, reader = written.whole, written.kind, written.reader
    found = figures(written.program, written.entry, written.audit[0]) if written.audit else []
    inside = (
        each
        for each in project.analysis.diagnostics
        if each.span.source is whole.source and whole.start <= each.span.start <= whole.end
    )
    return {
        **entry,
        "name": written.entry.name,
        "path": written.path,
        "place": stretch(written.node.name.span),
        "serial": kind.entries.index(written.entry),
        "mentions": len(written.mentions),
        "source": whole.text,
        "editable": written.editable,
        "controls": written.fields(),
        "modifiers": offers(written),
        "modifierNoun": f"{kind.modifiers[0].keyword.title()}s" if kind.modifiers else "",
        "addSlot": list(NEW_USE),
        "price": _price(written, found),
        "figures": [
            [reader.title(each.field), words]
            for each in found
            if (each.field.derived or each.lines) and (words := doc.plain(reader.value(each.value)))
        ],
        "budgets": _budgets(written),
        "problems": project.problems(inside),
        "card": _card(written),
    }


def _price(written: WrittenEntry, found: list[Figure]) -> Json | None:
    """It goes by the name of a figure that only keeps the price within bounds, if there is one."""
    price = written.reader.layouts[written.kind].price
    if not (added_up := next((each for each in found if each.field is price), None)):
        return None
    restated = (
        each
        for each in found
        if each.field.derived
        and {get.field for get in model.find(model.Get, each.field.value)} == {price}
        and each.field.type == added_up.field.type
        and not model.find(model.Binary, each.field.value)
    )
    headline = next(restated, added_up)
    lines = [["To start with", shown(added_up.start)]]
    for by, operator, amount in added_up.lines:
        words = f"{SIGNS[operator]}{amount}".replace("+-", "-").replace("--", "+")
        lines.append([by, words.replace("-", "−")])
    if headline.value != added_up.value:
        lines.append([written.reader.title(added_up.field), f"= {shown(added_up.value)}"])
    label = written.reader.title(headline.field)
    return {"label": label, "value": shown(headline.value), "sum": lines}


def _budgets(written: WrittenEntry) -> list[Json]:
    return [
        {
            "label": capital(each["label"]),
            "spent": f"{each['spent']} of {each['allowed']} used",
            "left": typeset(str(each["left"])),
            "over": str(each["left"]).startswith("-"),
        }
        for each in unspent(written.program, written.entry)
    ]


def _card(written: WrittenEntry) -> str | None:
    with suppress(CompileError, RuleError, _Unfinished):
        if written.audit:
            return sheets.entry_html(written.compiled, written.entry)
    return None
