"""What an editor shows about a name."""

from __future__ import annotations

from rulewright import model
from rulewright.authoring.declaration_text import explain
from rulewright.check.scoping.scope import Target
from rulewright.describe.declarations import function_signature
from rulewright.diagnostics import Span
from rulewright.editor.workspace import Document
from rulewright.load import Program
from rulewright.syntax import tree
from rulewright.syntax.spacing import nodes


def summary(target: Target) -> str:
    """A few words, as beside a suggestion."""
    match target:
        case model.Variable() | model.Field() | model.Const():
            return str(target.type)
        case model.Entry(kind=kind):
            return kind.name
        case model.Callable(parameters=parameters):
            listed = ", ".join(map(_declared, parameters))
            result = getattr(target, "result", model.NOTHING)
            gives = "" if result is model.NOTHING else f" -> {result}"
            return f"({listed}){gives}" if listed or gives else ""
    return ""


def description(target: Target, program: Program | None) -> str:
    """Lines for a fixed-width font. With no program to run, it is what was written."""
    if isinstance(target, model.Variable):
        return _declared(target)
    if program:
        return explain(program, target)
    parts = target.prose.parts if target.prose else []
    prose = "".join(part if isinstance(part, str) else f"{{{part.span.text}}}" for part in parts)
    written = target.extent.text.partition("\n")[0] if target.extent else target.name
    return f"{written.removesuffix('{').strip()}\n\n{prose}".strip()


def hover_at(document: Document, offset: int) -> tuple[Span, str] | None:
    """The name that stands there, and what to say of it."""
    if found := document.reference_at(offset):
        return found[0], description(found[1], document.analysis.program)
    for node in nodes(*document.file.declarations):
        if (
            isinstance(node, tree.Call)
            and node.name.span.start <= offset <= node.name.span.end
            and (function := model.FUNCTIONS.get(node.name.text))
        ):
            return node.name.span, f"{function_signature(function)}\n\n{function.about}"
    return None


def _declared(variable: model.Variable) -> str:
    typed = f"{variable.name}: {variable.type}"
    return f"var {typed}" if variable.mutable else typed
