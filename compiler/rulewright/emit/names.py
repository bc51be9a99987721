"""The one allocator of Python names.

A name keeps its spelling if it can. Labels become CamelCase. On a clash a modifier takes the
suffix `Modifier`, and anything else an underscore. Bases go first, so a homebrew renames nothing,
but what is `added` goes last, so a base that grows renames nothing either.
"""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import product

from rulewright import model, runtime

# What the runtime and the emitted code use. A public name never takes one of these.
RESERVED = frozenset(
    """
    ChoiceNeeded Dice Pool RuleError Table TraceLine annotations json random re unicodedata
    deque dataclass lru_cache Any Callable ClassVar Container ContextVar Fraction IntEnum
    Iterable Iterator Mapping NamedTuple NoReturn Self Sequence StrEnum TypeVar TYPE_CHECKING
    AttributeError Exception KeyError NotImplementedError RecursionError TypeError ValueError
    IndexError OverflowError
    ZeroDivisionError abs all any bool bytes classmethod dict enumerate float format getattr
    hasattr hash int isinstance issubclass setattr iter len list locals map max min next object ord
    property range repr set sorted staticmethod str sum super tuple type vars zip table trace
    self owner state tally script l I O
    """.split()  # noqa: SIM905
)
# What a function's own code uses, so that no local may hide it.
_IN_FUNCTIONS = frozenset(
    """
    Dice Fraction Pool RuleError Table abs all any bool int len list max min range sorted str sum
    tuple table trace self owner state tally script l I O
    """.split()  # noqa: SIM905
)
# What a signature or the body of a class uses, so that no parameter or field may hide it.
_IN_SIGNATURES = frozenset(
    """
    Any ClassVar Dice Fraction Iterable Mapping Pool Sequence Table bool int isinstance locals
    property self staticmethod str tuple
    """.split()  # noqa: SIM905
)
_IN_PARAMETERS = _IN_SIGNATURES | {"table", "trace"}
_IN_RECORDS = _IN_SIGNATURES | {"entries", "errata", "replace", "to_json", "from_json"}
_IN_ENUMS = frozenset({"name", "value", "mro"})


@lru_cache(maxsize=4096)
def identifier(name: str) -> str:
    """The name as Python would normalise it, without what Python can't have in one."""
    if not name.isascii() or not name.isidentifier():
        name = "".join(c for c in unicodedata.normalize("NFKC", name) if f"a{c}".isidentifier())
        name = unicodedata.normalize("NFKC", name)
    name = name.lstrip("_")
    return name if name.isidentifier() else f"N{name}"


def camel_case(label: str) -> str:
    words = re.split(r"[\s_\-\u2010-\u2015]+", label)
    return identifier("".join(word[:1].upper() + word[1:] for word in words))


def natural_order(name: str) -> list[str]:
    """A key that sorts `a2` before `a10`, as linters want."""
    return [part.zfill(20) if part.isdigit() else part for part in re.findall(r"[0-9]+|.", name)]


def free(name: str, *taken: Container[str]) -> str:
    while keyword.iskeyword(name) or any(name in names for names in taken):
        name += "_"
    return name


def _turn(named: model.Declaration, owner: model.Declaration | None = None) -> tuple[str, bool]:
    """When it gets its name. A member can't before its owner."""
    return named.origin, named.added or bool(owner and owner.added)


class Names:
    def __init__(self, ruleset: model.Ruleset) -> None:
        self.public: list[str] = list(runtime.PUBLIC_NAMES)
        self.in_use: set[str] = set(_IN_FUNCTIONS)  # the module's names that functions read
        self._taken = {*RESERVED, *runtime.namespace(), "_statistic", "_left", "_right"}
        self._names: dict[object, str] = {}
        self._inner: dict[model.Declaration | model.Variable, str] = {}
        self._classes: set[str] = set()
        self._events: set[str] = set()
        self._members: dict[model.Declaration, set[str]] = {}
        for added, header in product((False, True), ruleset.headers):
            turn = header.id, added
            own = [each for each in ruleset.declarations if _turn(each) == turn]
            for declaration in sorted(own, key=lambda each: isinstance(each, model.Modifier)):
                self._allocate(declaration)
            self._allocate_members(ruleset, turn)

    def of(self, named: model.Declaration | model.Variable) -> str:
        """A declaration's name in the module or in its class, or a parameter's in a signature."""
        return self._names[named]

    def inner(self, declaration: model.Declaration) -> str:
        """The function that other rules call, which takes the table first and trusts its types."""
        return self._inner[declaration]

    def handler(self, event: model.Event) -> str:
        """The method of a modifier that handles the event."""
        return f"_on_{self._names[event]}"

    def alias(self, value: model.EnumValue) -> str:
        """A global for an enum's member, since Python 3.11 is slow to find one in its class."""
        return self._inner[value]

    def steps(self, scale: model.Enum) -> str:
        """A global that finds a scale's value by its number."""
        return self._inner[scale]

    def default(self, parameter: model.Variable) -> str:
        """The function that works out a parameter's default, for the few that need one."""
        if parameter not in self._inner:
            self._inner[parameter] = self._take(f"_default_{self._names[parameter]}")
        return self._inner[parameter]

    def spare(self, wish: str, others: set[str]) -> str:
        """A global of the compiler's own making, which joins the `others`."""
        others.add(name := free(wish, self._taken, others))
        return name

    def _allocate(self, declaration: model.Declaration) -> None:
        name = identifier(declaration.name)
        if isinstance(declaration, model.Event):
            self._names[declaration] = free(name, self._events)
            self._events.add(self._names[declaration])
            self._inner[declaration] = self._take(f"_trigger_{name}")
            return
        if isinstance(declaration, model.Rule | model.Table):
            self._inner[declaration] = self._take(f"_{name}")
            if isinstance(declaration, model.Table) and declaration.rule:
                self._inner[declaration.rule] = self._inner[declaration]
            if isinstance(declaration, model.Play):
                self.public.append(self._names.setdefault(declaration, self._take(name)))
            if declaration.private:
                return
        elif isinstance(declaration, model.Modifier):
            name = camel_case(declaration.name)
            if keyword.iskeyword(name) or name in self._taken:
                name += "Modifier"
        elif not isinstance(declaration, model.Kind | model.Enum | model.Const):
            return
        name = self._names[declaration] = self._take(f"_{name}" if declaration.private else name)
        if not declaration.private:
            self.public.append(name)
        if not isinstance(declaration, model.Rule | model.Table):
            self.in_use.add(name)
        if isinstance(declaration, model.Kind | model.Enum):
            self._classes.add(name)
        if isinstance(declaration, model.Enum) and declaration.is_scale:
            self._inner[declaration] = self._take(f"_{name.strip('_')}_at")

    def _take(self, name: str) -> str:
        name = free(name, self._taken)
        self._taken.add(name)
        return name

    def _allocate_members(self, ruleset: model.Ruleset, turn: tuple[str, bool]) -> None:
        for declaration in ruleset.declarations:
            if isinstance(declaration, model.Kind):
                fields = [f for f in declaration.fields.values() if _turn(f, declaration) == turn]
                fields.sort(key=lambda field: not field.built_in)
                wishes = ((field, identifier(field.name)) for field in fields)
                self._name_each(declaration, wishes, _IN_RECORDS, self._classes)
            elif isinstance(declaration, model.Enum):
                values = [
                    value for value in declaration.values if _turn(value, declaration) == turn
                ]
                self._name_each(declaration, ((v, camel_case(v.name)) for v in values), _IN_ENUMS)
                for value in values:
                    alias = f"_{identifier(self._names[declaration])}_{self._names[value]}"
                    self._inner[value] = self._take(alias)
            elif isinstance(declaration, model.Callable) and _turn(declaration) == turn:
                parameters = ((p, identifier(p.name)) for p in declaration.parameters)
                self._name_each(declaration, parameters, _IN_PARAMETERS, self._classes)

    def _name_each(
        self,
        owner: model.Declaration,
        wishes: Iterable[tuple[object, str]],
        *barred: Container[str],
    ) -> None:
        taken = self._members.setdefault(owner, set())
        for member, wish in wishes:
            self._names[member] = free(wish, taken, *barred)
            taken.add(self._names[member])


class Locals:
    """The names within one function. Each variable has one of its own."""

    def __init__(self, names: Names) -> None:
        self._module = names.in_use
        self._taken: set[str] = set()
        self._names: dict[model.Variable, str] = {}

    def bind(self, variable: model.Variable, source: str) -> None:
        self._names[variable] = source

    def declare(self, variable: model.Variable) -> str:
        wish = name = free(identifier(variable.name), self._module)
        count = 1
        while name in self._taken or name in self._module:
            count += 1
            name = f"{wish.rstrip('_')}_{count}"
        self._taken.add(name)
        self._names[variable] = name
        return name

    def release(self, variable: model.Variable) -> None:
        """A comprehension's variable, whose name Python lets the next one have again."""
        self._taken.discard(self._names[variable])

    def of(self, variable: model.Variable) -> str:
        return self._names[variable]
