"""One can find one's way in the compiler: small folders, no circles, no case left out."""

import ast
from graphlib import TopologicalSorter
from typing import get_args

import pytest

from rulewright import model
from rulewright.syntax import tree
from support import ROOT

PACKAGE = ROOT / "compiler" / "rulewright"
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
# Types that hold each other, imported for annotations alone: a call has its rule, and a modifier
# its kind.
RECURSIVE = {
    ("rulewright.model.code", "rulewright.model.declarations"),
    ("rulewright.runtime.modifiers", "rulewright.runtime.records"),
}


def imported_by(module):
    """The compiler's modules that one imports, in functions and for types alone too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in MODULES else node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_no_modules_import_one_another_in_a_circle():
    graph = {
        module: {each for each in imported_by(module) if (module, each) not in RECURSIVE}
        for module in MODULES
    }
    assert "rulewright.model.types" in graph["rulewright.model.code"]
    TopologicalSorter(graph).prepare()  # its error lists the circle


def test_no_folder_has_over_20_files():
    folders = {path.parent for path in MODULES.values()}
    sizes = {folder: sum(path.is_file() for path in folder.iterdir()) for folder in folders}
    assert {folder.name: size for folder, size in sizes.items() if size > 20} == {}


@pytest.mark.parametrize(
    ("base", "union"),
    [
        (model.Expr, model.AnyExpr),
        (model.Statement, model.AnyStatement),
        (model.Type, model.AnyType),
        (tree.Expr, tree.AnyExpr),
        (tree.Statement, tree.AnyStatement),
    ],
)
def test_the_unions_that_mypy_exhausts_list_every_sort(base, union):
    home = base.__module__.rpartition(".")[0]
    sorts = {each for each in base.__subclasses__() if each.__module__.startswith(home)}
    assert sorts == set(get_args(union))
