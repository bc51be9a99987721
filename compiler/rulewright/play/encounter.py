"""A value of a kind that can be played, with the rule that plays it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from rulewright import model
from rulewright.diagnostics import Code, Diagnostic, did_you_mean
from rulewright.load import Program
from rulewright.runtime import RuleError, Table, _Record
from rulewright.runtime.encounters import _encounter, _Referee
from rulewright.runtime.labels import _label_key


class Mistake(ValueError):
    """Something that a player asked for and can't have. Nothing has changed."""


@dataclass(frozen=True)
class Encounter:
    program: Program
    play: model.Play
    value: _Record
    key: str = ""  # of its entry, if it is one

    @classmethod
    def named(cls, program: Program, name: str) -> Encounter:
        """By id or name, or by a part of the name that no other has. Raises `Mistake`."""
        ruleset, wanted = program.ruleset, _label_key(name)
        plays = encounters_in(ruleset)
        found = [entry for entry in plays if _label_key(entry.key) == wanted]
        found = found or [entry for entry in plays if _label_key(entry.name) == wanted]
        holding = [entry for entry in plays if wanted and wanted in _label_key(entry.name)]
        found = found or (holding if len(holding) == 1 else [])
        if len(found) > 1:
            ids = ", ".join(entry.key for entry in found)
            raise Mistake(f"More than one encounter is called `{name}`. Give its id: {ids}.")
        if not found:
            raise Mistake(_missing(ruleset, name))
        (entry,) = found
        return cls(program, plays[entry], program.entry(entry), entry.key)

    def __reduce__(self) -> tuple[object, ...]:
        """Without what it has worked out, which would take a worker longer to read than to find."""
        return Encounter, (self.program, self.play, self.value, self.key)

    @property
    def name(self) -> str:
        return self.value.name

    @property
    def sides(self) -> list[str]:
        return [field.name for field in self.play.sides]

    @cached_property
    def code(self) -> list[model.Code]:
        """All that playing it could run."""
        found: list[model.Code] = []
        pending: list[model.Rule | model.Handler] = [self.play]
        seen = set(pending)
        while pending:
            for code in model.walk(*pending.pop().body):
                found.append(code)
                callees: list[model.Rule | model.Handler] = []
                if isinstance(code, model.Trigger):
                    callees += code.event.handlers
                elif isinstance(code, model.Call) and isinstance(code.target, model.Rule):
                    callees.append(code.target)
                pending += (each for each in callees if each not in seen)
                seen.update(callees)
        return found

    @property
    def can_be_corrected(self) -> bool:
        return any(isinstance(code, model.Show) and code.correctable for code in self.code)

    @property
    def has_choices(self) -> bool:
        return any(isinstance(code, model.Choose) for code in self.code)

    def failure(self, error: RuleError) -> Diagnostic:
        place = self.program.place_of(error) or self.play.span
        return Diagnostic(Code.RULE_FAILED, place, str(error))

    def kind_of(self, value: _Record) -> model.Kind:
        kinds = self.program.ruleset.all(model.Kind)
        return next(kind for kind in kinds if self.program.python(kind) is type(value))

    def run(self, table: Table, referee: _Referee) -> str | None:
        """The side that wins. Raises `RuleError`."""
        is_heard = table._trace or table._story
        play = (self.program.unchecked if is_heard else self.program.quickest)(self.play)
        return _encounter(table, play, self.value, self.attributes, referee)

    @cached_property
    def attributes(self) -> dict[str, str]:
        """Of the sides."""
        return {field.name: self.program.names.of(field) for field in self.play.sides}


def encounters_in(ruleset: model.Ruleset) -> dict[model.Entry, model.Play]:
    """What can be played, the ruleset's own first."""
    plays = (play for play in ruleset.all(model.Play) if not play.broken)
    found = ((entry, play) for play in plays for entry in play.kind.entries)
    return dict(sorted(found, key=lambda pair: not ruleset.owns(pair[0])))


def encounter_names(ruleset: model.Ruleset) -> list[str]:
    """As they can be asked for."""
    entries = encounters_in(ruleset)
    names = [entry.name for entry in entries]
    return [entry.name if names.count(entry.name) == 1 else entry.key for entry in entries]


def _missing(ruleset: model.Ruleset, name: str) -> str:
    plays = ruleset.all(model.Play)
    if not plays:
        return f"`{ruleset.id}` does not say how to play a fight. It needs a `play on` declaration."
    lines = ", ".join(f"{side.name}: […]" for side in plays[0].sides)
    advice = f'Write one: `{plays[0].kind.name.lower()} "{name}" {{ {lines} }}`.'
    return (
        f"There is no encounter `{name}`. {did_you_mean(name, encounter_names(ruleset)) or advice}"
    )
