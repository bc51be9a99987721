"""Names a twin's variables. Those that are never wanted together share a name, to save a copy."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from rulewright import model
from rulewright.emit.names import Locals
from rulewright.emit.twins.residue import Line, Loop, Set, blocks, every_line, written
from rulewright.emit.twins.tidying.liveness import Live, sweep
from rulewright.model import Variable
from rulewright.model.building import local


def name_variables(parameters: list[Variable], lines: list[Line], names: Locals) -> None:
    _set_one_by_one(lines)
    groups = _Groups(parameters, lines)
    for line in every_line(lines):
        if source := _copied(line):
            groups.join(source, *written(line))
    named: dict[str, list[Variable]] = defaultdict(list)
    for variable in groups.variables:
        wish = groups.wish(variable) if variable in groups.wanted else "_"
        if not any(groups.join(other, variable) for other in named[wish]):
            named[wish].append(variable)
            wished = Variable(variable.span, wish, variable.type)
            names.bind(groups.leader(variable), wish if wish == "_" else names.declare(wished))
    for variable in groups.variables:
        names.bind(variable, names.of(groups.leader(variable)))
    _drop_idle_copies(lines, names)


class _Groups:
    def __init__(self, parameters: list[Variable], lines: list[Line]) -> None:
        self._rivals: dict[Variable, set[Variable]] = defaultdict(set)
        self._leaders: dict[Variable, Variable] = {}
        self.wanted = set(parameters)  # the others are set, but never read
        sweep(lines, self._note)
        for parameter in parameters:
            self._oppose(parameter, set(parameters))
        self.variables = [*parameters, *(v for line in every_line(lines) for v in written(line))]
        self.variables = [*dict.fromkeys(self.variables)]
        self._order = {variable: place for place, variable in enumerate(self.variables)}
        self._wishes = {variable: variable.name for variable in self.variables}

    def _note(self, line: Set | Loop, live: Live) -> None:
        targets = written(line)
        self.wanted |= live.intersection(targets)
        for target in targets:
            self._oppose(target, {*live, *targets} - {_copied(line) or target})

    def _oppose(self, variable: Variable, others: set[Variable]) -> None:
        for other in others - {variable}:
            self._rivals[variable].add(other)
            self._rivals[other].add(variable)

    def leader(self, variable: Variable) -> Variable:
        while variable in self._leaders:
            variable = self._leaders[variable]
        return variable

    def wish(self, variable: Variable) -> str:
        if name := self._wishes[self.leader(variable)]:
            return name
        type_ = model.required(variable.type)
        if isinstance(type_, model.Kind):
            return type_.name.lower()
        return "found" if isinstance(type_, model.ListType) else "value"

    def join(self, one: Variable, other: Variable) -> bool:
        """Gives whether they now share a name."""
        first, second = sorted(map(self.leader, (one, other)), key=self._order.__getitem__)
        if first is not second:
            if any(self.leader(rival) is first for rival in self._rivals[second]):
                return False
            self._leaders[second] = first
            self._rivals[first] |= self._rivals[second]
            self._wishes[first] = self._wishes[first] or self._wishes[second]
        return True


def _copied(line: Line) -> Variable | None:
    match line:
        case Set(targets=[_], values=[model.Local(variable=source)]):
            return source
    return None


def _set_one_by_one(lines: list[Line]) -> None:
    """A line that sets several at once goes by way of spare variables, of which most will go."""
    result: list[Line] = []
    for line in lines:
        for inner in blocks(line):
            _set_one_by_one(inner)
        if not isinstance(line, Set) or len(line.values) < 2:
            result.append(line)
            continue
        spares = [Variable(each.span, each.name, each.type) for each in line.targets]
        moves = [*zip(spares, line.values, strict=True)]
        moves += zip(line.targets, map(local, spares), strict=True)
        result += [replace(line, targets=[target], values=[value]) for target, value in moves]
    lines[:] = result


def _drop_idle_copies(lines: list[Line], names: Locals) -> None:
    def is_idle(line: Line) -> bool:
        source = _copied(line)
        return source is not None and names.of(source) == names.of(written(line)[0])

    lines[:] = [line for line in lines if not is_idle(line)]
    for line in lines:
        for inner in blocks(line):
            _drop_idle_copies(inner, names)
