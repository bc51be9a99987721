"""What a homebrew changes in its bases, old beside new.

Each declaration is described by both rulesets and the descriptions are compared, so the table also
has what changes as a result: an entry whose price moves with a modifier's, say.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rulewright import model
from rulewright.describe.english import NOTHING, series
from rulewright.describe.expressions import Unsayable
from rulewright.runtime.labels import _label_key
from rulewright.sheets import document as doc
from rulewright.sheets.content.lookups import lookup_table
from rulewright.sheets.content.modifiers import description, offers_of
from rulewright.sheets.content.procedures import steps_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line

_COMPARED = (
    model.Const | model.Enum | model.Table | model.Kind | model.Modifier | model.Entry | model.Rule
)
_SHORT_CELL = 8
_Facets = dict[str, list[Line]]  # by aspect; "" is the thing itself


def changes(reader: Reader, bases: Sequence[Reader]) -> list[Block]:
    originals: dict[tuple[object, ...], list[tuple[Reader, model.Declaration]]] = {}
    for base in bases:
        for old in base.ruleset.declarations:
            originals.setdefault(_key(old), []).append((base, old))
    own: list[doc.Row] = []
    following: list[doc.Row] = []
    for new in reader.ruleset.declarations:
        if isinstance(new, _COMPARED) and not reader.hides(new) and _key(new) in originals:
            # Where several bases have it, the one that is nearest has it as it was.
            rows = min((_rows(reader, new, *each) for each in originals[_key(new)][::-1]), key=len)
            (own if reader.ruleset.owns(new) else following).extend(rows)
    blocks: list[Block] = [doc.Heading(1, "What changes", "changes")] if own or following else []
    header, centred = ["Rule", "Was", "Now"], [False] * 3
    blocks += [doc.Grid(header, own, centred)] if own else []
    if following:
        blocks.append(doc.Heading(2, "As a result"))
    # Figures stand apart from sentences, whose columns would squeeze the names.
    for short in (True, False):
        if rows := [row for row in following if _is_short(row) == short]:
            blocks.append(doc.Grid(header, rows, [False, short, short]))
    return blocks


def _is_short(row: doc.Row) -> bool:
    return all(len(doc.plain(cell)) <= _SHORT_CELL for cell in row.cells[1:])


def _key(declaration: model.Declaration) -> tuple[object, ...]:
    kind = getattr(declaration, "kind", None)
    name = declaration.key if isinstance(declaration, model.Entry) else declaration.name
    return type(declaration), kind and kind.name, _label_key(name)


def _rows(
    reader: Reader, new: model.Declaration, base: Reader, old: model.Declaration
) -> list[doc.Row]:
    before, after = _facets(base, old), _facets(reader, new)
    name = doc.strong(reader.title(new))
    if isinstance(new, model.Entry) and not reader.ruleset.owns(new):
        after = {aspect: lines for aspect, lines in after.items() if aspect in before}
    rows = [
        doc.Row([doc.joined([[name], [doc.quiet(aspect)] if aspect else []]), was, now])
        for aspect in {**before, **after}
        for was, now in _differences(before.get(aspect, []), after.get(aspect, []))
    ]
    if reader.ruleset.owns(new):
        rows = rows or [doc.Row([[name], ["As described."], ["Reworked, under the same words."]])]
        rewritten = new.prose and (not old.prose or new.prose.span != old.prose.span)
        reason = doc.flattened(reader.about(new)) if rewritten and "text" not in after else []
        rows[-1].note = doc.joined([reason, reader.marks.get(new, [])])
        rows[0].anchor = reader.anchor(new)
    return rows


def _differences(before: Sequence[Line], after: Sequence[Line]) -> Iterator[tuple[Line, Line]]:
    def only(lines: Sequence[Line], others: Sequence[Line]) -> list[Line]:
        texts = {doc.plain(line) for line in others}
        return [line for line in lines if line and doc.plain(line) not in texts]

    for was, now in zip_longest(only(before, after), only(after, before)):
        yield was or [NOTHING], now or [NOTHING]


def _facets(reader: Reader, declaration: model.Declaration) -> _Facets:
    words, program = reader.speller.words, reader.program
    if isinstance(declaration, model.Const):
        return {"": [reader.value(program.python(declaration))]}
    facets: _Facets = {"text": [doc.flattened(reader.about(declaration))]}
    match declaration:
        case model.Enum(values=values):
            facets[""] = [
                doc.joined([[value.name], doc.flattened(reader.about(value))], ": ")
                for value in values
                if not value.private
            ]
        case model.Table():
            rows = lookup_table(reader, declaration).rows
            facets[""] = [doc.joined(row.cells, ": ") for row in rows]
        case model.Kind(conditions=conditions):
            for field in reader.layouts[declaration].fields:
                facets[words(field.name)] = [_field(reader, field)]
            facets["limits"] = [reader.condition(condition) for condition in conditions]
        case model.Rule():
            facets["step"] = [doc.flattened(step) for step in steps_of(reader, declaration)]
        case model.Entry(kind=kind):
            value, layout = program.entry(declaration), reader.layouts[kind]
            # Only what its table shows, unless the entry itself was rewritten.
            written = [field for field in layout.fields if field in declaration.value.values]
            for field in [*layout.group, *layout.columns, *written]:
                facets[words(field.name)] = [reader.value(reader.read(value, field))]
            facets[""] = [reader.value(value.modifiers)]
        case model.Modifier():
            facets |= _modifier(reader, declaration)
    return facets


def _field(reader: Reader, field: model.Field) -> Line:
    try:
        value = (
            reader.wording.amount(field.value)
            if field.value and not isinstance(field.type, model.ListType | model.OptionalType)
            else ""
        )
    except Unsayable:
        value = ""
    usual = [doc.quiet(value if field.derived else f"Unless stated: {value}.")] if value else []
    return doc.joined([doc.flattened(reader.about(field)), list(usual)]) or ["A new field."]


def _modifier(reader: Reader, modifier: model.Modifier) -> _Facets:
    facets: _Facets = {"text": [description(reader, modifier)]}
    price = reader.layouts[modifier.kind].price
    for offer in offers_of(reader, modifier):
        terms: _Facets = {
            "limits": [offer.needs],
            "effect": [[offer.effects] if offer.effects else []],
        }
        if price and offer.price:
            terms[reader.speller.words(price.name)] = [[f"{offer.price} {offer.qualifier}".strip()]]
        for field, options in offer.allowed.items():
            terms[reader.speller.words(field.name)] = [[series([o.name for o in options])]]
        for aspect, lines in terms.items():
            facets.setdefault(aspect, []).extend(lines)
    return facets
