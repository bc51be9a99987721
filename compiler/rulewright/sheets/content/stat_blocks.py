"""One value in full: a creature's stat block, a spell's article, the body of a card."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from rulewright import model
from rulewright.describe.english import NOTHING, capital, uncapital
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.effects import (
    conditions_given,
    effect_line,
    effect_paragraphs,
    effects,
)
from rulewright.sheets.content.parts import (
    Fact,
    Part,
    field_parts,
    fields_read,
    parts_of,
    played_as,
    subjects,
)
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line
from rulewright.sheets.sizes import TABLE_WIDTH, length

_MOST_ACROSS = 6


def stat_block(
    reader: Reader,
    value: _Record,
    fields: Sequence[model.Field] | None = None,
    entry: model.Entry | None = None,
) -> doc.Box:
    """`fields` are shown if its layout has no parts. Links to `entry` lead here."""
    blocks = subtitle(reader, value) + profile(reader, value, fields)
    blocks += [doc.Paragraph(marks)] if (marks := reader.marks.get(entry)) else []
    return doc.Box("entry", [value.name], blocks, reader.anchor(entry) if entry else "")


def article(reader: Reader, entry: model.Entry, fields: Sequence[model.Field]) -> list[Block]:
    """Like a stat block, but for something that is mostly prose."""
    value = reader.program.entry(entry)
    heading = doc.Heading(3, entry.name, reader.anchor(entry), reader.marks.get(entry, []))
    return [heading, *subtitle(reader, value), *profile(reader, value, fields, fewest_figures=4)]


def subtitle(reader: Reader, value: _Record) -> list[Block]:
    line = reader.setting(value, "subtitle")
    return [doc.Paragraph(line, role="subtitle")] if line else []


def profile(
    reader: Reader,
    value: _Record,
    fields: Sequence[model.Field] | None = None,
    room: float = TABLE_WIDTH,
    fewest_figures: int = 1,
    given: Sequence[Part] = (),
    with_notes: bool = True,
) -> list[Block]:
    """Its figures, prose, moves and effects. `given` come first, and replace their namesakes.

    Without notes its moves are only figures, for when each has a card of its own.
    """
    kind = reader.kind_of(value)
    layout, entry = reader.layouts[kind], reader.entry_of(value)
    played_kind, played = played_as(reader, kind, value)
    if parts := parts_of(reader, kind, value):
        # What the layout could not foresee: a homebrew's fields, and whatever else was written.
        told = {field.name for sort in (kind, played_kind) for field in fields_read(reader, sort)}
        written = entry.value.values if entry else {}
        rest = [
            f for f in layout.fields if (f in layout.newer or f in written) and f.name not in told
        ]
        moves = subjects(parts)
        rest = [f for f in rest if f not in layout.group and reader.read(value, f) not in moves]
        leading = next(
            (at for at, part in enumerate(parts) if part.title or part.form == "list"), len(parts)
        )
        parts[leading:leading] = field_parts(reader, value, rest, fewest_figures=len(rest) + 1)
        fields = [field for field in kind.fields.values() if field.name in told] + rest
    else:
        fields = usual_fields(reader, value) if fields is None else fields
        parts = field_parts(reader, value, fields, fewest_figures)
    parts = without_repeats([*given, *parts])
    if given:
        parts = _with_figures_together(parts)
    if not any(
        f.field and f.field.built_in and f.field.name == "about"
        for p in parts
        for r in p.rows
        for f in r
    ):
        at = next(
            (at for at, part in enumerate(parts) if part.title or part.form == "list"), len(parts)
        )
        about = Part("lines", "", [[Fact("", None, reader.about_value(value))]], [])
        parts.insert(0 if layout.is_creature else at, about)
    blocks = [block for part in parts for block in part_blocks(reader, part, room, with_notes)]
    blocks = [doc.demoted(block) for block in blocks]

    # What a build bought is in its figures, unless the modifier also acts in play.
    found = effects(reader, value, fields)
    if played is not value:
        acting = reader.uses([each for each in value._in_force if reader.declared(each).handlers])
        found = {name: words if name in acting.values() else [] for name, words in found.items()}
        found |= effects(reader, played)
    if found and blocks and any(part.title for part in parts):
        blocks.append(doc.Paragraph([modifiers_title(reader, kind)], role="title"))
        blocks += effect_paragraphs(found)
    elif found:
        blocks += effect_paragraphs(found, (kind.modifiers or played_kind.modifiers)[0].keyword)
    if conditions := conditions_given(
        reader, [value, played, *subjects(parts if with_notes else [])]
    ):
        blocks += [doc.Paragraph(["Conditions"], role="title"), *conditions]
    return blocks


def usual_fields(reader: Reader, value: _Record) -> list[model.Field]:
    """For a kind without parts: its chosen fields, and of the others those that hold something."""
    layout = reader.layouts[reader.kind_of(value)]
    chosen = layout.columns if layout.chosen else layout.sheet
    others = layout.tracks if chosen else layout.columns
    held = [field for field in others if reader.read(value, field)]
    return list(dict.fromkeys([*chosen, *held]))


def without_repeats(parts: Sequence[Part], said: Sequence[str] = ()) -> list[Part]:
    """Outside lists and titled parts, a label is given once."""
    labels, kept = set(said), []
    for part in parts:
        if part.form != "list" and not part.title:
            part = part._replace(
                rows=[[f for f in row if f.label not in labels] for row in part.rows]
            )
            labels.update(fact.label for row in part.rows for fact in row if fact.label)
        kept.append(part)
    return kept


def _with_figures_together(parts: Sequence[Part]) -> list[Part]:
    loose = [part for part in parts if part.form == "figures" and not part.title]
    facts = [fact for part in loose for row in part.rows for fact in row]
    titled = [part for part in parts if part.form == "figures" and part.title]
    rest = [part for part in parts if part.form != "figures"]
    return [Part("figures", "", [facts], []), *rest, *titled]


def part_blocks(reader: Reader, part: Part, room: float, with_notes: bool = True) -> list[Block]:
    """In running text, as a stat block or a card has it."""
    blocks: list[Block] = []
    for row in part.rows:
        facts = [fact for fact in row if fact.blocks]
        if part.form == "list":
            blocks += _move(reader, row, with_notes)
        elif part.form == "figures":
            blocks += figure_rows([f.label for f in facts], [f.line for f in facts], room)
        else:
            blocks += [block for fact in facts for block in labelled(fact)]
    title: list[Block] = [doc.Paragraph([part.title], role="title")] if part.title else []
    return title + blocks if blocks else []


def labelled(fact: Fact) -> list[Block]:
    if not fact.label:
        return fact.blocks
    is_run_in = fact.label[-1] in ".:?!"
    first, *rest = doc.led_by([doc.strong(fact.label + ":" * (not is_run_in))], fact.blocks, [])
    assert isinstance(first, doc.Paragraph)
    return [first if rest or is_run_in else replace(first, role="fact"), *rest]


def figure_rows(
    labels: list[str], values: list[Line], room: float, most: int = _MOST_ACROSS
) -> list[Block]:
    """As few rows as will do, of about one length."""
    if not labels:
        return []
    words = [0.8 * length(word) for label in labels for word in label.split()]
    widest = max([*words, *(min(length(doc.plain(value)), 14) for value in values)]) + 1
    across = max(1, min(most, int(room / widest)))
    size = math.ceil(len(labels) / math.ceil(len(labels) / across))
    return [
        doc.Figures(labels[at : at + size], values[at : at + size])
        for at in range(0, len(labels), size)
    ]


def row_name(reader: Reader, fact: Fact) -> Line:
    """A record by its name alone, unless it has a `line`, since its row tells the rest."""
    value = fact.value
    if isinstance(value, _Record) and not reader.entry_of(value):
        kind = reader.kind_of(value)
        if value.name != kind.name and "line" not in reader.layouts[kind].values:
            return [value.name]
    return fact.line


def row_note(reader: Reader, row: Sequence[Fact], brief: bool) -> list[Block]:
    """Its running text, and what its subject does. If `brief`, effects stand in for prose."""
    blocks = [_as_sentence(block) for fact in row[1:] if not fact.label for block in fact.blocks]
    if isinstance(subject := row[0].value, _Record):
        done = effect_line(effects(reader, subject))
        about = [] if brief and done else reader.about_value(subject)
        blocks += [block for block in about if block not in blocks]
        blocks += [doc.Paragraph(done)] if done else []
    return blocks


def _as_sentence(block: Block) -> Block:
    match block:
        case doc.Paragraph(content=[str(first), *rest]) if first[:1].islower():
            return doc.Paragraph(doc.ended([capital(first), *rest]))
    return block


def _move(reader: Reader, row: Sequence[Fact], with_notes: bool) -> list[Block]:
    """Such as "**Ash Bolt.** To hit 2d10+3, damage 2d10+5, reach 1."."""
    if not row:
        return []
    figures: list[Line] = []
    for fact in row[1:]:
        if fact.label and fact.blocks and fact.value is not False:
            label = uncapital(fact.label) if figures else fact.label
            figures.append([label] if fact.value is True else [f"{label} ", *fact.line])
    name = row_name(reader, row[0]) or [NOTHING]
    lead: Line = [doc.strong(doc.Styled("emph", doc.ended(name)))]
    has_card = not with_notes and isinstance(row[0].value, _Record)
    notes = [] if has_card else row_note(reader, row, brief=True)
    return doc.led_by(doc.joined([lead, doc.ended(doc.joined(figures, ", "))]), notes, [])


def modifiers_title(reader: Reader, kind: model.Kind) -> str:
    """The title of the section that is given over to most of them, or else their keyword."""
    sections: dict[str, list[model.Declaration]] = {}
    held: list[model.Declaration] = []
    for each in reader.ruleset.declarations:
        if isinstance(each, model.Section):
            held = sections.setdefault(each.name, [])
        elif isinstance(each, model.Modifier | model.Entry | model.Kind) and not reader.hides(each):
            held.append(each)
    own = {m for m in kind.modifiers if m.origin == kind.origin and not reader.hides(m)}
    for title, held in sections.items():
        if 2 * len(own.intersection(held)) > len(own) and set(held) <= set(kind.modifiers):
            return title
    return capital(f"{kind.modifiers[0].keyword}s") if kind.modifiers else "Traits"
