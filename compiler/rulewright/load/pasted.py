"""Turns a line that was pasted from a book into the entry that it stands for, as a hint."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import NamedTuple

from rulewright import model
from rulewright.check import Checked
from rulewright.describe.conditions import Option
from rulewright.describe.terms import options_of
from rulewright.diagnostics import Code, Diagnostic, Edit, Fix, Report, Source, Span, listing
from rulewright.load.program import Program
from rulewright.load.trials import faults_of, reference
from rulewright.runtime.labels import _label_key
from rulewright.syntax import parse_rules, tree
from rulewright.syntax.errors.recovery import DECLARATION_WORDS, PASTED
from rulewright.syntax.tokens import RESERVED, is_bare_use

_MOST_TRIALS = 100
_LONGEST = 500  # characters
_MOST_LINES = 200
_FIGURE = re.compile(r"(?:^|[\s.,;]+)(?P<field>[^\W\d]+):? +(?P<value>[-+−]?[0-9]{1,18})$")


class _Draft(NamedTuple):
    entry: model.Entry
    lines: list[str]
    understood: int  # how many of the line's parts the kind knows


def finish_pasted(checked: Checked, program: Program, found: list[Diagnostic]) -> list[Diagnostic]:
    """The diagnostics, with a better one for each such line."""
    places = (at for at, each in enumerate(found) if each.code is Code.SYNTAX)
    better = {at: _finished(checked, program, found[at].span) for at in islice(places, _MOST_LINES)}
    return [better.get(at) or each for at, each in enumerate(found)]


def _finished(checked: Checked, program: Program, place: Span) -> Diagnostic | None:
    source = place.source
    start = place.start - place.position[1] + 1
    line = PASTED.match(source.text, start)
    if not line or line["name"][0].islower() or len(line[0]) > _LONGEST:
        return None
    name, rest = " ".join(line["name"].split()), line["rest"].partition(" #")[0].rstrip()
    kinds = (kind for kind in checked.ruleset.all(model.Kind) if not kind.private)
    drafts = [draft for kind in kinds if (draft := _draft(checked, kind, name, rest))]
    if not drafts:
        return None
    entry, lines, _ = max(drafts, key=lambda draft: draft.understood)
    kind = entry.kind
    guessed = _guesses(program, entry, f"{_headings_above(source, start)} {name}")
    fields = [f"{field.name}: {_label(each)}" for field, each in guessed.items()]
    is_taken = any(_label_key(each.key) == _label_key(name) for each in kind.entries)
    text = "override " * is_taken + _entry_text(kind, name, fields + lines)
    hint = "Write it like this"
    if guessed:
        names = listing((field.name for field in guessed), "and")
        hint += f", and check the {names}, which the line does not give"
    if is_taken:
        hint += (
            f". It replaces the {name} that there is; to keep both, rename it and drop `override`"
        )
    span = Span(source, start, line.start("rest") + len(rest))
    message = f"This looks like a line from the book, for the {kind.name} {name}."
    fix = Fix(f"Write it as an entry of {kind.name}", (Edit(span, text),))
    return Diagnostic(Code.SYNTAX, span, message, f"{hint}:\n{text}", fix=fix)


def _draft(checked: Checked, kind: model.Kind, name: str, rest: str) -> _Draft | None:
    """None unless the kind knows the figure at the end of the line, or half of its list."""
    fields = {
        _label_key(heading): field
        for field in kind.fields.values()
        for heading in (*field.headings, field.name)
    }
    figures, rest = list[str](), rest.rstrip(". ")
    while (last := _FIGURE.search(rest)) and (field := fields.get(_label_key(last["field"]))):
        figures.insert(0, f"{field.name}: {int(last['value'].replace('−', '-'))}")
        rest = rest[: last.start()]
    items = [item.strip() for item in re.split(r"[,;](?![^()]*\))", rest) if item.strip()]
    uses = [item if is_bare_use(item) else f'"{item}"' for item in items]
    lines = [f"with {', '.join(uses)}"] * bool(uses) + figures
    match parse_rules(Source("", _entry_text(kind, name, lines))).declarations:
        case [tree.Entry() as node]:
            entry = checked.draft(kind, node, Report())
            understood = len({use.span for use in entry.value.uses}) + len(figures)
            if figures or (understood and 2 * understood >= len(uses)):
                return _Draft(entry, lines, understood)
    return None


def _entry_text(kind: model.Kind, name: str, lines: list[str]) -> str:
    word = kind.name.lower()
    word = kind.name if word in RESERVED or word in DECLARATION_WORDS else word
    return "\n".join([f'{word} "{name}" {{', *(f"  {line}" for line in lines), "}"])


def _label(option: Option) -> str:
    name = option.key if isinstance(option, model.Entry) else option.name
    return name if name.isidentifier() and name not in RESERVED else f'"{name}"'


def _headings_above(source: Source, offset: int) -> str:
    lines = source.text[:offset].split("\n")
    return " ".join(line for line in lines if not PASTED.match(line))


def _guesses(program: Program, entry: model.Entry, context: str) -> dict[model.Field, Option]:
    """Labels for the fields that it lacks: the last mentioned that let it have its modifiers."""
    lacking = [f for f in entry.kind.stored if f.value is None and f not in entry.value.values]
    lacking = [field for field in lacking if options_of(field.type)]
    context = context.casefold()
    ranked = [
        sorted(options_of(field.type), key=lambda each: -context.rfind(each.name.casefold()))
        for field in lacking
    ]

    def trials() -> Iterator[tuple[tuple[float, int], dict[model.Field, Option]]]:
        for options in islice(product(*ranked), _MOST_TRIALS):
            guessed = dict(zip(lacking, options, strict=True))
            entry.value.values.update({f: reference(f, each) for f, each in guessed.items()})
            readings = entry.readings or [entry.value.uses]
            faults = min(faults_of(program, entry, uses) for uses in readings)
            yield faults, guessed
            if faults == (0, 0):
                return

    return min(trials(), key=lambda trial: trial[0])[1]
