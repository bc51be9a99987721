"""Reads a data file's scalar by the type that is wanted, so that it means what was typed."""

from __future__ import annotations

import re
from fractions import Fraction

from rulewright import model
from rulewright.check.expressions import numerals
from rulewright.check.expressions.calls import check_build
from rulewright.check.expressions.dice_traps import warn_of_range_as_dice
from rulewright.check.expressions.listed_items import check_items
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import describe, is_scale
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Report, Source
from rulewright.runtime.labels import _label_key
from rulewright.runtime.limits import _LARGEST
from rulewright.syntax import parse_expression, tree
from rulewright.syntax.data import DEEPEST, pieces
from rulewright.syntax.errors import notation
from rulewright.syntax.spacing import nodes

_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}[- ]\w{3}|[^\W\d]{3}-\d{1,2}")
_LOOSE_DIE = re.compile(r"(?<![A-Za-z])(?:(?P<count>[0-9]+) ?)?d ?(?P<sides>[0-9]+|[fF]\b|%)")
_PAST_THE_END = re.compile(r"(.+?) ?([-+]) ?([0-9]{1,18})")


def read_cell(scope: Scope, cell: tree.Cell, wanted: model.Type | None) -> model.Expr:
    if wanted is model.UNKNOWN:
        return scope.world.invalid(cell.span)
    type_ = model.required(wanted or model.TEXT)
    bare = pieces.unquoted(cell)
    if isinstance(type_, labels.LabelType) and labels.candidates(scope, bare.text, type_):
        return labels.resolve_label(scope, bare, type_)
    says_nothing = cell.text.strip().casefold() in pieces.NOTHING
    if type_ is not wanted and says_nothing and not (cell.quoted and type_ is model.TEXT):
        return model.Literal(cell.span, model.NONE, None)
    if type_ is model.TEXT:
        return model.Literal(cell.span, type_, cell.text)
    if max(cell.text.count(mark) for mark in "([") > DEEPEST and _depth(cell.text) > DEEPEST:
        message = f"This data is nested too deeply; the limit is {DEEPEST}."
        return scope.world.error(Code.LIMIT, cell.span, message)
    if isinstance(type_, model.ListType):
        items = [] if says_nothing else _items(scope, cell, type_.item)
        return model.ListOf(cell.span, type_, check_items(scope, [*items], type_.item))
    if isinstance(type_, labels.LabelType):
        return _beyond_labels(scope, bare, type_)
    if model.is_int(type_) or type_ is model.NUMBER:
        return _number(scope, bare, type_)
    return _dice(scope, bare) if type_ is model.DICE else _flag(scope, bare, type_)


def _depth(text: str) -> int:
    depth = deepest = 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        deepest = max(deepest, depth)
    return deepest


def _refuse(scope: Scope, cell: tree.Cell, type_: model.Type, hint: str | None) -> model.Expr:
    what = describe(type_) if type_ is not model.NUMBER else "a number"
    typed = f"`{cell.text}`" if 0 < len(cell.text) <= 30 and "\n" not in cell.text else "this"
    if _DATE.fullmatch(cell.text):
        hint = "A spreadsheet may have turned it into a date. Format the column as text."
    return scope.world.error(Code.TYPE, cell.span, f"I expected {what} here, not {typed}.", hint)


def _items(scope: Scope, cell: tree.Cell, item: model.Type) -> list[tree.Cell]:
    labelled = labels.label_type(item)
    is_one_label = labelled and labels.candidates(scope, cell.text, labelled)
    if is_one_label or (cell.quoted and item is model.TEXT):
        return [cell]
    # Where there are semicolons, a comma may be part of a name or of a number.
    parts = pieces.split(cell, ";\n")
    if len(parts) == 1 and not cell.text.rstrip().endswith(";"):
        parts = pieces.split(cell)
    return [pieces.unquoted(part) for part in parts]


def _beyond_labels(scope: Scope, cell: tree.Cell, type_: labels.LabelType) -> model.Expr:
    """A value of a kind that is built on the spot, or a step of a scale that has no name."""
    if isinstance(type_, model.Kind):
        called = pieces.call(cell)
        if called and _label_key(called[0].text) in ("", _label_key(type_.name)):
            return check_build(scope, cell.span, type_, called[1], [], loosely=True)
    elif is_scale(type_):
        if numerals.readings(cell.text, doubtful_point=False):
            return _number(scope, cell, model.INT)
        past = _PAST_THE_END.fullmatch(numerals.plain(cell.text))
        if past and (steps := labels.candidates(scope, past[1], type_)):
            step = steps[0]
            assert isinstance(step, model.EnumValue)
            return model.Literal(cell.span, type_, step.number + int(past[2] + past[3]))
    return labels.resolve_value(scope, cell, type_)


def _number(scope: Scope, cell: tree.Cell, type_: model.Type) -> model.Expr:
    whole = type_ is not model.NUMBER
    found = numerals.readings(cell.text, doubtful_point=whole or cell.decimal_comma)
    if len(found) > 1:
        small, large = f"{float(found[0]):g}", found[1]
        exact = f"{small}0" if len(small.partition(".")[2]) == 3 else small
        hint = f"Write `{large}`." if whole and found[0] % 1 else f"Write `{exact}` or `{large}`."
        message = f"`{cell.text}` could mean {small} or {large}."
        return scope.world.error(Code.AMBIGUOUS, cell.span, message, hint)
    if not found or (whole and found[0].denominator != 1):
        return _refuse(scope, cell, type_, None)
    if max(abs(found[0].numerator), found[0].denominator) > _LARGEST:
        message = "This number has too many digits; the limit is 2^63."
        return scope.world.error(Code.LIMIT, cell.span, message)
    value: int | Fraction = int(found[0]) if whole else found[0]
    return model.Literal(cell.span, model.INT if whole else model.NUMBER, value)


def _flag(scope: Scope, cell: tree.Cell, type_: model.Type) -> model.Expr:
    word = cell.text.casefold()
    if type_ is not model.BOOL:
        return _refuse(scope, cell, type_, "A data file can't give one; use a .rules file.")
    if word not in pieces.YES | pieces.NO:
        return _refuse(scope, cell, type_, "Write yes or no.")
    return model.Literal(cell.span, type_, word in pieces.YES)


def _dice(scope: Scope, cell: tree.Cell) -> model.Expr:
    """As in rules, but for names, and with the capitals, gaps and first sign that people type."""
    text = numerals.plain(cell.text).replace("D", "d").removeprefix("+").lstrip()
    text = _LOOSE_DIE.sub(lambda die: f"{die['count'] or ''}d{die['sides'].upper()}", text)
    text = re.sub(r"^-(?= ?[0-9]*[de])", "0 -", re.sub(r"(?<=[-+(]) ?\+", "", text))
    world, report = scope.world, Report()
    node = parse_expression(Source("", text), report)
    if node and _is_closed(node):
        kept, world.report = world.report, report
        dice = Scope(world, scope.unit, None).check(node, model.DICE)
        world.report = kept
        if not report.error_count:
            for each in report.diagnostics:
                kept.add(each.code, cell.span, each.message, each.hint)
            warn_of_range_as_dice(scope, cell.span)
            for part in model.walk(dice):
                part.span = cell.span
            return dice
    for fault in report.diagnostics:
        if fault.code is Code.LIMIT:
            return world.error(Code.LIMIT, cell.span, fault.message)
    return _refuse(scope, cell, model.DICE, _dice_advice(text, report))


def _dice_advice(text: str, report: Report) -> str:
    if text.count("(") > text.count(")") or text.count("[") > text.count("]"):
        return "A bracket is not closed. In a CSV file, a cell with a comma goes in quotes."
    for dice in notation.found_in(text):
        if dice.form:
            whole = text[: dice.start] + dice.form + text[dice.end :]
            return dice._replace(form=whole).advice_for_a_value
    if text.startswith("roll ") and "(" not in text:
        return "Leave out `roll`: a rule rolls them."
    form = text
    for fault in report.diagnostics[:1]:
        if isinstance(fault.fix, str):
            form = text[: fault.span.start] + fault.fix + text[fault.span.end :]
        elif fault.code is Code.TYPE and fault.hint:
            return fault.hint
    if rolled := re.search(r"\broll ([0-9]*d[0-9F%]+)", form):
        return notation.for_a_rule(rolled[1], form)
    if form != text:
        return f"Write `{form}`."
    return "Write them like `2d6 + 1`."


def _is_closed(node: tree.Expr) -> bool:
    """Whether it names nothing of the ruleset's."""
    parts = list(nodes(node))
    calls = [part.name for part in parts if isinstance(part, tree.Call)]
    labels = [part.name for part in parts if isinstance(part, tree.Argument)]
    names = [part for part in parts if isinstance(part, tree.Name) and part not in labels]
    return all(name in calls and name.text in model.FUNCTIONS for name in names)
