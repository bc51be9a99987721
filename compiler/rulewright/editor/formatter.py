"""The standard style. Line breaks are the author's; spaces, indents and blank lines are not."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rulewright.diagnostics import CompileError, Source
from rulewright.syntax import parse_rules, tree
from rulewright.syntax.spacing import Spelling, nodes
from rulewright.syntax.tokens import Token, tokenize

_INDENT = "  "
_OPENERS = ("(", "[", "{")
_CLOSERS = (")", "]", "}")


@dataclass
class _Line:
    code: list[Token]
    remark: Token | None  # a comment, or prose
    depth: int = 0
    blank_above: bool = False


@dataclass
class _Bracket:
    symbol: str
    depth: int  # of the line that closes it
    item_depth: int  # of the line on which its latest statement or item began


def format_source(source: Source) -> str:
    """Raises `CompileError` if the source does not parse."""
    file = parse_rules(source)
    if file.diagnostics:
        raise CompileError(file.diagnostics)
    lines = list(_lines(tokenize(source)))
    _indent(lines, set(_item_starts(file)))
    _space_out(lines, file)
    spelled = Spelling(*file.declarations).of([token for line in lines for token in line.code])
    return "".join(_text(line, spelled) for line in lines)


def _lines(tokens: list[Token]) -> Iterator[_Line]:
    """The lines that have something on them."""
    line = _Line([], None)
    for token in tokens:
        if token.type in ("COMMENT", "PROSE"):
            line.remark = token
        elif token.type not in ("NL", "END"):
            line.code.append(token)
        elif line.code or line.remark:
            yield line
            line = _Line([], None)
        else:
            line.blank_above = True


def _item_starts(file: tree.File) -> Iterator[int]:
    """The offsets at which a line begins something, rather than going on with the one above."""
    for node in nodes(*file.declarations):
        if isinstance(node, tree.Declaration | tree.Statement | tree.Row | tree.Erratum):
            yield node.span.start
        if isinstance(node, tree.Budget | tree.KeySource):
            yield node.span.start
        if isinstance(node, tree.Declaration):
            yield from (prefix.start for prefix in node.prefixes.values())
        match node:
            case tree.Entry(fields=parts) | tree.Header(settings=parts):
                yield from (part.span.start for part in parts)
            case tree.Comprehension(clauses=clauses):
                yield from (clause.span.start for clause in clauses)
            case tree.LayoutPart(cells=cells):
                yield from (part.span.start for part in (node, *cells))
            case tree.Layout(settings=settings):
                yield from (name.span.start for name, _ in settings)


def _indent(lines: list[_Line], item_starts: set[int]) -> None:
    opened = [_Bracket("{", depth=-1, item_depth=0)]
    last = "{"
    remarks: list[_Line] = []
    for line in lines:
        if not line.code:
            remarks.append(line)
            continue
        first, inside = line.code[0], opened[-1]
        if first.value in _CLOSERS:
            line.depth = inside.depth
        elif first.span.start in item_starts or _begins_item(last, first.value, inside.symbol):
            line.depth = inside.item_depth = inside.depth + 1
        elif first.value == "{" or (last, first.value) == ("}", "else"):
            line.depth = inside.item_depth
        else:
            line.depth = inside.depth + 2
        for remark in remarks:
            remark.depth = line.depth + (first.value in _CLOSERS)
        remarks.clear()

        depth = line.depth
        for token in line.code:
            if token.value in _OPENERS:
                # A block lines up with its statement, which may have begun some lines above.
                depth = opened[-1].item_depth if token.value == "{" else depth
                opened.append(_Bracket(token.value, depth, item_depth=depth))
            elif token.value in _CLOSERS:
                depth = opened.pop().depth
        last = line.code[-1].value


def _begins_item(last: str, first: str, bracket: str) -> bool:
    return last in _OPENERS or (first in ("with", "written") if bracket == "{" else last == ",")


def _space_out(lines: list[_Line], file: tree.File) -> None:
    """No blank line at the inner edge of a bracket, and one around each large declaration."""
    if lines:
        lines[0].blank_above = False
    for above, line in pairwise(lines):
        opens = above.code and above.code[-1].value in _OPENERS
        closes = line.code and line.code[0].value in _CLOSERS
        if opens or closes:
            line.blank_above = False
    line_of = {token.span.start: n for n, line in enumerate(lines) for token in line.code}
    line_ending = {token.span.end: n for n, line in enumerate(lines) for token in line.code}
    declarations = [each for each in file.declarations if not isinstance(each, tree.Paragraph)]
    for pair in pairwise(declarations):
        # A name in brackets ends before they do.
        last = line_ending[pair[0].span.end]
        first = line_of[pair[1].span.start]
        while last + 1 < first and lines[last + 1].code:
            last += 1
        between = lines[last + 1 : first + 1]
        if between and any(map(_is_large, pair)) and not any(x.blank_above for x in between):
            between[0].blank_above = True


def _is_large(declaration: tree.Declaration) -> bool:
    return isinstance(declaration, tree.Header | tree.Section) or "\n" in declaration.span.text


def _text(line: _Line, spelled: Iterator[tuple[str, str]]) -> str:
    text = "".join("".join(next(spelled)) for _ in line.code).lstrip(" ")
    if remark := line.remark:
        words = remark.value.rstrip()
        if remark.type == "PROSE" and words[2:3].strip():
            words = f"## {words[2:]}"
        gap = max(1, remark.span.start - line.code[-1].span.end) if line.code else 0
        text += " " * gap + words
    blank = "\n" if line.blank_above else ""
    return f"{blank}{_INDENT * line.depth}{text}\n"
