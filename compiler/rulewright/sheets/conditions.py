"""A `require` as a sentence."""

from __future__ import annotations

import re
from contextlib import suppress

from rulewright import model
from rulewright.sheets import document as doc
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Line
from rulewright.sheets.phrases import Unsayable
from rulewright.sheets.wording import sentence, series


def condition_words(reader: Reader, condition: model.Require, subject: object = None) -> Line:
    """Its prose, its test in words, or as much of its message as is always so. May be empty."""
    if condition.private:
        return []
    if condition.prose:
        return doc.flattened(
            reader.prose(condition.prose, subject)[: 1 if condition.ruling else None]
        )
    message, whole = _fixed_start(reader, condition)
    if isinstance(subject, model.Modifier):
        with suppress(Unsayable):
            return reader.linked(_company(reader, condition.test), subject)
    if whole:
        return reader.linked(message, subject)
    with suppress(Unsayable):
        return reader.linked(sentence(reader.phrases.statement(condition.test, must=True)), subject)
    # "No stat may pass 5, and Bram has 7" is a rule as far as its comma.
    rule = re.match(r"(.+)(?:[.;] |, (?:and|but|not) )", message)
    return reader.linked(sentence(rule[1]), subject) if rule else []


def _fixed_start(reader: Reader, condition: model.Require) -> tuple[str, bool]:
    """A written message up to its first hole that varies, and whether that is all of it."""
    if condition.message.span == condition.span:
        return "", False
    words = ""
    for part in condition.message.parts:
        if not isinstance(part, str) and model.free_variables(part):
            return words, False
        words += reader.program.fill(part)
    return words, True


def _company(reader: Reader, test: model.Expr) -> str:
    if isinstance(test, model.Unary):
        return f"Not with {series(_modifiers(reader, test.operand))}."
    return f"Needs {series(_modifiers(reader, test))}."


def _modifiers(reader: Reader, test: model.Expr) -> list[str]:
    match test:
        case model.Modified(operator="has", owner=model.Local(variable=owner), use=use):
            if owner is use.modifier.kind.self:
                return [reader.phrases.use(use)]
        case model.Binary(operator="or", left=left, right=right):
            return _modifiers(reader, left) + _modifiers(reader, right)
    raise Unsayable
