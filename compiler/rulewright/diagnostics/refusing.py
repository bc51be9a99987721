"""The exception that carries diagnostics."""

from collections.abc import Iterable

from rulewright.diagnostics.codes import Code
from rulewright.diagnostics.record import Diagnostic
from rulewright.diagnostics.render import render
from rulewright.diagnostics.source import Span


class CompileError(Exception):
    """A ruleset or an expression is wrong. `str()` gives what the command line would print."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(render(diagnostic) for diagnostic in self.diagnostics)


def refusal(code: Code, span: Span, message: str, hint: str | None = None) -> CompileError:
    """The error to raise for one fault, where the work can't go on."""
    return CompileError([Diagnostic(code, span, message, hint)])
