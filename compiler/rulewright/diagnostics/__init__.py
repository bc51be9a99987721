"""Places in source text, and the one record for everything that can be wrong there."""

from rulewright.describe.english import with_article
from rulewright.diagnostics.codes import Code
from rulewright.diagnostics.guesses import (
    did_you_mean,
    listing,
    nearest,
    quoted,
    similar,
)
from rulewright.diagnostics.record import Diagnostic, Note, Report
from rulewright.diagnostics.refusing import CompileError, refusal
from rulewright.diagnostics.source import NOWHERE, Source, Span

__all__ = [
    "NOWHERE",
    "Code",
    "CompileError",
    "Diagnostic",
    "Note",
    "Report",
    "Source",
    "Span",
    "did_you_mean",
    "listing",
    "nearest",
    "quoted",
    "refusal",
    "similar",
    "with_article",
]
