"""Makes half-typed code parse, with a made-up name at the cursor.

The checker then finds that name unknown, and knows which names would have done in its place.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from rulewright.diagnostics import Code, Source
from rulewright.syntax import parse_rules, tree
from rulewright.syntax.errors.recovery import column_of, starts_declaration
from rulewright.syntax.tokens import CLOSERS, Token, tokenize

PROBE = "Zqxjqzxq"

# What may have to follow the name, and then what may have to follow its brackets.
_AFTER_NAME = ("", ": 0", ": int", " {}", " x", "() for x")
_AFTER_BRACKETS = (
    *("", " {}", " => 0", " for x", " else 0", " then 0 else 0"),
    *(" default 0", " from 0 default 0", " = 0", " { 0 }"),
)
_OPEN_HOLE = re.compile(r'(?:##.*|^(?:[^"]*"[^"]*")*[^"]*"[^"]*)\{[^{}"]*$')  # in prose or a text
_MOST_LINES_DROPPED = 3


class Probed(NamedTuple):
    text: str  # the whole file, with `PROBE` at the same offset as the word that it replaces
    declaration: tree.Declaration  # around the probe, parsed on its own


def probe(source: Source, start: int, end: int, likeliest: str = "") -> Probed | None:
    """None if no name could replace that text. `likeliest` is tried after the name first."""
    first, last = _declaration_around(tokenize(source), start)
    head, tail = source.text[first:start], source.text[end:last]
    after_name = (likeliest, *_AFTER_NAME)
    for _ in range(1 + _MOST_LINES_DROPPED):
        reached = 0
        for attempt in dict.fromkeys(_attempts(head, tail, after_name)):
            file = parse_rules(Source("", attempt))
            if not file.diagnostics:
                text = f"{source.text[:first]}{attempt}\n{source.text[last:]}"
                found = [d for d in file.declarations if d.span.start <= len(head)]
                return Probed(text, (found or file.declarations)[-1])
            reached = max(reached, file.diagnostics[0].span.start)
            if reached <= head.rfind("\n") and file.diagnostics[0].code is Code.SYNTAX:
                break
        if reached > head.rfind("\n") or "\n" not in head[:reached]:
            return None
        head = _without_line(head, reached)
    return None


def _declaration_around(tokens: list[Token], offset: int) -> tuple[int, int]:
    """From the start of the declaration at or before an offset, to the start of the next."""
    first, depth = 0, 0
    for index, token in enumerate(tokens):
        # The word being typed may be the first of a declaration, though it looks like none yet.
        is_typed = token.span.start == offset and not depth
        if (is_typed or starts_declaration(tokens, index, depth > 0)) and column_of(token) == 1:
            if token.span.start > offset:
                return first, token.span.start
            first, depth = token.span.start, 0
        depth += (token.value in CLOSERS) - (token.value in CLOSERS.values())
    return first, tokens[-1].span.end


def _attempts(head: str, tail: str, after_name: tuple[str, ...]) -> Iterator[str]:
    """Those that keep the most of what follows the cursor come first."""
    start = head + PROBE
    rest, newline, below = tail.partition("\n")
    line = start.rpartition("\n")[2]
    if _OPEN_HOLE.search(line) and "}" not in rest:
        start += "}"
    if any(t.type == "STRAY" and t.value[0] == '"' for t in tokenize(Source("", line + rest))):
        start += '"'
    for suffix in after_name:
        yield _closed(start + suffix + tail)
    for kept, following in ((rest, newline + below), ("", newline + below), ("", "")):
        for suffix, ending in product(after_name, _AFTER_BRACKETS):
            if not (suffix and ending):
                line = start + suffix + kept
                yield _closed(line + _closers(line).partition("\n")[0] + ending + following)


def _closed(text: str) -> str:
    return text + _closers(text)


def _closers(text: str) -> str:
    """What closes the open brackets, with each `}` on a new line."""
    opened: list[str] = []
    for token in tokenize(Source("", text)):
        if token.value in CLOSERS:
            opened.append(CLOSERS[token.value])
        elif opened and token.value == opened[-1]:
            opened.pop()
    return "".join(reversed(opened)).replace("}", "\n}")


def _without_line(text: str, offset: int) -> str:
    """Offsets stay as they were."""
    start, end = text.rfind("\n", 0, offset) + 1, text.index("\n", offset)
    return text[:start] + " " * (end - start) + text[end:]
