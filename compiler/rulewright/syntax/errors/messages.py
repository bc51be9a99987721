"""Puts a syntax error in an author's words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import Template
from typing import NamedTuple

from rulewright.diagnostics import Code, Diagnostic, Note, Span, listing, nearest
from rulewright.syntax.errors import notation, recovery
from rulewright.syntax.errors.recovery import DECLARATION_WORDS, PREFIXES
from rulewright.syntax.errors.slips import SLIPS
from rulewright.syntax.tokens import CLOSERS, RESERVED, Token

_STOP = "‸"
_REACH = 160  # characters on each side of the error that a slip's pattern sees
_STRAY_HINTS = {
    **dict.fromkeys("'‘’`", 'Texts and names go in double quotes: "like this".'),
    "&": "Write `and`.",
    "|": "Write `or`.",
    "!": "Write `not`.",
}


class Stumble(NamedTuple):
    """Where the parser stopped. The numbers are indices of tokens."""

    tokens: Sequence[Token]
    goal: str
    declaration: int
    statement: int
    at: int
    expected: set[str]  # keywords, symbols and types of token
    opened: Sequence[Token]

    @property
    def token(self) -> Token:
        return self.tokens[self.at]

    def past_prefixes(self, index: int) -> int:
        while index < self.at and self.tokens[index].value in PREFIXES:
            index += 1
        return index


def explain(stumble: Stumble) -> Diagnostic:
    found = _foreign_dice(stumble) or _unclosed(stumble) or _misspelt_keyword(stumble)
    return found or _or_a_trait(stumble, _slip(stumble) or _plainly(stumble))


def _or_a_trait(stumble: Stumble, found: Diagnostic) -> Diagnostic:
    """A ruleset may have a kind called Condition, so the advice for an entry stands too."""
    start = stumble.past_prefixes(stumble.declaration)
    word = stumble.tokens[start]
    if stumble.goal != "declaration" or word.value.lower() not in recovery.TRAIT_WORDS:
        return found
    advice = recovery.trait_advice(stumble.tokens[start + 1].value)
    entry = f"\nIf `{word.value}` is a kind, and this an entry: {found.hint}" if found.hint else ""
    return found._replace(hint=advice + entry)


def _foreign_dice(stumble: Stumble) -> Diagnostic | None:
    source, stop = stumble.token.span.source, stumble.token.span.start
    dice = notation.found_at(source.text, stop, rolled=stumble.goal == "expression")
    if dice is None or stop == dice.end - len(dice.written):
        return None
    hint, fix, block = dice.advice, dice.form, _block(stumble)
    keyword = stumble.tokens[stumble.past_prefixes(stumble.declaration)].value
    if dice.form and dice.rolls and (block, keyword) == ("", "table"):
        if not dice.form.startswith("roll ") or dice.form.count("roll ") > 1:
            hint, fix = notation.for_a_table(dice.form), None
    elif dice.rolls and block in ("", "kind", "entry"):
        hint, fix = dice.advice_for_a_value, None
    message = f"`{dice.written}` is another tool's way to write dice."
    return Diagnostic(Code.SYNTAX, Span(source, dice.start, dice.end), message, hint, fix=fix)


def _unclosed(stumble: Stumble) -> Diagnostic | None:
    tokens, token, first = stumble.tokens, stumble.token, stumble.declaration
    if token.type == "STRAY" and token.value[0] in '"“”„':
        hint = 'End it with `"` on the same line.'
        return Diagnostic(Code.UNCLOSED, token.span, "This text is never closed.", hint)
    if not stumble.opened:
        return None
    opener, line = stumble.opened[-1], recovery.line_start(tokens, stumble.at)
    moved_on = token.type == "END" or (
        line > first
        and recovery.starts_declaration(tokens, line, in_block=True)
        and recovery.column_of(tokens[line]) <= recovery.column_of(tokens[first])
    )
    if opener.value == "{":
        if not moved_on:
            return None
        opener = recovery.unclosed_brace(tokens, first, stumble.at) or opener
    elif not (moved_on or token.value == "}" or stumble.at == line):
        return None
    closer = CLOSERS[opener.value]
    hint = f"Add the missing `{closer}`" + ("." if moved_on else ", or a missing comma.")
    notes = () if token.type == "END" else (Note(tokens[line].span, "It is still open here."),)
    message = f"This `{opener.value}` is never closed."
    return Diagnostic(Code.UNCLOSED, opener.span, message, hint, notes)


def _misspelt_keyword(stumble: Stumble) -> Diagnostic | None:
    start = stumble.past_prefixes(stumble.declaration)
    word = stumble.tokens[start]
    if stumble.goal != "declaration" or word.type != "WORD" or word.value in DECLARATION_WORDS:
        return None
    # It was taken for an entry's kind, which is wrong only if no entry could look like this.
    extends = any(token.value == "extend" for token in stumble.tokens[stumble.declaration : start])
    if (stumble.opened and not extends) or stumble.tokens[start + 1].type != "WORD":
        return None
    if (guess := nearest(word.value, DECLARATION_WORDS)) is None:
        return None
    message = f"No declaration begins with `{word.value}`."
    return Diagnostic(Code.SYNTAX, word.span, message, f"Did you mean `{guess}`?", fix=guess)


def _slip(stumble: Stumble) -> Diagnostic | None:
    source, stop = stumble.token.span.source, stumble.token.span.start
    start = max(stop - _REACH, stumble.tokens[stumble.past_prefixes(stumble.statement)].span.start)
    rest = source.text[stop : min(stop + _REACH, stumble.tokens[-1].span.end)].partition("\n")[0]
    text = _STOP.join(part.replace(_STOP, "?") for part in (source.text[start:stop], rest))
    text = re.sub(r'(?<=\s)#[^\n"]*$', lambda comment: " " * len(comment[0]), text, flags=re.M)
    for slip in SLIPS[_block(stumble)]:
        if match := re.search(_expanded(slip.pattern), text):
            words = {name: found.replace(_STOP, "") for name, found in match.groupdict("").items()}
            span = _place(stumble)
            if "it" in words:
                offset = start + len(text[: match.start("it")].replace(_STOP, ""))
                span = Span(source, offset, offset + len(words["it"]))
            message, hint, fix = (part and Template(part).substitute(words) for part in slip[1:])
            return Diagnostic(Code.SYNTAX, span, message or "", hint, fix=fix)
    return None


def _expanded(pattern: str) -> str:
    """Gaps mean themselves only in a set of characters."""
    gaps = {" ": r"\s++", "_": r"\s*+"}
    spaced = re.sub(r"\\.|\[(?:\\.|[^\]])*\]|[ _]", lambda m: gaps.get(m[0], m[0]), pattern)
    return spaced.replace("WORD", r"[^\W\d][\w'’]*+")


def _block(stumble: Stumble) -> str:
    if stumble.goal == "expression":
        return stumble.goal
    if not any(opener.value == "{" for opener in stumble.opened):
        return ""
    word = stumble.tokens[stumble.past_prefixes(stumble.declaration)].value
    return word if word in DECLARATION_WORDS else "entry"


def _place(stumble: Stumble) -> Span:
    """The token, or the end of the line before it if that is where something is lacking."""
    if stumble.token.type in ("NL", "END"):
        for last in reversed(stumble.tokens[max(stumble.declaration, stumble.at - 2) : stumble.at]):
            if last.type != "NL":
                return last.span._replace(start=last.span.end)
    return stumble.token.span


def _plainly(stumble: Stumble) -> Diagnostic:
    token, expected = stumble.token, stumble.expected
    if token.type == "STRAY":
        advice = _STRAY_HINTS.get(token.value, "A name that has such a character needs quotes.")
        return Diagnostic(Code.SYNTAX, token.span, f"`{token.value}` means nothing here.", advice)
    described = {"NL": "the end of the line", "END": "the end of the text", "PROSE": "`##` prose"}
    found = described.get(token.type) or f"`{token.value[:40]}`"
    wanted = _wanted(expected)
    message = f"I expected {wanted} here, but found {found}."
    if not wanted:
        message = f"I did not expect {found} here."
    hint = None
    wants_value = "DICE" in expected
    if token.value in RESERVED and "NAME" in expected and not wants_value:
        hint = f"`{token.value}` is a word of the language, so it can't be a name."
    elif token.type == "PROSE":
        hint = "Prose goes above a whole statement. For a comment, write a single `#`."
    elif token.type in ("WORD", "STRING", "INT", "DICE") and "+" in expected and not wants_value:
        hint = "Is a comma or an operator missing before it?"
    return Diagnostic(Code.SYNTAX, _place(stumble), message, hint)


def _wanted(expected: set[str]) -> str:
    for sign, what in (
        ("ruleset", "a declaration"),
        ("LABEL", "a modifier's name"),
        ("let", "a statement"),
        ("DECIMAL", "a value"),
    ):
        if sign in expected:
            return what
    if {"[", "..", "NAME"} <= expected:
        return "a type"
    words = {"NAME": "a name", "STRING": "a text in quotes", "INT": "a whole number"}
    wanted = [text for type_, text in words.items() if type_ in expected]
    wanted += sorted(f"`{text}`" for text in expected if not text.isupper())
    if "NL" in expected:
        wanted.append("the end of the line")
    return listing(wanted) if len(wanted) <= 4 else ""
