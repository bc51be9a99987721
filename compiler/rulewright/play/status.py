"""The board as players see it, by each kind's layout."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rulewright import model
from rulewright.describe.english import NOTHING, capital
from rulewright.play.encounter import Encounter
from rulewright.runtime import _plain, _Record, _show
from rulewright.runtime.encounters import _Referee

_TEXTS = model.ListType(model.TEXT)


@dataclass(frozen=True)
class Status:
    encounter: Encounter
    seats: tuple[tuple[str | None, _Record], ...]  # each one's side and value

    @classmethod
    def of(cls, encounter: Encounter, referee: _Referee) -> Status:
        """In the encounter's own order, however the rules have shuffled them."""
        places = {name: place for place, name in enumerate(referee.sides)}
        values = sorted(referee.values, key=lambda each: places.get(each.name, len(places)))
        return cls(encounter, tuple((referee.side_of(each), each) for each in values))

    def board(self) -> list[dict[str, Any]]:
        """Plain JSON, with each field of the status under its own name."""
        rows = []
        for side, value in self.seats:
            kind, read = self.encounter.kind_of(value), self.encounter.program.read
            figures = {field.name: _plain(read(value, field)) for field in kind.status}
            own = {"name": value.name, "side": side, "standing": self._stands(value)}
            rows.append(own | figures | own | {"conditions": self._conditions(value)})
        return rows

    def table(self) -> list[list[str]]:
        """Headings, and then a row of words for each fighter."""
        rows = [self._cells(side, value) for side, value in self.seats]
        figures = dict.fromkeys(heading for row in rows for heading in row)
        headings = [*(each for each in figures if each != "Conditions"), "Conditions"]
        return [headings, *([row.get(heading, "") for heading in headings] for row in rows)]

    def _stands(self, value: _Record) -> bool:
        field = self.encounter.kind_of(value).standing
        return field is None or bool(self.encounter.program.read(value, field))

    def _cells(self, side: str | None, value: _Record) -> dict[str, str]:
        kind, program = self.encounter.kind_of(value), self.encounter.program
        cells = {"Name": value.name, "Side": side or NOTHING}
        states: list[str] = []
        for field in kind.status:
            words, figure = value._shown[program.names.of(field)], program.read(value, field)
            if field.type is model.BOOL:
                states += [words] if figure and field is not kind.standing else []
            elif field.type == _TEXTS:
                continue
            elif most := kind.most_of(field):
                cells[capital(words)] = f"{_show(figure)}/{_show(program.read(value, most))}"
            else:
                cells[capital(words)] = NOTHING if figure in (None, ()) else _show(figure)
        conditions = ", ".join(states + self._conditions(value))
        return cells | {"Conditions": conditions if self._stands(value) else "out of the fight"}

    def _conditions(self, value: _Record) -> list[str]:
        """What the status lists in words, and then its traits."""
        kind, program = self.encounter.kind_of(value), self.encounter.program
        listed = (program.read(value, field) for field in kind.status if field.type == _TEXTS)
        shown = {program.python(each) for each in kind.modifiers if _is_a_condition(each)}
        traits = [str(modifier) for modifier in value.modifiers if type(modifier) in shown]
        return [text for texts in listed for text in texts] + traits


def _is_a_condition(modifier: model.Modifier) -> bool:
    """One that only adds to a list, as of skills, is part of who a fighter is."""
    changes = model.find(model.Change, *modifier.body)
    fills = changes and all(isinstance(each.field.type, model.ListType) for each in changes)
    acts = modifier.handlers or modifier.countdowns or modifier.brings
    return not modifier.private and bool(acts or not fills)
