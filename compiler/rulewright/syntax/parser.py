"""Parses a `.rules` file or an expression."""

from __future__ import annotations

import io
from collections.abc import Mapping
from importlib.resources import files
from typing import TYPE_CHECKING

from rulewright.caching import NO_CACHE, Cache
from rulewright.diagnostics import CompileError, Report, Source, Span
from rulewright.syntax import tree
from rulewright.syntax.builder import Builder
from rulewright.syntax.descriptions import describe
from rulewright.syntax.errors.recovery import names_in, next_declaration
from rulewright.syntax.reusing import Declarations
from rulewright.syntax.texts import prose_text
from rulewright.syntax.token_feed import Reader, significant, stands_apart
from rulewright.syntax.tokens import tokenize

if TYPE_CHECKING:
    from lark import Lark

# The parser, and the name of the terminal for each keyword and symbol.
_loaded: list[tuple[Lark, Mapping[str, str]]] = []


def parse_rules(source: Source) -> tree.File:
    """Every declaration that parses, and a diagnostic for each that does not."""
    file = tree.File(source, [], [])
    reader = _reader(Span(source, 0, len(source.text)))
    tokens, declarations = reader.tokens, Declarations(reader, source)
    prose: tree.Text | None = None
    while (token := tokens[reader.index]).type != "END":
        start = reader.index
        try:
            if token.type == "NL":
                reader.index += 1
            elif token.type == "PROSE":
                reader.index += 1
                prose = prose_text(token.span, _parse_hole)
                following = tokens[min(start + 2, len(tokens) - 1)]
                if following.type in ("END", "PROSE") or stands_apart(token, following):
                    name = tree.Name(token.span, "")
                    file.declarations.append(tree.Paragraph(token.span, name, prose=prose))
                    prose = None
            else:
                above, prose = prose, None
                file.declarations.append(declarations.read())
                if above:
                    describe(file.declarations[-1], above)
        except CompileError as error:
            file.diagnostics += error.diagnostics
            if token.type != "PROSE":
                reader.index = next_declaration(tokens, start, reader.index)
                file.unparsed_names |= names_in(tokens[start : reader.index])
    return file


def parse_expression(source: Source, report: Report, span: Span | None = None) -> tree.Expr | None:
    """The whole source, or one span of it, as an expression."""
    try:
        expr: tree.Expr = _reader(span or Span(source, 0, len(source.text))).read("expression")
    except CompileError as error:
        report.extend(error.diagnostics)
        return None
    return expr


def _parse_hole(span: Span) -> tree.Expr:
    report = Report()
    if expr := parse_expression(span.source, report, span):
        return expr
    hint = "Braces in a text hold an expression. For a plain brace, write `\\{`."
    raise CompileError(
        found._replace(hint=found.hint if found.fix else hint) for found in report.diagnostics
    )


def _reader(span: Span) -> Reader:
    if not _loaded:
        load_parser(NO_CACHE)
    return Reader(*_loaded[0], significant(tokenize(span.source, span.start, span.end)))


def load_parser(cache: Cache) -> None:
    """Building its tables takes longer than a whole check, so the first caller gives a cache."""
    if _loaded:
        return
    import lark

    text = files("rulewright.grammar").joinpath("rules.lark").read_text(encoding="utf-8")
    if kept := cache.recall("parser", lark.__version__.encode()):
        parser = lark.Lark.load(io.BytesIO(kept))
    else:
        parser = lark.Lark(
            text,
            parser="lalr",
            lexer="basic",
            start=["declaration", "expression"],
            keep_all_tokens=True,
            transformer=Builder(_parse_hole),
        )
        parser.save(saved := io.BytesIO())
        cache.store("parser", saved.getvalue(), lark.__version__.encode())
    _loaded.append((parser, {each.pattern.value: each.name for each in parser.terminals}))
