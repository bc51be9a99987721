"""Small changes to written code, which leave its comments and its layout alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.describe.english import Speller
from rulewright.diagnostics import Source, Span
from rulewright.syntax import tree
from rulewright.syntax.tokens import Token, tokenize

_INDENT = "  "
_LONGEST_LINE = 100


class Splice(NamedTuple):
    span: Span
    text: str


def noun_for(kind: model.Kind) -> str:
    return Speller(()).words(kind.name).lower()


def spliced(source: Source, splices: Iterable[Splice]) -> str:
    """A line that only a removal leaves blank goes too."""
    text = source.text
    for span, new in sorted(splices, key=lambda each: each.span[1:], reverse=True):
        text = text[: span.start] + new + text[span.end :]
        start, end = _line_start(text, span.start), _line_end(text, span.start)
        if not new and not text[start:end].strip():
            text = text[:start] + text[end + 1 :]
    return text


def inserted(source: Source, at: int, text: str) -> Splice:
    return Splice(Span(source, at, at), text)


def removed(item: Span) -> list[Splice]:
    """An item of a list, a call or an entry, with one of the commas beside it."""
    source, (before, after) = item.source, _around(item)
    # `with` can't end a line, so what follows moves up to it.
    gap = r"\s*" if before and before.value == "with" else r"[ \t]*"
    if comma := re.compile(rf"[ \t]*[,;]{gap}").match(source.text, item.end):
        return [Splice(Span(source, item.start, comma.end()), "")]
    start = item.start
    if before and before.value in (",", ";"):
        if "\n" not in source.text[before.span.end : start]:
            return [Splice(before.span.to(item), "")]
        return [Splice(before.span, ""), Splice(item, "")]
    is_alone = before and after and (before.value, after.value) == ("{", "}")
    if is_alone and before and after and not source.text[before.span.end : start].strip(" "):
        return [Splice(Span(source, before.span.end, item.end), "")]
    rest = source.text[item.end : _line_end(source.text, item.end)]
    return [Splice(Span(source, start, item.end + len(rest) - len(rest.lstrip())), "")]


def removed_use(use: tree.Use) -> list[Splice]:
    """With the word `with`, if nothing else follows that."""
    before, after = _around(use.span)
    goes_on = after and after.value == "," and not _starts_a_line_of_entry(after.span)
    if before and before.value == "with":
        rest = use.span.source.text[use.span.end :]
        if not goes_on:
            return removed(before.span.to(use.span))
        if remark := re.match(r"\s*,\s*((?:#.*\s*)+)", rest):  # `with` goes below the comment
            whole = Span(use.span.source, before.span.start, use.span.end + remark.end())
            return [Splice(whole, f"{remark[1].rstrip()}\n{_indent_at(use.span)}with ")]
    return removed(use.span)


def _starts_a_line_of_entry(comma: Span) -> bool:
    following = _around(comma)[1]
    return following is None or following.value in ("with", "erratum", "}")


def appended(brackets: Span, items: Sequence[Span], text: str, others: bool = False) -> Splice:
    """A last item in brackets. `others` says that something else, such as `with`, follows."""
    source = brackets.source
    if not items:
        opening = next(t for t in tokenize(*brackets) if t.value in ("(", "["))
        return inserted(source, opening.span.end, f"{text}, " if others else text)
    last = items[-1]
    head = source.text[_line_start(source.text, last.start) : last.end]
    is_listed_down = "\n" in source.text[brackets.start : items[0].start]
    if is_listed_down and (head.strip() == last.text or len(head) + len(text) > _LONGEST_LINE):
        return _on_next_line(last, text)
    return inserted(source, last.end, f", {text}")


def with_field(entry: tree.Entry, text: str) -> Splice:
    return _with_line(entry, entry.fields[-1].span if entry.fields else None, text)


def with_use(entry: tree.Entry, text: str) -> Splice:
    last = entry.uses[-1].span if entry.uses else None
    if last and len(last.source.line(last.position[0])) + len(text) < _LONGEST_LINE:
        return inserted(last.source, last.end, f", {text}")
    lines = [each.span for each in (*entry.fields, *entry.uses)]
    return _with_line(entry, max(lines, key=lambda span: span.end, default=None), f"with {text}")


def _with_line(entry: tree.Entry, after: Span | None, text: str) -> Splice:
    source = entry.span.source
    tokens = [t for t in tokenize(source, entry.name.span.end, entry.span.end) if _is_code(t)]
    if not tokens:
        return inserted(source, entry.span.end, f" {{\n{_INDENT}{text}\n}}")
    opening, closing = tokens[0].span, tokens[-1].span
    if not source.text[opening.end : closing.start].strip():
        return Splice(Span(source, opening.end, closing.start), f"\n{_INDENT}{text}\n")
    end = _line_end(source.text, (after or opening).end)
    rest = [t for t in tokenize(source, (after or opening).end, end) if _is_code(t)]
    if end < closing.start and not rest:
        indent = _indent_at(after) if after and after.position[0] > opening.position[0] else _INDENT
        return inserted(source, end, f"\n{indent}{text}")
    if after:
        return inserted(source, after.end, f", {text}")
    return inserted(source, opening.end, f" {text},")


def _on_next_line(last: Span, text: str) -> Splice:
    """Any comment stays on the line that it was about."""
    source = last.source
    end = _line_end(source.text, last.end)
    rest = source.text[last.end : end]
    if re.fullmatch(r"\s*,\s*(#.*)?", rest):
        return inserted(source, end, f"\n{_indent_at(last)}{text},")
    if re.fullmatch(r"\s*(#.*)?", rest):
        return Splice(Span(source, last.end, end), f",{rest}\n{_indent_at(last)}{text}")
    return inserted(source, last.end, f",\n{_indent_at(last)}{text}")


def prose_above(entry: tree.Entry) -> Span:
    """The `##` lines directly above it, which may be none."""
    source = entry.span.source
    first = min([entry.span.start, *(each.start for each in entry.prefixes.values())])
    start = end = _line_start(source.text, first)
    while start and source.text[(above := _line_start(source.text, start - 1)) :].startswith("##"):
        start = above
    return Span(source, start, end)


def prose_in(lines: Span) -> str:
    return "\n".join(re.sub(r"^## ?", "", line) for line in lines.text.splitlines())


def as_prose(words: str) -> str:
    return "".join(f"## {line}".rstrip() + "\n" for line in words.strip().splitlines())


def _around(span: Span) -> tuple[Token | None, Token | None]:
    tokens = list(filter(_is_code, tokenize(span.source)))
    before = (each for each in reversed(tokens) if each.span.end <= span.start)
    after = (each for each in tokens if each.span.start >= span.end)
    return next(before, None), next(after, None)


def _is_code(token: Token) -> bool:
    return token.type not in ("NL", "COMMENT", "PROSE", "END")


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def _indent_at(span: Span) -> str:
    line = span.source.line(span.position[0])
    return line[: len(line) - len(line.lstrip())]
