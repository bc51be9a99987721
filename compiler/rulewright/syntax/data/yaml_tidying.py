"""Undoes what editors and word processors do to YAML's punctuation, and keeps track of every place.

What stands inside a text is its author's, and stays as it is.
"""

from __future__ import annotations

import re

from rulewright.diagnostics import Source

_BREAKS = str.maketrans(dict.fromkeys("\x85\u2028\u2029", " "))  # they would end the parser's line
_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "))
_LEAD = re.compile(r"[ \t]*(?:[-–—−•](?:[ \t]+|$))?(?:-(?:[ \t]+|$))*")
_BULLETS = str.maketrans("–—−•", "----")
_KEY = re.compile(r"""(?:[^\s"'“‘\[{#][^:#]*+|"[^"]*+"|“[^”]*+”|'[^']*+'|‘[^’]*+’):(?:[ \t]+|$)""")
_CURLY = r"""(?:[“„][^“”"\\]*+[”“]|‘(?:[^‘’']|’(?=\w))*+’)"""
_WHOLE_VALUE = re.compile(rf"{_CURLY}(?=\s*+(?:#|$|:\s|:$))")
_PLAIN = re.compile(r"(?:\S|\s++(?!#|$))*+")
_OPENS_A_BLOCK = re.compile(r"[|>][-+0-9]*\s*(?:#.*)?")
_NO_VALUE = re.compile(r"(?:---|\.\.\.|!!\w+)?\s*(?:#.*)?|%.*")
_CLOSING = {'"': re.compile(r'(?:[^"\\]|\\.)*+"'), "'": re.compile(r"(?:[^']|'')*+'")}
_IN_BRACKETS = re.compile(
    rf"""(?P<gap>[\s,:]++|\#.*)|(?P<opens>[\[{{])|(?P<closes>[\]}}])|(?P<quote>["'])"""
    rf"|(?P<curly>{_CURLY})(?=\s*+(?:[,:\]}}]|$))"
    r"|(?:[^,\[\]{}:\s]|:(?=\S)|\s++(?![#,:\[\]{}]|$))++"
)


def tab_widths(text: str) -> tuple[int, ...]:
    """YAML forbids tabs in an indent, so each likely width has to be tried."""
    return (2, 4, 8) if re.search(r"^[ -]*\t", text, re.M) else (2,)


class Tidied:
    def __init__(self, source: Source, tab_width: int) -> None:
        self.source = source
        self._tab_width = tab_width
        self._quote = ""  # one that is open
        self._brackets = 0  # those that are open
        self._margin = -1  # the column of the latest key or dash
        self._in_text = False  # a line past the margin goes on with a text
        self._block_indent: str | None = None  # in a `|` or `>` text, empty until its first line
        written = source.text.translate(_BREAKS).split("\n")
        lines = list(map(self._line, written))
        self._shifts = [len(tidy) - len(line) for tidy, line in zip(lines, written, strict=True)]
        self.text = "\n".join(lines)

    def offset(self, line: int, column: int) -> int:
        """Where a place in the tidy text is in the source. Both count from 0."""
        if line >= len(self._shifts):
            return len(self.source.text)
        return self.source.line_starts[line] + max(0, column - self._shifts[line])

    def _line(self, line: str) -> str:
        spaced = line.translate(_SPACES)
        indent = spaced[: len(spaced) - len(spaced.lstrip(" \t"))]
        margin, body = indent.expandtabs(self._tab_width), line[len(indent) :]
        if not body or self._quote or self._brackets:
            return margin + self._value(body)
        if self._in_text and len(margin) > self._margin:
            return self._line_of_text(line, indent)
        if body[0] == "#":
            return margin + body
        lead = _matched(_LEAD, spaced)
        key = _matched(_KEY, spaced[len(lead) :])
        at = len(lead) + len(key)
        lead = lead.translate(_BULLETS).expandtabs(self._tab_width)
        if key or lead.strip():
            self._margin = len(lead) if key else len(lead.rstrip()) - 1
        key = key.replace("\t", " ")
        quoted = _matched(_WHOLE_VALUE, key)
        return lead + _straight(quoted) + key[len(quoted) :] + self._new_value(line[at:])

    def _line_of_text(self, line: str, indent: str) -> str:
        if self._block_indent == "":
            spaces = len(line) - len(line.lstrip(" "))
            self._block_indent = line[: spaces if spaces > max(self._margin, 0) else len(indent)]
        if self._block_indent and line.startswith(self._block_indent):
            indent = indent[: len(self._block_indent)]
        return indent.expandtabs(self._tab_width) + line[len(indent) :]

    def _new_value(self, value: str) -> str:
        spaced = value.translate(_SPACES)
        self._in_text, self._block_indent = False, None
        if _OPENS_A_BLOCK.fullmatch(spaced):
            self._in_text, self._block_indent = True, ""
            return spaced
        if _NO_VALUE.fullmatch(spaced):
            return spaced
        if value[0] in "[{\"'":
            return self._value(value)
        if quoted := _matched(_WHOLE_VALUE, value):
            return _straight(quoted) + spaced[len(quoted) :]
        self._in_text, end = self._margin >= 0, len(_matched(_PLAIN, spaced))
        return value[:end] + spaced[end:]

    def _value(self, text: str) -> str:
        """This line's share of something in quotes or brackets."""
        spaced, parts, at = text.translate(_SPACES), [], 0
        while at < len(text):
            if self._quote:
                closed = _CLOSING[self._quote].match(text, at)
                part, self._quote = (closed[0], "") if closed else (text[at:], self._quote)
            elif (self._brackets or not at) and (token := _IN_BRACKETS.match(spaced, at)):
                self._quote = token["quote"] or ""
                self._brackets += bool(token["opens"]) - bool(token["closes"])
                part = token["gap"] or text[at : token.end()]
                part = _straight(part) if token["curly"] else part
            else:
                part = spaced[at:]
            parts.append(part)
            at += len(part)
        return "".join(parts)


def _matched(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return match[0] if match else ""


def _straight(quoted: str) -> str:
    mark = "'" if quoted[:1] == "‘" else '"'
    return quoted and mark + quoted[1:-1] + mark
