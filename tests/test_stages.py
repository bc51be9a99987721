"""Data flows one way: each part of the compiler imports only from those before it."""

import ast
import sys

from support import ROOT

PACKAGE = ROOT / "compiler" / "rulewright"

# The parts of one stage may import each other.
STAGES = [
    {"version"},
    {"runtime"},
    {"describe.english", "describe.plain_text"},
    {"diagnostics"},
    {"caching"},
    {"syntax"},
    {"files"},
    {"link"},
    {"model"},
    {"describe"},
    {"check"},
    {"emit"},
    {"load"},
    {"probability"},
    {"export"},
    {"sheets"},
    {"pipeline"},
    {"authoring"},
    {"editor"},
    {"cli"},
    {"__init__", "__main__"},
]
PLACES = {part: place for place, stage in enumerate(STAGES) for part in stage}


def imported_by(path):
    """The dotted name of all that a file imports, inside functions too."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def part_named(names):
    """A part is a folder or a file of the package, unless a file in a folder is listed apart."""
    return inner if (inner := ".".join(names[:2])) in PLACES else "".join(names[:1])


def part_of(path):
    return part_named(path.relative_to(PACKAGE).with_suffix("").parts)


def test_each_part_imports_only_from_earlier_ones():
    paths = sorted(PACKAGE.rglob("*.py"))
    assert {part_of(path) for path in paths} == set(PLACES)
    backwards = []
    for path in paths:
        for name in imported_by(path):
            top, _, rest = name.partition(".")
            # Whatever is no part is a name in the package's own `__init__`.
            place = PLACES.get(part_named(rest.split(".")), PLACES["__init__"])
            if top == "rulewright" and place > PLACES[part_of(path)]:
                backwards.append(f"{path.relative_to(PACKAGE)} imports {name}")
    assert backwards == []


def test_the_runtime_imports_only_itself_and_the_standard_library():
    names = {name for path in (PACKAGE / "runtime").glob("*.py") for name in imported_by(path)}
    outside = {name.partition(".")[0] for name in names if "rulewright.runtime." not in name}
    assert outside and outside <= sys.stdlib_module_names
