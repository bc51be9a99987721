"""Data flows one way: each part of the compiler imports only from those before it."""

import ast
import re
import sys

from support import ROOT

PACKAGE = ROOT / "compiler" / "rulewright"

# The parts of one stage may import each other.
STAGES = [
    {"version", "garbage"},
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
    {"workers"},
    {"probability"},
    {"export"},
    {"sheets"},
    {"pipeline"},
    {"rolling"},
    {"play"},
    {"balance"},
    {"authoring"},
    {"disk"},
    {"editor"},
    {"workbench"},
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


SHELLS = {"disk", "editor", "workbench", "cli", "__init__", "__main__"}
STAGE_CALLS = ("link.link", "link.merge", "link.overriding.merge", "check.check", "load.judge")
# What reaches a disk, a terminal, a socket or another process. Installed files are read with
# `importlib.resources`, which works from a zip too.
IO_MODULES = {
    *("asyncio", "concurrent", "fileinput", "glob", "http", "logging", "multiprocessing"),
    *("pathlib", "platformdirs", "shutil", "signal", "socket", "socketserver", "sqlite3"),
    *("subprocess", "tempfile", "threading", "urllib.request", "webbrowser"),
}
PURE_IN_OS = {
    *("PathLike", "curdir", "fspath", "pardir", "sep", "strerror"),
    *(f"path.{name}" for name in ("basename", "dirname", "isabs", "join", "normpath")),
    *(f"path.{name}" for name in ("relpath", "split", "splitext")),
}
USES_PROCESSES = "workers.py"  # where there are any; its callers can't tell


def core_files():
    return [path for path in sorted(PACKAGE.rglob("*.py")) if part_of(path) not in SHELLS]


def io_in(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    inner = {node.value for node in nodes if isinstance(node, ast.Attribute)}
    used = {ast.unparse(n) for n in nodes if isinstance(n, ast.Attribute) and n not in inner}
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    imported = {name for name in imported_by(path) if not name.startswith("pathlib.Pure")}
    found = called & {"open", "print", "input", "io.open"}
    found |= {n for n in imported if any(f"{n}.".startswith(f"{m}.") for m in IO_MODULES)}
    for name in used | imported:
        if re.match(r"sys\.(std(in|out|err)|argv|exit)\b", name):
            found.add(name)
        if name.startswith("os.") and name.partition("(")[0][3:] not in PURE_IN_OS:
            found.add(name)
    return found


def test_only_the_shells_touch_a_disk_a_terminal_or_a_socket():
    found = {path.relative_to(PACKAGE).as_posix(): io_in(path) for path in core_files()}
    del found[USES_PROCESSES]
    assert {name: uses for name, uses in found.items() if uses} == {}


def test_the_ban_sees_each_way_in(tmp_path):
    path = tmp_path / "leaky.py"
    path.write_text(
        "import os, sys\nfrom pathlib import Path\nfrom os import listdir\n"
        "print(os.path.join('a'), os.path.exists('a'), file=sys.stderr)\n"
    )
    assert io_in(path) == {"pathlib.Path", "os.listdir", "print", "os.path.exists", "sys.stderr"}


def test_only_the_pipeline_calls_the_stages():
    stages = {f"rulewright.{name}" for name in STAGE_CALLS}
    callers = {part_of(path) for path in PACKAGE.rglob("*.py") if stages & set(imported_by(path))}
    assert callers - {"link"} == {"pipeline"}
