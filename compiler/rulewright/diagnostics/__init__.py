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
from rulewright.diagnostics.record import Diagnostic, Edit, Fix, Note
from rulewright.diagnostics.refusing import CompileError, refusal
from rulewright.diagnostics.report import Report
from rulewright.diagnostics.source import NOWHERE, Source, Span, Worksheet

__all__ = [
    "NOWHERE",
    "Code",
    "CompileError",
    "Diagnostic",
    "Edit",
    "Fix",
    "Note",
    "Report",
    "Source",
    "Span",
    "Worksheet",
    "did_you_mean",
    "listing",
    "nearest",
    "quoted",
    "refusal",
    "similar",
    "with_article",
]
