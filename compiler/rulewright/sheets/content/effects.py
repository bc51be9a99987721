"""What a value's modifiers do, with their levels filled in, and the conditions that they give."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from rulewright import model
from rulewright.describe.english import capital, sentence, shown, signed
from rulewright.runtime import _Modifier, _Record
from rulewright.runtime.modifiers import _Tally
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import fills_only
from rulewright.sheets.content.modifiers import (
    description,
    handler_steps,
    modifier_heading,
    offers_of,
)
from rulewright.sheets.content.prose import card_text
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Line


def effects(reader: Reader, value: _Record, fields: Sequence[model.Field] = ()) -> dict[str, Line]:
    """By name and level, each modifier in force, unless one of the fields speaks for it."""
    found = {}
    in_force = list(dict.fromkeys([*value.modifiers, *value._in_force]))
    for modifier, name in reader.uses(in_force).items():
        if not fills_only(modifier, fields):
            takings = [each for each in in_force if reader.declared(each) is modifier]
            lines = [_effect(reader, value, modifier, each) for each in takings]
            found[name] = doc.joined(x for at, x in enumerate(lines) if x not in lines[:at])
    return found


def effect_paragraphs(found: dict[str, Line], keyword: str = "") -> list[doc.Block]:
    """A paragraph for each, and then one for those whose names say it all.

    With no title above them, the `keyword` says what such names are.
    """
    blocks: list[doc.Block] = [
        doc.Paragraph([doc.strong(f"{name}."), " ", *words])
        for name, words in found.items()
        if words
    ]
    if bare := [name for name, words in found.items() if not words]:
        label = "Also" if blocks else keyword and capital(keyword) + "s" * (len(bare) > 1)
        lead: Line = [doc.strong(f"{label}:"), " "] if label else []
        blocks.append(doc.Paragraph([*lead, f"{', '.join(bare)}."]))
    return blocks


def effect_line(found: dict[str, Line]) -> Line:
    """All that have something to say, in one line."""
    return doc.joined(
        [doc.quiet(re.sub(r" (?=\d+$)", "\u00a0", name), ":"), " ", *words]
        for name, words in found.items()
        if words
    )


def conditions_given(reader: Reader, values: Iterable[_Record]) -> list[doc.Block]:
    """Where a modifier has words for a card, they say which of its conditions it gives here."""
    own, given = [], []
    for value in values:
        for taken in value._in_force:
            own.append(modifier := reader.declared(taken))
            conditions = _conditions(modifier)
            if conditions and card_text(modifier.prose)[1]:
                words = doc.plain(_effect(reader, value, modifier, taken))
                conditions = [each for each in conditions if each.name in words]
            given += conditions
    return _explained(reader, [each for each in given if each not in own])


def conditions_of(reader: Reader, modifier: model.Modifier) -> list[doc.Block]:
    return _explained(reader, [each for each in _conditions(modifier) if each is not modifier])


def _conditions(modifier: model.Modifier) -> list[model.Modifier]:
    """The modifiers that it puts on someone in play."""
    return [each for handler in modifier.handlers for each in _given_in(handler.body, set())]


def _explained(reader: Reader, conditions: Sequence[model.Modifier]) -> list[doc.Block]:
    lines: list[doc.Block] = []
    for condition in dict.fromkeys(conditions):
        if not reader.hides(condition):
            words = description(reader, condition) or [offers_of(reader, condition)[0].effects]
            name = doc.Styled("lead", [reader.link(condition), ":"])
            lines += [doc.Paragraph([name, " ", *words])] if doc.plain(words) else []
    return lines


def effect_table(reader: Reader, modifiers: Sequence[model.Modifier]) -> list[doc.Block]:
    """What each does, without its price or who may take it."""
    rows = []
    for modifier in modifiers:
        figures = offers_of(reader, modifier)[0].effects
        if words := doc.joined(
            [description(reader, modifier), [doc.quiet(figures)] * bool(figures)]
        ):
            rows.append(
                doc.Row([[doc.strong(modifier.name)], words], anchor=reader.anchor(modifier))
            )
    return (
        [doc.Grid([modifier_heading(reader, modifiers), "Effect"], rows, [False] * 2)]
        if rows
        else []
    )


def _given_in(
    body: Sequence[model.Statement], seen: set[model.Callable]
) -> Iterator[model.Modifier]:
    """The modifiers that some code adds to a value, itself or through its private helpers."""
    for code in model.walk(*body):
        if isinstance(code, model.Modified) and code.operator == "with":
            yield code.use.modifier
        elif isinstance(code, model.Call) and code.target not in seen:
            seen.add(rule := code.target)
            if isinstance(rule, model.Rule) and (rule.private or rule.pure):
                yield from _given_in(rule.body, seen)


def _effect(reader: Reader, owner: _Record, modifier: model.Modifier, taken: _Modifier) -> Line:
    arguments = dict(zip(modifier.parameters, vars(taken).values(), strict=True))
    bindings: dict[model.Variable, object] = {modifier.kind.self: owner, **arguments}
    if text := card_text(modifier.prose)[1]:
        return doc.flattened(reader.prose(text, modifier, bindings))
    words = doc.flattened(
        reader.about(modifier, bindings) + handler_steps(reader, modifier, bindings)
    )
    is_filled = modifier.prose and model.free_variables(modifier.prose)
    has_levels = any(type(level) is int and level != 1 for level in arguments.values())
    changes = (
        "; ".join(_changes(reader, owner, taken))
        if not words or has_levels and not is_filled
        else ""
    )
    if changes and words:
        return [*words, " ", doc.quiet(f"In all: {changes}.")]
    return [sentence(changes)] if changes else words


def _changes(reader: Reader, owner: _Record, taken: _Modifier) -> Iterator[str]:
    layout = reader.layouts[reader.kind_of(owner)]
    for field in layout.fields:
        if field.modified and field is not layout.price:
            for by, operator, amount in _Tally(owner, reader.program.names.of(field)).lines:
                if by == taken:
                    yield f"{reader.words(field)} {_change(reader, operator, amount)}"


def _change(reader: Reader, operator: str, amount: object) -> str:
    if operator in ("+=", "-=") and isinstance(amount, int | Fraction):
        return signed(amount if operator == "+=" else -amount)
    sign = {"=": "becomes ", "+=": "+ ", "-=": "− ", "*=": "×"}[operator]
    return sign + (doc.plain(reader.value(amount)) or shown(amount))
