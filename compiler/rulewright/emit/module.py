"""Puts a ruleset and a copy of the runtime together as one standalone module."""

from __future__ import annotations

import ast
from collections import defaultdict
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulewright import model, runtime
from rulewright.emit.context import Prose, unwrapped
from rulewright.emit.emitter import Emitter
from rulewright.emit.literals import literal
from rulewright.emit.names import Names, natural_order
from rulewright.emit.twins import TwinStock
from rulewright.emit.twins.twins import Twins
from rulewright.emit.wrapping import wrapped
from rulewright.version import GENERATED_MARK


def module_source(ruleset: model.Ruleset, names: Names, prose: Prose) -> str:
    docstring = literal(_about(ruleset, prose), docstring=True)
    imports, copied = _runtime()
    loader = PackageLoader("rulewright.emit")
    environment = Environment(
        loader=loader, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    emitter = Emitter(ruleset, names, prose)
    twins = Twins(emitter, TwinStock(), advising=False)
    for rule in ruleset.all(model.Rule):
        if not (rule.private or isinstance(rule, model.Play)) and twins.plan.deserves_twin(rule):
            emitter.twin_names[rule] = twins.name(rule)
    return environment.get_template("module.py.jinja").render(
        mark=f"# {GENERATED_MARK}. Change the rules and build again, rather than editing this.",
        docstring=docstring,
        imports=imports,
        public=sorted(names.public, key=_export_order),
        runtime=copied,
        game=_game(emitter),
        twins=[wrapped("\n".join(lines)) for lines in twins.pieces()],
    )


def _about(ruleset: model.Ruleset, prose: Prose) -> str:
    *bases, header = ruleset.headers
    credits = {"Author": header.author, "Version": header.version, "Licence": header.licence}
    paragraphs = [
        header.title,
        unwrapped(prose(header.prose)),
        "\n".join(f"{label}: {text}" for label, text in credits.items() if text),
        *(f"Built on {base.title}. {unwrapped(prose(base.prose))}" for base in bases),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _game(emitter: Emitter) -> str:
    """Two blank lines part the declarations, but none a run of entries or of constants."""
    parts, last = [], None
    for declaration, source in emitter.pieces():
        in_a_run = type(declaration) is last and last in (model.Entry, model.Const)
        parts += ["\n" if in_a_run else "\n\n\n", wrapped(source)]
        last = type(declaration)
    return "".join(parts).lstrip("\n")


def _export_order(name: str) -> tuple[bool, bool, list[str]]:
    """Constants in capitals, then classes, then the rest, as linters want."""
    return not (name.isupper() and len(name) > 1), not name[0].isupper(), natural_order(name)


@cache
def _runtime() -> tuple[list[str], str]:
    """The runtime's imports of the standard library, and its code without any imports."""
    modules: set[str] = set()
    members: dict[str, set[str]] = defaultdict(set)
    bodies = []
    for name in runtime.FILES:
        text = files(runtime).joinpath(f"{name}.py").read_text(encoding="utf-8")
        preamble = 0
        for node in ast.parse(text).body:
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                members[node.module or ""].update(map(ast.unparse, node.names))
            elif not isinstance(node, ast.Expr | ast.If):
                break
            preamble = node.end_lineno or 0
        bodies.append("\n".join(text.split("\n")[preamble:]).strip("\n"))
    members["typing"].discard("TYPE_CHECKING")
    imports = [f"import {module}" for module in sorted(modules)]
    for module in sorted(members):
        if not module.startswith(("rulewright", "__future__")):
            renamed = sorted(name for name in members[module] if " as " in name)
            plain = ", ".join(sorted(members[module].difference(renamed)))
            imports += (f"from {module} import {names}" for names in [plain, *renamed] if names)
    return imports, "\n\n\n".join(bodies)
