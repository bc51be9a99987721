"""Where in a body each variable is declared, given a value and used."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.model import Code, Expr, Variable
from rulewright.probability.ir.routines import Randomness, is_collection

_PASSED_OVER = model.Literal, model.Label, model.Step, model.Say, model.Show
_DECLARING = model.Let, model.For, model.Clause
_LOOPS = model.For, model.While, model.Comprehension


class Outline:
    def __init__(
        self, body: Sequence[model.Statement], given: Sequence[Variable], is_random: Randomness
    ) -> None:
        self._children = is_random.children
        self.parents: dict[Code, Code | None] = {}  # in the order of the text
        self.uses: dict[Variable, list[model.Local]] = {each: [] for each in given}
        self.values: dict[Variable, list[Expr]] = {each: [] for each in given}  # of collections
        self.collections: list[Expr] = []
        self.returns: list[Expr] = []
        self.declared: dict[Variable, int] = {}  # how far into the text
        self.assigned: set[Variable | None] = set()
        self.altered: set[Variable | None] = set()  # in part, or by a handler
        for statement in body:
            self._visit(statement, None)

    def around(self, code: Code | None) -> list[Code]:
        found = []
        while code and (code := self.parents[code]):
            found.append(code)
        return found

    def loops_around(self, code: Code) -> list[Code]:
        """But for one whose first list it is, which is worked out only once."""
        chain = [code, *self.around(code)]
        return [
            outer
            for inner, outer in zip(chain, chain[1:], strict=False)
            if isinstance(outer, _LOOPS)
            and (isinstance(outer, model.While) or inner is not self._children(outer)[0])
        ]

    def is_known_with(self, variable: Variable, code: Code) -> bool:
        """Whether the code reads only what has its last value before the variable has one."""
        read = model.free_variables(code)
        if variable in self.assigned:
            return not read
        start = self.declared.get(variable, 0)
        return all(
            self.declared.get(each, -1) < start
            and each not in self.assigned
            and each not in self.values
            for each in read
        )

    def _visit(self, code: Code, parent: Code | None) -> None:
        self.parents[code] = parent
        if isinstance(code, model.Local):
            self.uses.setdefault(code.variable, []).append(code)
            return
        if isinstance(code, _PASSED_OVER):
            return
        inside = self._children(code)
        if isinstance(code, Expr):
            if isinstance(code, model.Choose):
                inside = [each for each in inside if each is not code.prompt]
            elif is_collection(code.type):
                self.collections.append(code)
        elif isinstance(code, _DECLARING) and code.variable:
            self.declared[code.variable] = len(self.parents)
            if isinstance(code, model.Let) and is_collection(code.variable.type):
                self.values[code.variable] = [code.value]
                self.uses[code.variable] = []
        elif isinstance(code, model.Assign):
            self.assigned.add(variable := model.root_of(code.target))
            if not isinstance(code.target, model.Local):
                self.altered.add(variable)
            elif variable in self.values:
                self.values[variable].append(code.value)
                inside = [code.value]
        elif isinstance(code, model.Trigger):
            changed = set(map(model.root_of, code.targets))
            self.assigned |= changed
            self.altered |= changed
        elif isinstance(code, model.Return) and code.value:
            self.returns.append(code.value)
        for child in inside:
            self._visit(child, code)
