"""The standard spelling of parsed code: its tokens, and the spaces between them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulewright.diagnostics import Source, Span
from rulewright.syntax import tree
from rulewright.syntax.tokens import Token, tokenize

_TIGHT_BEFORE = {",", ";", ":", ")", "]", "?", "."}
_TIGHT_AFTER = {"(", "[", "."}
_LITERALS = {"INT", "DECIMAL", "DICE", "STRING"}
_CONSTANTS = {"true", "false", "none"}
_NOT_CODE = {"NL", "COMMENT", "PROSE", "END"}
_BARE_WORDS = re.compile(r"(?:[^\W\d]++(?:[-'’]| ++))++[^\W\d]++")


def nodes(*roots: tree.Node) -> Iterator[tree.Node]:
    """The given nodes and every node inside them, in no particular order."""
    pending: list[object] = list(roots)
    while pending:
        part = pending.pop()
        if isinstance(part, tree.Node):
            yield part
            pending += vars(part).values()
        elif isinstance(part, list | tuple) and not isinstance(part, Span):
            pending += part


def one_line(node: tree.Node) -> str:
    """Some code as it can be quoted: the same, however it was laid out."""
    tokens = tokenize(*node.span)
    spelled = Spelling(node).of([token for token in tokens if token.type not in _NOT_CODE])
    return "".join(gap + text for gap, text in spelled)


class Spelling:
    """The tree tells a name from a keyword, and a sign from a subtraction."""

    def __init__(self, *roots: tree.Node) -> None:
        self._in_names: set[int] = set()  # offsets, as are the others
        self._signs: set[int] = set()
        self._choices: set[int] = set()
        labels: list[Span] = []
        for node in nodes(*roots):
            match node:
                case tree.Name(span=span, text=text) if text:
                    self._in_names.update(range(span.start, span.end))
                    labels.append(span)
                case tree.Entry(fields=fields):
                    # `Two-handed` parses as a subtraction, but it may be a label.
                    spans = (field.value.span for field in fields)
                    labels += (span for span in spans if _BARE_WORDS.fullmatch(span.text))
                case tree.Unary(span=span) | tree.Literal(span=span):
                    self._signs.add(span.start)
                case tree.Script(choice=tree.Name(span=span)):
                    self._choices.add(span.start)
        self._in_labels = {at for span in labels for at in range(span.start + 1, span.end)}

    def is_name(self, token: Token) -> bool:
        return token.span.start in self._in_names

    def of(self, code: list[Token]) -> Iterator[tuple[str, str]]:
        """For each token of code, the space before it and its text."""
        for index, token in enumerate(code):
            if token.span.start in self._in_labels:
                apart = code[index - 1].span.end < token.span.start
                is_signed = code[index - 1].value == "+" and token.type in ("INT", "DICE")
                yield " " if apart and not is_signed else "", token.span.text
            else:
                tight = index == 0 or self._is_tight(code, index)
                yield "" if tight else " ", _plain(token)

    def _is_tight(self, code: list[Token], index: int) -> bool:
        left, right = code[index - 1], code[index]
        if right.value in _TIGHT_BEFORE or left.value in _TIGHT_AFTER:
            return True
        is_count = left.type == "INT" or left.value == ")"
        if is_count and right.value in ("d", "die") and not self.is_name(right):
            return True
        if left.value in ("-", "+"):
            follows_value = index > 1 and self._ends_value(code[index - 2])
            return left.span.start in self._signs or not follows_value
        if left.value == "..":
            return right.type in _LITERALS or self.is_name(right) or right.value in ("(", "-", "+")
        if right.value in ("(", "[", ".."):
            if (left.value, right.value) in (
                ("die", "["),
                ("d", "("),
            ) and left.span.start not in self._choices:
                return True
            return self._ends_value(left) and left.span.start not in self._choices
        return (left.value, right.value) == ("{", "}") or (left.value, right.type) == (")", "DICE")

    def _ends_value(self, token: Token) -> bool:
        if token.type == "WORD":
            return self.is_name(token) or token.value in _CONSTANTS
        return token.type in _LITERALS or token.value in (")", "]")


def _plain(token: Token) -> str:
    """A word processor's quotes become plain ones. Its symbols already have."""
    if token.type == "STRING" and not token.value[0] == token.value[-1] == '"':
        plain = f'"{token.value[1:-1]}"'
        # With another quote after it, a text that has lost its end would show.
        if tokenize(Source("", f'{plain} ""'))[0].value == plain:
            return plain
    return token.value
