"""Tells from the layout where a broken declaration ends, and what it named."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from rulewright.syntax.texts import unquote
from rulewright.syntax.tokens import RESERVED, Token

PREFIXES = frozenset({"ruling", "override", "extend", "private", "added", "quiet"})
DECLARATION_WORDS = PREFIXES | frozenset(
    {"ruleset", "section", "enum", "scale", "const", "table", "kind", "include", "trait"}
    | {"modifier", "event", "rule", "example", "layout", "measure", "odds", "play"}
)
# What people call a trait, before they know the word.
TRAIT_WORDS = frozenset({"condition", "status", "effect", "affliction", "buff", "debuff"})
_STATEMENT_WORDS = RESERVED | {"on", "require", "trigger", "expect", "erratum", "derived", "dice"}
_WITH_MEMBERS = {"enum", "scale", "kind", "extend"}
_LONGEST_HEAD = 12  # in tokens, up to an entry's `{`
_LONGEST_NAME = 6  # in words
# `Name: this, that. Price 3`, as a book prints an entry.
PASTED = re.compile(
    r'(?P<name>[^\W\d_][^:.{}"=\n]*)[:.][^\S\n]+(?P<rest>[^{}"=\s][^{}"=\n]*)$', re.M
)


def trait_advice(name: str) -> str:
    return (
        f"What lasts and acts in play is a trait: `trait {name}(rounds: 1.. = 2) on KIND {{ … }}`. "
        "In it, `on EVENT { … }` says what it does, and `countdown rounds on EVENT` ends it."
    )


def is_pasted(token: Token) -> bool:
    """Whether a line starts here that may have been copied from a book."""
    source, start, _ = token.span
    is_title = token.type == "WORD" and not token.value[0].islower()
    return is_title and column_of(token) == 1 and bool(PASTED.match(source.text, start))


def column_of(token: Token) -> int:
    return token.span.position[1]


def line_start(tokens: Sequence[Token], index: int) -> int:
    while index > 0 and tokens[index - 1].type != "NL":
        index -= 1
    return index


def starts_declaration(tokens: Sequence[Token], index: int, in_block: bool) -> bool:
    """Whether a line starts here that looks like a declaration, and not like the rest of one."""
    if tokens[index].type != "WORD" or tokens[index - 1].type != "NL":
        return False
    word, *rest = tokens[index : index + _LONGEST_HEAD]
    if word.value in _STATEMENT_WORDS or rest[0].type not in ("WORD", "STRING"):
        return False
    if word.value in DECLARATION_WORDS:
        return True
    name = list(takewhile(lambda t: t.type in ("WORD", "STRING") or t.value == "-", rest))
    after = [token.value for token in rest[len(name) : len(name) + 2]]
    if after[:1] == ["{"] or after in (["\n", "{"], [":", "{"]):
        return True
    return after[:1] in (["\n"], [""]) and len(name) <= 2 and not in_block


def next_declaration(tokens: Sequence[Token], start: int, failed_at: int) -> int:
    """Where to go on, after an error in the declaration at `start`."""
    column, earliest = column_of(tokens[start]), max(start + 1, line_start(tokens, failed_at))
    index, depth = start, 0
    while (token := tokens[index]).type != "END":
        if index >= earliest and depth <= 0 and is_pasted(token):
            break
        if index >= earliest and starts_declaration(tokens, index, depth > 0):
            may_be_member = depth > 0 or token.value not in DECLARATION_WORDS
            if not may_be_member or column_of(token) <= column or tokens[index - 2].value == "}":
                break
        depth += (token.value == "{") - (token.value == "}")
        index += 1
    has_prose = index - 2 > failed_at and tokens[index - 2].type == "PROSE"
    return index - 2 if has_prose else index


def unclosed_brace(tokens: Sequence[Token], start: int, end: int) -> Token | None:
    """A `{` whose place a less indented `}` has taken, or else the last that is still open."""
    opened: list[tuple[Token, int]] = []
    indent = column_of(tokens[start])
    for index in range(start, end):
        token, begins_line = tokens[index], tokens[index - 1].type == "NL"
        if begins_line:
            indent = column_of(token)
        if token.value == "{":
            opened.append((token, indent))
        elif token.value == "}" and opened:
            brace, wanted = opened.pop()
            if begins_line and opened and indent == opened[-1][1] < wanted:
                return brace
    return opened[-1][0] if opened else None


def names_in(tokens: Sequence[Token]) -> set[str]:
    """What a broken declaration may have declared: its name, its choices, a type's members."""
    names = {name.value for word, name in pairwise(tokens) if word.value == "choose"}
    has_members = any(token.value.lower() in _WITH_MEMBERS for token in tokens[:3])
    words: list[str] = []
    for token in tokens:
        if token.value in ("\n", "{", "(") and not has_members:
            break
        if token.type in ("WORD", "STRING", "INT"):
            words.append(unquote(token.value) if token.type == "STRING" else token.value)
            names.update(" ".join(words[-length:]) for length in range(1, _LONGEST_NAME + 1))
    return names
