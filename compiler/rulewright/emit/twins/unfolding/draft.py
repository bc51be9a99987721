"""A twin as it is being written: its lines so far, and the paths that part and meet in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.emit.charges import is_bulky
from rulewright.emit.twins.dissolved import Dissolved, Loose, Parts
from rulewright.emit.twins.folding import folded
from rulewright.emit.twins.residue import Fork, Line, Meter, Raw, Set, Visit, is_atom, is_harmless
from rulewright.emit.twins.unfolding.facts import Doubts, Facts, Numbering, together
from rulewright.emit.twins.unfolding.makers import Makers
from rulewright.model import Expr, Variable
from rulewright.model.building import local, with_parts

Arm = Callable[[], Expr | None]
_SHORT_LIST = 2


@dataclass
class Path:
    lines: list[Line]
    values: dict[Variable, Expr]  # of the rule's variables: each an atom, or dissolved
    facts: Facts
    meter: Meter | None  # which counts the steps here, if this is sure to be reached from there
    is_open: bool = True

    def branch(self) -> Path:
        return Path([], dict(self.values), self.facts.copy(), None)


End = tuple[Path, Expr | None]


class Draft:
    def __init__(self, makers: Makers, meter: Meter) -> None:
        self.path = Path([], {}, Facts(Numbering()), meter)
        self.loops: list[Path] = []  # just before each that is open
        self.visit: Visit | None = None
        self.place: Span | None = None
        self.leaves = 0  # how many times a path has returned or broken out
        self.size = 0
        self._makers = makers
        self._ages: dict[Variable, int] = {}

    @property
    def facts(self) -> Facts:
        return self.path.facts

    @property
    def age(self) -> int:
        return len(self._ages)

    def variable(self, like: model.Code | Variable, name: str, type_: model.Type) -> Variable:
        variable = Variable(like.span, name, type_)
        self._ages[variable] = self.age
        return variable

    def add(self, line: Line) -> None:
        line.visit, line.place = self.visit, self.place
        self.size += 1
        self.path.lines.append(line)

    def close(self, line: Line | None = None) -> Path:
        """Ends the path, and gives it as it stands."""
        if line:
            self.add(line)
        ended, self.path.is_open = replace(self.path), False
        return ended

    def do(self, value: Expr) -> None:
        if not isinstance(value, Dissolved) and not is_harmless(value):
            self.add(Set([], [value]))

    def named(self, value: Expr, name: str) -> model.Local:
        variable = self.variable(value, name, value.type)
        self.add(Set([variable], [value]))
        self.facts.name(variable, value)
        return local(variable)

    def bound(self, value: Expr, name: str = "") -> Expr:
        """Worked out here, so that it can be used any number of times."""
        if _is_short_list(value):
            return with_parts(value, self.bound)
        if isinstance(value, Dissolved) or is_atom(value):
            return value
        return self.named(value, name)

    def steady(self, value: Expr) -> Expr:
        """The same, but what is harmless may wait."""
        if isinstance(value, model.Range):
            return with_parts(value, self.steady)
        if _is_plain_dice(value):  # whose form makes a roll of them quicker
            dice = with_parts(value, self.steady)
            if isinstance(dice, model.Dice):
                self.do(dice := with_parts(dice, self.bound))
            return dice
        return value if isinstance(value, Dissolved) or is_harmless(value) else self.bound(value)

    def whole(self, value: Expr) -> Expr:
        if not isinstance(value, Dissolved):
            return value
        with self.on(self.loops[value.loops] if value.loops < len(self.loops) else self.path):
            if not (held := self.facts.stand_in(value)):
                held = self._made(value)
                self.facts.hold(value, held)
            doubts, places = self.facts.doubts(value), self.facts.places(value)
        self.facts.describe(held, doubts, places, self.facts.length(value))
        return held

    def _made(self, value: Dissolved) -> model.Local:
        if isinstance(value, Loose):
            return self.named(Raw(value.span, value.type, "tuple({0})", [value.items], True), "")
        assert isinstance(value, Parts)
        fields = {field: self.stored(each) for field, each in value.fields.items()}
        made = self._makers.call(value, fields, self.facts)
        return self.named(made, value.kind.name.lower())

    def stored(self, value: Expr) -> Expr:
        """Whole, to be a part of another value."""
        made = self.whole(value)
        if isinstance(value, Parts) and value.base is None:
            linked = Raw(made.span, made.type, "_linked({0})", [made], True)
            self.facts.describe(linked, self.facts.doubts(made), frozenset())
            return linked
        return made

    @contextmanager
    def on(self, path: Path) -> Iterator[None]:
        outer, self.path = self.path, path
        try:
            yield
        finally:
            self.path = outer

    def fork(
        self, test: Expr, then: Arm, otherwise: Arm | None = None, like: Expr | None = None
    ) -> Expr | None:
        """Runs each arm on a path of its own. With `like`, they give a value of its type."""
        if (verdict := self.facts.verdict(test)) is not None:
            return arm() if (arm := then if verdict else otherwise) else None
        age, leaves, place = self.age, self.leaves, self.place
        arms: list[End] = []
        for holds, arm in ((True, then), (False, otherwise)):
            with self.on(path := self.path.branch()):
                path.facts.assume(test, holds)
                arms.append((path, arm() if arm else None))
        (first, one), (second, other) = arms
        self.place = place
        is_dissolved = isinstance(one, Dissolved) or isinstance(other, Dissolved)
        if like and one and other and not (is_dissolved or first.lines or second.lines):
            return folded(model.Conditional(like.span, like.type, test, one, other))
        self.add(Fork(test, first.lines, second.lines))
        if self.leaves != leaves:
            self.path.meter = None
        return self.meet([arm for arm in arms if arm[0].is_open], age, like)

    def meet(self, ends: Sequence[End], age: int, like: Expr | None) -> Expr | None:
        """Goes on from where these paths end. They parted when there were `age` variables."""
        if not ends:
            self.close()
            return None
        paths, given = [path for path, _ in ends], [value for _, value in ends if value]
        result = self._merged(paths, given, age, "", like.type) if like else None
        values = self.path.values
        for name in values:
            values[name] = self._merged(
                paths, [path.values[name] for path in paths], age, name.name, name.type
            )
        self.path.facts = Facts.common([path.facts for path in paths])
        return result

    def _merged(
        self, paths: Sequence[Path], values: Sequence[Expr], age: int, name: str, type_: model.Type
    ) -> Expr:
        if all(_is_same(values[0], other) for other in values[1:]):
            return values[0]
        each = [(path, _as_made(value, path)) for path, value in zip(paths, values, strict=True)]
        merged = self._merged_parts(each, age) or self._merged_whole(each, name, type_)
        doubts = self.lasting(together([path.facts.doubts(value) for path, value in each]), age)
        places = [path.facts.places(value) for path, value in each if not _is_empty(value)]
        lengths = {path.facts.length(value) for path, value in each}
        length = lengths.pop() if len(lengths) == 1 else None
        for path in paths:
            path.facts.describe(merged, doubts, _shared(places), length)
        return merged

    def lasting(self, doubts: Doubts, age: int) -> Doubts:
        """Unless they are of variables that not every path has."""
        return None if any(self._ages[each] >= age for each in doubts or ()) else doubts

    def _merged_whole(
        self, each: Sequence[tuple[Path, Expr]], name: str, type_: model.Type
    ) -> Expr:
        if not any(_may_be_none(value) for _, value in each):
            type_ = model.required(type_)
        is_loose = isinstance(type_, model.ListType) and any(isinstance(v, Loose) for _, v in each)
        variable = self.variable(each[0][1], name, type_)
        for path, value in each:
            with self.on(path):
                given = value.items if is_loose and isinstance(value, Loose) else self.whole(value)
                self.add(Set([variable], [given]))
        merged = local(variable)
        return Loose(merged.span, type_, len(self.loops), merged) if is_loose else merged

    def _merged_parts(self, each: Sequence[tuple[Path, Expr]], age: int) -> Parts | None:
        """Field by field, where every path has a new value, or a changed copy of the same one."""
        several = [value for _, value in each if isinstance(value, Parts)]
        if len(several) < len(each):
            return None
        first, base = several[0], several[0].base
        if not all(_is_same(base, value.base) for value in several):
            return None
        changed = [f for f in first.kind.stored if any(f in value.fields for value in several)]
        for field in changed:
            # Writing one of these stops it following others, even if its value is the same.
            if (field.follows or field.modified) and not all(field in v.fields for v in several):
                return None
        paths, fields = [path for path, _ in each], {}
        for field in changed:
            kept = base and model.Get(first.span, field.type, base, field)
            values = [value.fields.get(field) or kept or first for value in several]
            fields[field] = self._merged(paths, values, age, field.name, field.type)
        return Parts(first.span, first.type, len(self.loops), first.kind, base, fields)


def _as_made(value: Expr, path: Path) -> Expr:
    """A changed copy that has been made already is not worth making again."""
    is_copy = isinstance(value, Parts) and value.base is not None
    return (path.facts.stand_in(value) if is_copy else None) or value


def _is_same(first: Expr | None, second: Expr | None) -> bool:
    match first, second:
        case model.Local(variable=one), model.Local(variable=other):
            return one is other and first.type == second.type
        case model.Literal(value=one), model.Literal(value=other):
            return one == other and first.type == second.type
    return first is second


def _may_be_none(value: Expr) -> bool:
    return value.type is model.NONE or isinstance(value.type, model.OptionalType)


def _is_plain_dice(value: Expr) -> bool:
    match value:
        case model.Binary(operator="+" | "-", right=model.Convert(value=bonus)):
            return model.is_int(bonus.type) and is_harmless(bonus) and _is_plain_dice(value.left)
    return isinstance(value, model.Dice)


def _is_short_list(value: Expr) -> bool:
    """Which is as well made anew wherever it is wanted."""
    if not isinstance(value, model.ListOf) or len(value.items) > _SHORT_LIST:
        return False
    return not any(is_bulky(item.type) for item in value.items)


def _is_empty(value: Expr) -> bool:
    return isinstance(value, model.ListOf) and not value.items


def _shared(sets: Sequence[frozenset[int]]) -> frozenset[int]:
    return frozenset.intersection(*sets) if sets else frozenset()
