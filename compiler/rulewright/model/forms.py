"""Another way to write a modifier, or a value of a kind: `+{level}d Damage`."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.model.types import Type, is_int
from rulewright.syntax import tree


class Hole(NamedTuple):
    name: str  # of a parameter, or of a field
    type: Type


class Form(NamedTuple):
    parts: list[str | Hole]
    also: list[tree.Use]  # further modifiers that it stands for
    origin: str  # the id of the ruleset that writes it

    @property
    def holes(self) -> list[Hole]:
        return [part for part in self.parts if isinstance(part, Hole)]

    def at_level(self, level: str = "1") -> str | None:
        """With that in each hole, if they are all for whole numbers."""
        if all(is_int(hole.type) for hole in self.holes):
            return "".join(part if isinstance(part, str) else level for part in self.parts)
        return None

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else f"{{{part.name}}}" for part in self.parts)
