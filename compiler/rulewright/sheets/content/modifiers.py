"""Modifiers as a table: the price and who may take each at a glance, and what it does below."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.describe.amounts import VARIES, change_words
from rulewright.describe.conditions import Option
from rulewright.describe.english import NOTHING, capital, sentence, series, span_of
from rulewright.describe.expressions import Unsayable
from rulewright.describe.terms import Case, options_of
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import word_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.value_reader import Bindings
from rulewright.sheets.document import Block, Line

_ANY = "any"
_UNSAID = "A further condition applies."


class Offer(NamedTuple):
    """One row: a modifier, or one case of it."""

    modifier: model.Modifier
    qualifier: str  # what it takes, and what sets this case apart
    price: str
    allowed: dict[model.Field, list[Option]]
    needs: Line
    effects: str

    @property
    def figures(self) -> Line:
        return [doc.quiet(self.effects)] if self.effects else []


def offers_of(reader: Reader, modifier: model.Modifier) -> list[Offer]:
    price = reader.layouts[modifier.kind].price
    offers = []
    for case in reader.cases(modifier):
        needs = [
            reader.condition(condition, modifier) or [_UNSAID]
            for condition in case.conditions
            if not condition.private
        ]
        offer = Offer(
            modifier,
            _qualifier(reader, modifier, case),
            ""
            if price is None
            else VARIES
            if case.vague
            else change_words(reader.wording, case, price),
            {
                field: [option for option in some if not reader.hides(option)]
                for field, some in case.allowed.items()
                if some != options_of(field.type)
            },
            doc.joined(need for at, need in enumerate(needs) if need not in needs[:at]),
            _effects(reader, modifier, case),
        )
        offers.append(offer)
    return offers


def handler_steps(reader: Reader, modifier: model.Modifier, bindings: Bindings) -> list[Block]:
    """They stand in for a modifier's prose, if it has none."""
    return [
        block
        for handler in modifier.handlers
        for code in model.walk(*handler.body)
        if isinstance(code, model.Step) and not modifier.prose
        for block in reader.prose(code.prose, modifier, bindings)
    ]


def full_description(reader: Reader, modifier: model.Modifier) -> list[Block]:
    """What it does, and what it brings."""
    steps = doc.flattened(handler_steps(reader, modifier, {}))
    brought = [use.modifier for use in modifier.brings if not reader.hides(use.modifier)]
    included = doc.joined(([reader.link(other)] for other in brought), ", ")
    return doc.led_by(steps, reader.about(modifier), included and ["Includes ", *included, "."])


def description(reader: Reader, modifier: model.Modifier) -> Line:
    return doc.flattened(full_description(reader, modifier))


def modifier_blocks(reader: Reader, modifiers: Sequence[model.Modifier]) -> list[Block]:
    """Their table, and after it any prose that is too much for a row."""
    kind = modifiers[0].kind
    if word_of(reader.layouts[kind].values, "book") == "effects":
        entries = [
            each
            for each in kind.entries
            if not reader.hides(each) and each.origin == modifiers[0].origin
        ]
        told = {use.modifier for entry in entries for use in entry.value.uses}
        modifiers = [each for each in modifiers if each not in told]
    blocks: list[Block] = [modifier_table(reader, modifiers)] if modifiers else []
    for modifier in modifiers:
        if not _fits_a_row(prose := full_description(reader, modifier)):
            blocks += doc.led_by([doc.Styled("lead", [f"{modifier.name}."])], prose, [])
    return blocks


def _fits_a_row(prose: Sequence[Block]) -> bool:
    """A few plain paragraphs do, since each extension of a modifier adds one."""
    return all(doc.is_simple([block]) for block in prose)


def modifier_heading(reader: Reader, modifiers: Sequence[model.Modifier]) -> str:
    """Their keyword, unless play gives most of them to creatures."""
    given = sum(each in reader.given_in_play for each in modifiers)
    are_conditions = 2 * given > len(modifiers) and reader.layouts[modifiers[0].kind].is_creature
    return "Condition" if are_conditions else capital(modifiers[0].keyword)


def modifier_table(reader: Reader, modifiers: Sequence[model.Modifier]) -> doc.Grid:
    """The modifiers are all of one kind."""
    offered = [offers_of(reader, modifier) for modifier in modifiers]
    offers = [offer for cases in offered for offer in cases]
    kind = modifiers[0].kind
    limited = [f for f in kind.fields.values() if any(f in offer.allowed for offer in offers)]
    shared = [
        field
        for field in limited
        if len(offers) > 2
        and all(o.allowed.get(field) == offers[0].allowed.get(field) for o in offers)
    ]
    columns = [field for field in limited if field not in shared]
    price = reader.layouts[kind].price if any(offer.price for offer in offers) else None
    rows = []
    for cases in offered:
        for offer in cases:
            name: Line = [doc.strong(offer.modifier.name)]
            cells = [doc.joined([name, [doc.quiet(offer.qualifier)] if offer.qualifier else []])]
            cells += [[offer.price or NOTHING]] if price else []
            cells += [[_short(reader, offer.allowed.get(field))] for field in columns]
            note = _note(reader, offer, cases)
            continues = offer is not cases[0]
            anchor = "" if continues else reader.anchor(offer.modifier)
            shared_note = [] if offer is cases[-1] else _whole_note(reader, offer)
            rows.append(doc.Row(cells, note, anchor, continues, shared_note))
    legend = [
        f"{reader.title(field)}: {series([o.name for o in offers[0].allowed[field]])}."
        for field in shared
    ]
    legend += filter(None, (_legend(reader, field) for field in columns))
    fields = [*([price] if price else []), *columns]
    grid = doc.Grid(
        [modifier_heading(reader, modifiers), *map(reader.title, fields)],
        rows,
        [False, *(True for _ in fields)],
        "Effect",
        [" ".join(legend)] if legend else [],
    )
    return doc.widened(grid)


def _note(reader: Reader, offer: Offer, cases: Sequence[Offer]) -> Line:
    """What the cases have in common is said once, under the last of them."""
    if offer is cases[-1]:
        return doc.joined([_whole_note(reader, offer), reader.marks.get(offer.modifier, [])])
    same_needs = all(other.needs == offer.needs for other in cases)
    same_effects = all(other.effects == offer.effects for other in cases)
    return doc.joined([[] if same_needs else offer.needs, [] if same_effects else offer.figures])


def _whole_note(reader: Reader, offer: Offer) -> Line:
    prose = full_description(reader, offer.modifier)
    about: Line = doc.flattened(prose) if _fits_a_row(prose) else [doc.quiet("See below.")]
    return doc.joined([about, offer.needs, offer.figures])


def _qualifier(reader: Reader, modifier: model.Modifier, case: Case) -> str:
    parts = []
    for parameter in modifier.parameters:
        name, bounds = reader.speller.words(parameter.name), case.bounds.get(parameter)
        if bounds is None:
            parts += [name] if options_of(parameter.type) else []
        elif bounds.high is not None or bounds.low not in (None, 0, 1):
            amount = span_of(bounds.low, bounds.high)
            parts.append(f"{amount} {name}" if name.endswith("s") else f"{name} {amount}")
    try:
        parts += [f"if {reader.wording.claim(test, holds)}" for test, holds in case.provisos]
    except Unsayable:
        parts.append("in some cases")
    return f"({', '.join(parts)})" if parts else ""


def _effects(reader: Reader, modifier: model.Modifier, case: Case) -> str:
    """Its changes to public fields, unless its prose gives the figures."""
    layout = reader.layouts[modifier.kind]
    is_exact = any(c.isdigit() for c in doc.plain(doc.flattened(reader.about(modifier))))
    has_entries = any(e.origin in (modifier.origin, e.kind.origin) for e in modifier.kind.entries)
    tabled = layout.columns if has_entries and not (is_exact or layout.is_creature) else []
    fields = tabled if modifier.prose else layout.fields
    changes = [
        f"{reader.speller.words(field.name)} {words}"
        for field in fields
        if field is not layout.price
        and (words := change_words(reader.wording, case, field)) not in ("", VARIES)
        and not (modifier.prose and words.startswith(("becomes", "+ ", "− ")))
    ]
    return sentence("; ".join(changes)) if changes else ""


def _short(reader: Reader, options: Sequence[Option] | None) -> str:
    if options is None:
        return _ANY
    symbols = [_symbol(reader, option) for option in options]
    return "\u00a0".join(symbols) if all(symbols) else ", ".join(option.name for option in options)


def _legend(reader: Reader, field: model.Field) -> str:
    pairs = [
        (_symbol(reader, option), option.name)
        for option in options_of(field.type)
        if not reader.hides(option)
    ]
    return ", ".join(f"{symbol}\u00a0{name}" for symbol, name in pairs if symbol)


def _symbol(reader: Reader, option: Option) -> str:
    """An entry's sign, unless another has it too."""
    if not isinstance(option, model.Entry) or not reader.layouts[option.kind].symbol:
        return ""
    symbols = [reader.symbol(reader.program.entry(entry)) for entry in option.kind.entries]
    own = reader.symbol(reader.program.entry(option))
    return own if symbols.count(own) == 1 else ""
