"""The modifiers that an entry could take. Each is tried on it, so the rules give the reasons."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple

from rulewright import model
from rulewright.authoring.source_text import some_value, spelt, use_text
from rulewright.describe.english import signed
from rulewright.diagnostics import CompileError
from rulewright.export import public
from rulewright.runtime import RuleError, _Record, _Unfinished
from rulewright.runtime.records import _BREACHES, _Breach
from rulewright.sheets import document as doc
from rulewright.sheets.content.modifiers import description, offers_of
from rulewright.workbench.forms.written_entry import WrittenEntry
from rulewright.workbench.projects import Json

_MOST_TRIES = 60  # of one modifier's arguments


class _Trial(NamedTuple):
    code: str | None
    barred: str | None = None
    value: _Record | None = None


def offers(written: WrittenEntry) -> list[Json]:
    taken, found, group = written.uses(), [], ""
    for each in written.program.ruleset.declarations:
        if isinstance(each, model.Section):
            group = each.name
        elif isinstance(each, model.Modifier) and not each.broken and each.kind is written.kind:
            if each.private and each not in taken and not written.program.ruleset.owns(each):
                continue
            trial = _trial(written, each)
            offer = {"name": each.name, "group": group, "code": trial.code, "barred": trial.barred}
            found.append(offer | _words(written, each, trial) | {"taken": taken.get(each, [])})
    return found


def _words(written: WrittenEntry, modifier: model.Modifier, trial: _Trial) -> Json:
    with suppress(CompileError, RuleError, _Unfinished):
        cases = offers_of(written.reader, modifier)
        fitting = [each for each in cases if _fits(written, each.allowed)] or cases
        prices = {each.price for each in fitting}
        effect = doc.plain(description(written.reader, modifier)) or fitting[0].effects
        price = prices.pop() if len(prices) == 1 else _first_price(written, trial)
        return {"price": price, "effect": effect}
    return {"price": "", "effect": ""}


def _fits(written: WrittenEntry, allowed: dict[model.Field, list[Any]]) -> bool:
    value = written.audit and written.audit[0]
    return not value or all(
        str(written.program.read(value, field)) in [option.name for option in options]
        for field, options in allowed.items()
    )


def _first_price(written: WrittenEntry, trial: _Trial) -> str:
    price = written.reader.layouts[written.kind].price
    if price and written.audit and trial.value:
        before, after = (written.program.read(v, price) for v in (written.audit[0], trial.value))
        if isinstance(after, int | Fraction):
            return f"from {signed(after - before)}"
    return "varies"


def _trial(written: WrittenEntry, modifier: model.Modifier) -> _Trial:
    """The first arguments with which it is allowed, or else why the first are not."""
    program, reasons = written.program, []
    for values in islice(product(*_candidates(written, modifier)), _MOST_TRIES):
        given = zip(values, modifier.parameters, strict=True)
        code = use_text(modifier, [spelt(program, value, each.type) for value, each in given])
        if not written.audit:
            return _Trial(code)
        value, known = written.audit
        breaches: list[_Breach] = []
        token = _BREACHES.set(breaches)
        try:
            use = program.python(modifier)(*values)
            if any(each._place() == use._place() for each in value.modifiers):
                continue
            changed = value._with(use)._verify()
        except (RuleError, _Unfinished) as error:
            reasons.append(str(error))
            continue
        finally:
            _BREACHES.reset(token)
        old = {(type(each.modifier), each.condition) for each in known}
        new = [each for each in breaches if (type(each.modifier), each.condition) not in old]
        if not new:
            return _Trial(code, value=changed)
        reasons.append(new[0].message)
    return _Trial(None, reasons[0] if reasons else None)


def _candidates(written: WrittenEntry, modifier: model.Modifier) -> Iterator[list[object]]:
    program = written.program
    for parameter in modifier.parameters:
        type_, values = parameter.type, []
        with suppress(RuleError, _Unfinished, CompileError):
            if parameter.default:
                values.append(program.evaluate(parameter.default))
            if isinstance(type_, model.Kind):
                values += [program.entry(each) for each in public(type_.entries)]
            elif isinstance(type_, model.Enum):
                values += list(program.python(type_))
            if not values:
                code = written.compiled.expression(some_value(type_), expected=type_)
                values.append(program.evaluate(code))
        yield values
