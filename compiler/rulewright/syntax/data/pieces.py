"""What one cell may hold: a list, `Slow 2`, or `Skill(Stealth, level: 2)`."""

from __future__ import annotations

import re

from rulewright.diagnostics import Span
from rulewright.syntax import tree

YES = frozenset({"true", "yes", "y", "on", "1", "x", "✓", "✔"})
NO = frozenset({"false", "no", "n", "off", "0"})
NOTHING = frozenset({"", "none", "null", "n/a", "-", "–", "—", "−"})

_QUOTED = r'"[^"]*+"|“[^”]*+”'
_PART = re.compile(rf"{_QUOTED}|[(\[]|[)\]]|[,;\n]")
_IN_QUOTES = re.compile(rf"{_QUOTED}|‘[^‘]*’")
_NAMED = re.compile(r'[^:"“(\[]++:')
_LEVEL = re.compile(r"(?<=[\s:])[-+−–]?\d\S*+$")


def piece(cell: tree.Cell, start: int, end: int | None = None) -> tree.Cell:
    """A part of a cell, without the space around it."""
    raw = cell.text[start:end]
    text = raw.strip()
    start += len(raw) - len(raw.lstrip())
    source, first, last = cell.span
    if last - first != len(cell.text):  # escapes or line breaks have moved things
        found = source.text.find(text, first + start, last)
        if found < 0:
            return tree.Cell(cell.span, text, decimal_comma=cell.decimal_comma)
        start = found - first
    span = Span(source, first + start, first + start + len(text))
    return tree.Cell(span, text, decimal_comma=cell.decimal_comma)


def unquoted(cell: tree.Cell) -> tree.Cell:
    cell = piece(cell, 0)
    if _IN_QUOTES.fullmatch(cell.text):
        cell = piece(cell, 1, -1)
        cell.quoted = True
    return cell


def split(cell: tree.Cell, separators: str = ",;\n") -> list[tree.Cell]:
    """The items of a list, which may stand in square brackets."""
    items = _cut(cell, ",;\n")
    if len(items) == 1 and items[0].text.startswith("[") and items[0].text.endswith("]"):
        cell = piece(items[0], 1, -1)
    return _cut(cell, separators)


def _cut(cell: tree.Cell, separators: str) -> list[tree.Cell]:
    cuts, depth = [-1], 0
    for match in _PART.finditer(cell.text):
        depth += (match[0] in "([") - (match[0] in ")]")
        if depth <= 0 and match[0] in separators:
            cuts.append(match.start())
    items = (piece(cell, cut + 1, end) for cut, end in zip(cuts, [*cuts[1:], None], strict=True))
    return [item for item in items if item.text]


def call(cell: tree.Cell) -> tuple[tree.Cell, list[tree.Argument]] | None:
    """The name and the arguments, if it has the form `Name(a, key: b)`."""
    cell = piece(cell, 0)
    opening = cell.text.find("(")
    if opening < 0 or not cell.text.endswith(")"):
        return None
    parts = _cut(piece(cell, opening + 1, -1), ",;")
    return unquoted(piece(cell, 0, opening)), [_argument(part) for part in parts]


def _argument(cell: tree.Cell) -> tree.Argument:
    if named := _NAMED.match(cell.text):
        name = piece(cell, 0, named.end() - 1)
        return tree.Argument(cell.span, name, unquoted(piece(cell, named.end())))
    return tree.Argument(cell.span, None, unquoted(cell))


def use(cell: tree.Cell) -> tree.Use:
    """One modifier, as it would stand after `with`."""
    cell = unquoted(cell)
    if called := call(cell):
        return tree.Use(cell.span, *called)
    if (level := _LEVEL.search(cell.text)) is None:
        return tree.Use(cell.span, cell, [])
    name = piece(cell, 0, len(cell.text[: level.start()].rstrip().removesuffix(":")))
    return tree.Use(cell.span, unquoted(name), [_argument(piece(cell, level.start()))])


def paragraphs(value: tree.Expr) -> tree.Expr:
    """A list of texts as one text, with a blank line between them. Anything else is left."""
    if not isinstance(value, tree.ListOf):
        return value
    cells = [item.text for item in value.items if isinstance(item, tree.Cell)]
    if len(cells) == len(value.items):
        # The rows of a Markdown table stay together.
        text = re.sub(r"(?m)(^\|.*\|)\n\n(?=\|)", "\\1\n", "\n\n".join(filter(None, cells)))
        return tree.Cell(value.span, text)
    texts = [item for item in value.items if isinstance(item, tree.Text)]
    parts = [part for text in texts for part in ("\n\n", *text.parts)]
    return tree.Text(value.span, parts[1:]) if len(texts) == len(value.items) else value
