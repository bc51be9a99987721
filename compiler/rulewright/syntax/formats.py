"""Chooses a file's reader by its name. A data reader is imported only when it is needed."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import lru_cache

from rulewright.diagnostics import Code, CompileError, Diagnostic, Source, Span, refusal
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.decoding import decode, encoding_warnings
from rulewright.syntax.parser import parse_rules
from rulewright.syntax.split_braces import split_braces

_YAML = (".yaml", ".yml")
_SPREADSHEETS = (".csv", ".tsv", ".xlsx")
_BETWEEN_CELLS = re.compile(r'[,;|:"\t\n\[\]{}]')
_NOT_DATA = {
    ".rules": "To build on a .rules file, name it after `extends`.",
    **dict.fromkeys((".xls", ".xlsm", ".ods", ".numbers"), "Save it as .xlsx or as CSV."),
}
RULESET_SUFFIXES = (".rules", ".json", *_YAML)
DATA_SUFFIXES = (".json", *_YAML, *_SPREADSHEETS)


@lru_cache(maxsize=64)
def parse_file(path: str, data: bytes) -> tree.File:
    """One file of a ruleset. Raises `CompileError` if it can't be read at all."""
    if (suffix := _suffix(path)) in _SPREADSHEETS:
        message = "A spreadsheet is not a ruleset: it names no game and no kind."
        hint = f'Take it into a .rules file: `include "{os.path.basename(path)}" as SomeKind`.'
        raise refusal(Code.HEADER, Span.of_file(path), message, hint)
    source = decode(path, data)
    warnings = list(encoding_warnings(source))
    if suffix in DATA_SUFFIXES:
        from rulewright.syntax.data.shapes import ruleset_file

        file = ruleset_file(_document(source, suffix, warnings))
    else:
        file = parse_rules(source)
        file.diagnostics += split_braces(source)
    file.diagnostics += warnings
    return file


def parse_included(path: str, data: bytes, include: tree.Include) -> tree.File:
    """The entries of a data file that a ruleset includes."""
    from rulewright.syntax.data.shapes import included_file

    suffix, name_keys = _suffix(path), _name_keys(include)
    # Spreadsheets save their tab-separated text as .txt.
    if suffix not in (*DATA_SUFFIXES, ".txt"):
        message = "Only a CSV, YAML, JSON or .xlsx file can be included."
        raise refusal(Code.DATA, include.name.span, message, _NOT_DATA.get(suffix))
    if suffix == ".xlsx":
        from rulewright.syntax.data.xlsx_reader import read_worksheet

        source: Source = read_worksheet(path, data, include, name_keys)
    elif include.sheet:
        raise refusal(Code.DATA, include.sheet.span, "Only a workbook (.xlsx) has sheets.")
    else:
        source = decode(path, data)
    warnings = list(encoding_warnings(source))
    try:
        file = included_file(_document(source, suffix, warnings, name_keys), include)
    except CompileError as error:
        # Any of its cells may be the name of an entry that other declarations use.
        file = tree.File(source, [], error.diagnostics, set(_BETWEEN_CELLS.split(source.text)))
    file.diagnostics += warnings
    return file


def _name_keys(include: tree.Include) -> list[str]:
    """The headings that may hold each entry's name, in their loose forms and the surest first."""
    from rulewright.syntax.data.shapes import name_keys

    paths = (each.path for each in include.sources or () if _label_key(each.target.text) == "name")
    given = [_label_key(path[0].span.text.strip('"')) for path in paths]
    return given[:1] or name_keys(include.kind)


def _suffix(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def _document(
    source: Source, suffix: str, warnings: list[Diagnostic], name_keys: Sequence[str] = ("name",)
) -> tree.Expr:
    if suffix in _YAML:
        from rulewright.syntax.data.yaml_reader import read_yaml

        return read_yaml(source)
    if suffix == ".json":
        from rulewright.syntax.data.json_reader import read_json

        return read_json(source)
    from rulewright.syntax.data.csv_reader import read_csv

    return read_csv(source, name_keys, warnings)
