"""An encounter's page: who is in it, a tracker, and a stat block for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import series
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.parts import field_parts, played_as
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import part_blocks, stat_block
from rulewright.sheets.content.write_ins import tick_box, ticks
from rulewright.sheets.document import Block, Line
from rulewright.sheets.layouts.selection import entries_named, kind_named, refuse
from rulewright.sheets.sizes import PAGE_WIDTH, width

_ROUNDS = 12
_SPARE_ROWS = 2


def encounters(
    reader: Reader, full: bool, kinds: Sequence[str], names: Sequence[str]
) -> doc.Document:
    """For the named entries, or else for every entry that has sides."""
    ruleset = reader.ruleset
    named = [e for name in names for e in entries_named(reader, name) if isinstance(e, model.Entry)]
    sorts = [kind_named(reader, name) for name in kinds]
    for kind in [*(entry.kind for entry in named), *sorts]:
        if not reader.sides(kind):
            hint = "An encounter has lists of a kind whose layout has `tracks`."
            refuse(f"{kind.name} is no encounter, for it holds no one who could fight.", hint)
    if not names and not kinds:
        sorts = [kind for kind in ruleset.all(model.Kind) if reader.sides(kind)]
    every = [entry for kind in sorts for entry in kind.entries if full or ruleset.owns(entry)]
    listed = [entry for entry in every if not reader.hides(entry)]
    if not named and not listed:
        secret = series([f"`{entry.name}`" for entry in every[:3]])
        hint = f"Add `--private`, or name a private one, such as {secret}, with `--entry`."
        refuse(
            f"`{ruleset.id}` has no {'public ' * bool(every)}encounters.", hint if every else None
        )
    return encounter_pages(reader, named, listed)


def encounter_pages(
    reader: Reader, named: Sequence[model.Entry], listed: Sequence[model.Entry] = ()
) -> doc.Document:
    """One that is `named` has the stat blocks of its private members too."""
    pages: list[Block] = [_page(reader.with_secrets, entry) for entry in named]
    pages += [_page(reader, entry) for entry in listed]
    return doc.Document("encounter", reader.ruleset.header.title, "Encounters", pages)


def _page(reader: Reader, entry: model.Entry) -> doc.Panel:
    value, layout = reader.program.entry(entry), reader.layouts[entry.kind]
    sides = {field: reader.read(value, field) for field in reader.sides(entry.kind)}
    others = [field for field in layout.columns if field not in sides]
    blocks = [doc.demoted(block) for block in reader.about(entry)]
    for part in field_parts(reader, value, others, fewest_figures=len(others) + 1):
        blocks += part_blocks(reader, part, PAGE_WIDTH)
    rounds = ticks([(str(number), False) for number in range(1, _ROUNDS + 1)])
    blocks.append(doc.Paragraph([doc.strong("Round:"), " ", *rounds.content]))
    names = Counter(each.name for members in sides.values() for each in members)
    counted: Counter[str] = Counter()
    for field, members in sides.items():
        rows = []
        for member in members:
            counted[member.name] += 1
            number = f" {counted[member.name]}" if names[member.name] > 1 else ""
            rows.append((member.name + number, member))
        blocks.append(_tracker(reader, field, rows))
    blocks.append(doc.Heading(2, "Stat blocks"))
    secret = {each.name for each in reader.ruleset.all(model.Entry) if reader.hides(each)}
    for field, members in reversed(sides.items()):  # the last side is the game master's to run
        shown = {each: n for each, n in Counter(members).items() if each.name not in secret}
        for member, count in shown.items():
            title: Line = [member.name + (f" × {count}" if count > 1 else "")]
            title += [" ", doc.quiet(f"({reader.words(field)})")]
            blocks.append(doc.Box("entry", title, stat_block(reader, member).blocks))
    words = doc.plain(reader.setting(value, "subtitle"))
    return doc.Panel(entry.name, words or reader.title(entry.kind), blocks)


def _tracker(reader: Reader, side: model.Field, members: Sequence[tuple[str, _Record]]) -> doc.Grid:
    """A row for each, with what it starts from and room to write."""
    kind = model.innermost(side.type)
    assert isinstance(kind, model.Kind)
    played = played_as(reader, kind, None)[0]
    placing = [f for f in played.status if is_figure(f.type) and not f.derived]
    tracks = list(dict.fromkeys([*played.tracks, *placing]))

    def start(member: _Record, field: model.Field) -> Line:
        value = reader.read(played_as(reader, kind, member)[1], field)
        return tick_box(value) if isinstance(value, bool) else reader.value(value or None)

    header = [reader.title(side), *map(reader.title, tracks), "Conditions"]
    rows = [
        doc.Row([[doc.strong(name)], *(start(member, field) for field in tracks), []])
        for name, member in members
    ]
    rows += [doc.Row([[] for _ in header]) for _ in range(_SPARE_ROWS if not members else 1)]
    centred = [False, *(field.type is model.BOOL for field in tracks), False]
    # The first track is the one that changes most.
    shares = [
        20,
        *(24 if at == 0 else max(9, width([header[at + 1]])) for at in range(len(tracks))),
        26,
    ]
    return doc.Grid(header, rows, centred, ruled=True, shares=list(map(float, shares)))
