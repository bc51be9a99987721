"""Feeds tokens to the LALR parser, deciding as it goes what each word and line end is."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from itertools import pairwise, takewhile
from typing import Any

from lark import Lark, UnexpectedToken

from rulewright.diagnostics import Code, CompileError, Span, refusal
from rulewright.runtime.limits import _MOST_DEPTH
from rulewright.syntax import bare_items, tree
from rulewright.syntax.errors.recovery import DECLARATION_WORDS, is_pasted
from rulewright.syntax.tokens import RESERVED, Token

_MOST_BLOCKS = 16
_BLANK_LINE = re.compile(r"\n\s*\n")

_NO_BREAK_AFTER = {"{", ",", "=", "+=", "-=", "*=", "=>", "->", "+", "-", "*", "/", "==", "!="}
_NO_BREAK_AFTER |= {"<", "<=", ">", ">=", "and", "or", "in", "then", "else", "otherwise"}
_NO_BREAK_BEFORE = {"{", "}", "+", "and", "or", "otherwise", "then", "else"}
_BRACKETS = {"(", "[", "{", ")", "]", "}"}
_ASSIGNMENTS = {"=", "+=", "-=", "*="}
_AFTER_A_NAME = _ASSIGNMENTS | {":", "."}
_ADVICE = {"labelled", "suggest", "unasked"}
# These follow a value, and so are keywords only where no name could stand.
_AFTER_A_VALUE = _ADVICE | {"gains", "loses", "via"}
# These begin a statement, but may as well begin a call of a rule that has the name.
_COMMANDS = {"say", "show", "pause", "countdown"}
_ENDS_A_VALUE = {"\n", "}", ",", ";", ""}
_ENDS_AN_ITEM = _ENDS_A_VALUE | {")", "]"}
_FIGURES = ("INT", "DECIMAL", "DICE")
_BEFORE_A_TEXT = {"written", "hint", "budget", "sheet"}  # keywords only there


def significant(tokens: list[Token]) -> list[Token]:
    """Without comments or blank lines, and with each run of prose lines as one token."""
    kept: list[Token] = []
    for token in tokens:
        if token.type == "COMMENT" or (token.type == "NL" and (not kept or kept[-1].type == "NL")):
            continue
        if token.type == "PROSE" and len(kept) > 1 and kept[-2].type == "PROSE":
            above = kept[-2].span
            if not token.span.source.text[above.end + 1 : token.span.start].count("\n"):
                kept[-2:] = [Token("PROSE", "##", above.to(token.span))]
                continue
        kept.append(token)
    return kept


def stands_apart(prose: Token, following: Token) -> bool:
    text = prose.span.source.text
    return bool(_BLANK_LINE.search(text, prose.span.end, following.span.start))


class Reader:
    """Reads one declaration or expression at a time. After an error, `index` is its token."""

    def __init__(self, lark: Lark, terminals: Mapping[str, str], tokens: list[Token]) -> None:
        self.tokens = tokens
        self.index = 0
        self._lark = lark
        self._terminals = terminals
        self._parser: Any = None
        self._open: list[Token] = []
        self._last: Token | None = None
        self._has_values = False  # it is an entry, whose values may be bare words
        self._statements: list[int] = []  # where the one in each open block starts

    def read(self, goal: str) -> Any:
        """The next `declaration` or `expression`. Raises `CompileError`."""
        parser: Any = self._lark.parse_interactive("", start=goal)
        self._parser = parser
        self._open, self._last, self._has_values = [], None, False
        first, line_length, longest_line = self.index, 0, 0
        self._statements = [first]
        while True:
            at = self.index
            token = self._next(parser.choices(), goal)
            if token is None:
                continue
            try:
                result = parser.feed_token(token)
            except UnexpectedToken:
                self.index = at
                raise self._explained(goal, first, parser.accepts()) from None
            if token.type == "$END":
                if max(line_length, longest_line) > _MOST_DEPTH:
                    _limit_depth(result)
                return result
            line_length += 1
            if token.type == "NL":
                line_length, longest_line = 0, max(line_length, longest_line)
                self._statements[-1] = self.index
            elif token.value in _BRACKETS:
                self._track_brackets(token)
            self._last = token

    def _explained(self, goal: str, first: int, terminals: set[str]) -> CompileError:
        from rulewright.syntax.errors.messages import Stumble, explain

        texts = {name: text for text, name in self._terminals.items()}
        expected = {texts.get(name, name) for name in terminals}
        statement = self._statements[-1]
        if statement < self.index and self.tokens[statement].type == "NL":
            statement += 1
        stumble = Stumble(self.tokens, goal, first, statement, self.index, expected, self._open)
        return CompileError([explain(stumble)])

    def _next(self, acceptable: Container[str], goal: str) -> Token | None:
        """The next token as the grammar knows it, or None for one that the grammar never sees."""
        token = self.tokens[self.index]
        if token.type == "END":
            return token._replace(type="$END")
        self.index += 1
        self._has_values |= self._terminals["erratum"] in acceptable
        if "LABEL" in acceptable and (label := self._label(token)):
            return label
        in_brackets = bool(self._open) and self._open[-1].value != "{"
        if token.type in ("WORD", "INT") and self._has_values and (listed := self._listed()):
            return listed
        if token.type == "WORD":
            if "PHRASE" in acceptable and (phrase := self._phrase()):
                return phrase
            item = self._has_values and in_brackets and "NAME" in acceptable and self._item()
            return item or self._word(token, acceptable)
        if token.type == "NL" or token.value == ";":
            ends_twice = self._ahead().type == "NL"
            if in_brackets or goal == "expression" or ends_twice or self._line_goes_on():
                return None
            return token._replace(type="NL" if self._open else "$END")
        if token.type == "SYMBOL":
            if token.value == "," and self._open and not in_brackets:
                return self._comma(token)
            return Token(self._terminals[token.value], token.value, token.span)
        return None if token.type == "PROSE" and in_brackets else token

    def _ahead(self, distance: int = 0) -> Token:
        return self.tokens[min(self.index + distance, len(self.tokens) - 1)]

    def _line_goes_on(self) -> bool:
        last = self._last
        if last and (last.type == "NL" or (last.type != "NAME" and last.value in _NO_BREAK_AFTER)):
            return True
        following, then = self._ahead(), self._ahead(1).value
        if not self._open:
            # An entry's line with no `{` before it is read on, so that the one error is the brace.
            is_field = following.type == "WORD" and (then == ":" or following.value == "with")
            if (is_field and not is_pasted(following)) or following.value == "extends":
                return last is not None and last.value != "}"
        if following.value == "hint" and self._open and self._heads_text(self.index):
            return True
        if then in ("=>", ":") and following.type == "WORD":
            return False
        if following.value in _ADVICE and self._in_a_choice():
            # It is a name if it is called, or if the line assigns to it.
            line = takewhile(lambda token: token.type != "NL", self.tokens[self.index :])
            is_called = then == "(" and following.span.end == self._ahead(1).span.start
            return not is_called and not any(token.value in _ASSIGNMENTS for token in line)
        return following.value in _NO_BREAK_BEFORE and (bool(self._open) or following.value != "}")

    def _in_a_choice(self) -> bool:
        return any(t.value == "choose" for t in self.tokens[self._statements[-1] : self.index])

    def _comma(self, token: Token) -> Token | None:
        """A comma before the next field of a block is as good as a line end."""
        skip = int(self._ahead().type == "NL")
        following = self._ahead(skip).value
        if following == "}":
            return None
        if following in ("with", "erratum") or self._ahead(skip + 1).value == ":":
            return token._replace(type="NL")
        return token._replace(type=self._terminals[","])

    def _word(self, token: Token, acceptable: Container[str]) -> Token:
        keyword = self._terminals.get(token.value)
        following = self._ahead().value
        if (
            token.value == "d"
            and following == "("
            and "SIZED" in acceptable
            and self._touches(token)
        ):
            return token._replace(type="SIZED")
        if keyword is None or following == ":" or (self._last and self._last.value == "."):
            is_keyword = False
        elif token.value in RESERVED:
            is_keyword = True
        elif token.value == "added" and not self._open:
            # With a name alone after it, it begins an entry of a kind called Added.
            is_followed = self._ahead().type == "WORD" and self._ahead(1).type in ("WORD", "STRING")
            is_keyword = is_followed and keyword in acceptable
        elif token.value in _AFTER_A_VALUE:
            is_keyword = keyword in acceptable and "NAME" not in self._parser.accepts()
        elif token.value in _COMMANDS:
            is_keyword = keyword in acceptable and self._begins_a_value(token)
        elif token.value == "quiet":
            is_followed = following in DECLARATION_WORDS and self._ahead(1).type == "WORD"
            is_keyword = is_followed and keyword in acceptable
        elif token.value == "play":
            is_keyword = following == "on" and self._ahead(1).type == "WORD" and not self._open
        elif token.value == "stops":
            is_keyword = following == "at" and keyword in acceptable
        elif token.value in _BEFORE_A_TEXT:
            is_keyword = keyword in acceptable and self._heads_text(self.index - 1)
        elif token.value == "die":
            is_keyword = following == "[" and keyword in acceptable
        else:
            is_keyword = keyword in acceptable and following not in _AFTER_A_NAME
        return Token(keyword if keyword and is_keyword else "NAME", token.value, token.span)

    def _begins_a_value(self, word: Token) -> bool:
        """Whether what follows the word could not be the rest of an expression."""
        following = self._ahead()
        if following.value == "[":
            return word.span.end < following.span.start
        if following.type == "WORD":
            return following.value == "if" or following.value not in RESERVED
        return following.type == "STRING"

    def _heads_text(self, index: int) -> bool:
        return (
            self.tokens[index].value in _BEFORE_A_TEXT and self.tokens[index + 1].type == "STRING"
        )

    def _touches(self, token: Token) -> bool:
        return self._last is not None and self._last.span.end == token.span.start

    def _words_from(self, start: int, stop: Container[str]) -> int:
        """The index past a run of bare words, which hyphens may join."""
        tokens, end = self.tokens, start + 1
        while True:
            token = tokens[end]
            if token.type == "WORD" and token.value not in stop and not self._heads_text(end):
                end += 1
            elif (
                token.value == "-"
                and tokens[end + 1].type == "WORD"
                and tokens[end - 1].span.end == token.span.start
                and token.span.end == tokens[end + 1].span.start
            ):
                end += 2
            else:
                return end

    def _joined(self, type_: str, end: int) -> Token:
        span = self.tokens[self.index - 1].span.to(self.tokens[end - 1].span)
        self.index = end
        return Token(type_, " ".join(span.text.split()), span)

    def _run(self, start: int, marks: str = "+-/") -> list[Token]:
        """Bare words, figures and marks, if there is nothing else up to the end of an item."""
        end, depth = start, 0
        while (token := self.tokens[end]).value not in _ENDS_AN_ITEM - {")" if depth else None}:
            is_word = token.type == "WORD" and token.value not in RESERVED
            if not (is_word or token.type in _FIGURES or token.value in marks):
                return []
            depth += (token.value == "(") - (token.value == ")")
            end += 1
        return self.tokens[start:end]

    def _listed(self) -> Token | None:
        """`3 Thugs` or `Lore (Tides) 2` as a whole item of an entry's list."""
        start, in_list = self.index - 1, bool(self._open) and self._open[-1].value == "["
        is_first = in_list and self._last and self._last.value in ("[", ",")
        end = is_first and bare_items.item_end(self.tokens, start)
        if end and bare_items.is_words(self.tokens[start:end]):
            return self._joined("NAME", end)
        return None

    def _item(self) -> Token | None:
        """`Mighty Blow` or `Stealth 2` inside an entry's brackets, which can't be an expression."""
        if self.tokens[self.index - 2].value not in "[(,:\n":
            return None
        run = self._run(self.index - 1, "+-/:" if self._open[-1].value == "[" else "+-/")
        pairs = ((a.type, b.value if b.value == ":" else b.type) for a, b in pairwise(run))
        is_words = any(a == "WORD" and b in ("WORD", "INT", ":") for a, b in pairs)
        return self._joined("NAME", self.index - 1 + len(run)) if is_words else None

    def _form(self) -> list[Token]:
        """A modifier that is more than a name with a level or with arguments, if one is here."""
        run = self._run(self.index - 1, "+-/()")
        values = [each.value for each in run]
        if "(" in values:  # `Lore (Tides) 2`
            return run if values[-2:-1] == [")"] and run[-1].type == "INT" else []
        is_plain = all(each.type not in _FIGURES for each in run[:-1])
        return [] if not run or (is_plain and run[-1].type not in ("DECIMAL", "DICE")) else run

    def _label(self, token: Token) -> Token | None:
        if token.type == "WORD" and token.value not in RESERVED:
            # In a list of modifiers, one may be written like `Heal 2d10` or `Reach 10 feet`.
            before = {each.value for each in self.tokens[max(0, self.index - 3) : self.index - 1]}
            is_listed = (
                before & {"\n", "{", "(", ","} and self._last and self._last.value in ("with", ",")
            )
            if is_listed and (run := self._form()):
                return self._joined("LABEL", self.index - 1 + len(run))
            stop = RESERVED | {"default"} | (_ADVICE if self._in_a_choice() else set())
            return self._joined("LABEL", self._words_from(self.index - 1, stop))
        if token.type in ("INT", "DICE") or token.value == "+":
            # As a book might print it, like `+2d Damage`. The checker can say what was meant.
            end = self.index
            while self.tokens[end].value not in _ENDS_A_VALUE and self.tokens[end].value != ")":
                end += 1
            return self._joined("LABEL", end)
        return None

    def _phrase(self) -> Token | None:
        """Bare words up to the end of a field's value, if they can't be an expression."""
        is_field = self.tokens[self.index - 3].value.lower() not in ("with", "modifiers")
        if is_field and (listed := bare_items.list_end(self.tokens, self.index - 1)):
            return self._joined("PHRASE", listed)  # it lacks its brackets, as the checker says
        end = self._words_from(self.index - 1, {"with", "without", "has"})
        words = self.tokens[self.index - 1 : end]
        plain = (token.type == "WORD" and token.value not in RESERVED for token in words)
        if self.tokens[end].value in _ENDS_A_VALUE and (True, True) in pairwise(plain):
            return self._joined("PHRASE", end)
        # `Stealth 2, Lore 3` is no value either, but the checker can say what was meant.
        end, start = 0, self.index - 1
        while (run := self._run(start)) and {each.type for each in run[:-1]} == {"WORD"}:
            if run[-1].type != "INT":
                break
            end = start + len(run)
            start = end + (self.tokens[end].value == ",")
        return self._joined("PHRASE", end) if end else None

    def _track_brackets(self, token: Token) -> None:
        if token.value in ")]}":
            if self._open.pop().value == "{":
                self._statements.pop()
            return
        self._open.append(token)
        if token.value == "{":
            self._statements.append(self.index)
        blocks = len(self._statements) - 1
        if blocks > _MOST_BLOCKS:
            raise _too_deep(token.span, "These blocks are", _MOST_BLOCKS)
        if len(self._open) - blocks > _MOST_DEPTH:
            raise _too_deep(token.span, "This expression is", _MOST_DEPTH)


def _too_deep(span: Span, what: str, limit: int) -> CompileError:
    message = f"{what} nested too deeply; the limit is {limit}."
    return refusal(Code.LIMIT, span, message, "Give some parts names of their own.")


def _limit_depth(root: tree.Node) -> None:
    pending: list[tuple[object, int]] = [(root, 0)]
    while pending:
        part, depth = pending.pop()
        if isinstance(part, tree.Node):
            if isinstance(part, tree.Expr):
                if depth > _MOST_DEPTH:
                    raise _too_deep(part.span, "This expression is", _MOST_DEPTH)
                depth += len(part.clauses) if isinstance(part, tree.Comprehension) else 1
            pending += [(inner, depth) for key, inner in vars(part).items() if key != "name"]
        elif isinstance(part, list | tuple) and not isinstance(part, Span):
            pending += [(inner, depth) for inner in part]
