"""A ruleset from a stranger can name any path. A message quotes only a ruleset or its data."""

from __future__ import annotations

import os
import re

from rulewright.diagnostics import Code, Diagnostic, Span
from rulewright.files import Files
from rulewright.syntax import tree
from rulewright.syntax.formats import DATA_SUFFIXES

_HEADER = re.compile(rb"(?:^|[\r{,])[^\w\r\n{,]{0,20}ruleset\b", re.M | re.I)
_NAME = re.compile(rb"\bname\b", re.I)


def is_outside(files: Files, path: str, beside: str) -> bool:
    """Whether, with its links followed, a path leaves the folder of the other."""
    folder = os.path.join(files.identity(os.path.dirname(beside) or os.curdir), "")
    real = files.identity(path)
    if folder == os.curdir + os.sep:
        return os.path.isabs(real) or real.split(os.sep)[0] == os.pardir
    return not real.startswith(folder)


def may_be_a_ruleset(files: Files, path: str, data: bytes) -> bool:
    return _real_name(files, path).endswith(".rules") or bool(_HEADER.search(_narrow(data)))


def is_data(files: Files, file: tree.File, data: bytes, outside: bool) -> bool:
    """One that gives no entries gets the benefit of the doubt only by its name and its place."""
    name = _real_name(files, file.source.path)
    if any(isinstance(each, tree.Entry) for each in file.declarations):
        return True
    is_table = name.endswith(".txt") and _NAME.search(_narrow(data))
    return not outside and bool(name.endswith(DATA_SUFFIXES) or is_table)


def unquoted(faults: list[Diagnostic], path: str, named_at: Span) -> list[Diagnostic]:
    """For a file that is no data: one error where it is named, in place of those inside it."""
    kept, errors = [], []
    for fault in faults:
        if fault.span.source.path != path or not fault.span.source.text:
            kept.append(fault)
        elif fault.severity == "error":
            errors.append(fault)
    if errors:
        message = f"I find no entries in `{path}`; line {errors[0].span.position[0]} is at fault."
        hint = "If it is your data, put it beside the ruleset as .csv, .yaml or .json, to see why."
        kept.append(Diagnostic(Code.DATA, named_at, message, hint))
    return kept


def _real_name(files: Files, path: str) -> str:
    return files.identity(path).lower()


def _narrow(data: bytes) -> bytes:
    """Plain letters read the same in each encoding, once UTF-16's zeros are gone."""
    return data.replace(b"\0", b"")
