"""Splits text into tokens. It never fails: a stray character is a token too."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from rulewright.diagnostics import Source, Span


class Token(NamedTuple):
    """Its type is WORD, SYMBOL, STRING, INT, DECIMAL, DICE, PROSE, COMMENT, NL, STRAY or END."""

    type: str
    value: str
    span: Span


# These can't be names. Every other keyword is one wherever the grammar has no use for it.
RESERVED = frozenset(
    {"and", "choose", "else", "false", "for", "has", "if", "in", "let", "none", "not", "or"}
    | {"otherwise", "return", "roll", "then", "true", "var", "while", "with", "without"}
)

CLOSERS = {"(": ")", "[": "]", "{": "}"}

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_PLAIN_SYMBOLS = str.maketrans(
    {**dict.fromkeys(_DASHES, "-"), "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
)
_JOINERS = "\u200c\u200d"


@lru_cache(maxsize=32)
def _pattern(marks: str) -> re.Pattern[str]:
    letter = rf"[\w{marks}]"
    inside = r"\\.|\{[^{}\n]*\}"
    return re.compile(
        r"(?:[^\S\n]|[\u200b\ufeff])*+(?:"
        + "|".join(
            [
                rf"(?P<DICE>[0-9]*+d(?:[0-9]++|F|%)(?!{letter}))",
                rf"(?P<WORD>[^\W\d]{letter}*+(?:['’]{letter}++)*+)",
                r"(?P<NL>\n)",
                rf"(?P<SYMBOL>\.\.|=>|[-{_DASHES}][>=]?|[=!<>+*]=|[+*/=<>()\[\]{{}},:;.?×≤≥≠])",
                r"(?P<DECIMAL>[0-9]++\.[0-9]++)",
                r"(?P<INT>[0-9]++)",
                rf'(?P<STRING>"(?:{inside}|[^"\n])*+"|"[^"”\n]*+”'
                rf'|“(?:{inside}|“[^“”\n]*+”|[^"”\n])*+["”]|[„”][^"“”\n]*+["“”])',
                r"(?P<COMMENT>#[^\n]*)",
                r'(?P<STRAY>["“”„][^\n]*|.)',  # a text that is never closed takes its line
                r"(?P<END>\Z)",
            ]
        )
        + ")"
    )


def tokenize(source: Source, start: int = 0, end: int | None = None) -> list[Token]:
    """Every token, comments too, and a last one of type END."""
    end = len(source.text) if end is None else end
    tokens: list[Token] = []
    last = "NL"
    for match in _pattern(_marks_in(source.text[start:end])).finditer(source.text, start, end):
        type_ = match.lastgroup or "END"
        value = match[type_]
        if type_ == "COMMENT" and last == "NL" and value[:2] == "##" and value[:3] != "###":
            type_ = "PROSE"
        elif type_ == "SYMBOL" and not value.isascii():
            value = value.translate(_PLAIN_SYMBOLS)
        tokens.append(Token(type_, value, Span(source, *match.span(match.lastgroup or 0))))
        if type_ == "END":
            break
        last = type_
    return tokens


def _marks_in(text: str) -> str:
    """The combining marks that occur, which `\\w` leaves out but many scripts need."""
    if text.isascii():
        return ""
    marks = (c for c in set(text) if unicodedata.category(c)[0] == "M" or c in _JOINERS)
    return "".join(sorted(marks))


def is_bare_use(text: str) -> bool:
    """Whether a modifier can be written like this after `with`, without quotes."""
    is_plain = re.fullmatch(
        r"\+?\w(?:[\w'’ ]|(?<=\w)-(?=\w)|(?<= )[-+](?=\d))*(\([\w'’, -]*\))?", text
    )
    return bool(is_plain) and RESERVED.isdisjoint(text.split())
