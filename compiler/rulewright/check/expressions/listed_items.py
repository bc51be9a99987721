"""The items of a list in an entry, which may be counted or written in a form of their kind."""

from __future__ import annotations

import re

from rulewright import model
from rulewright.check.scoping.labels import candidates
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Span
from rulewright.syntax import tree

_MOST_COPIES = 100
_LONGEST = 200
_COUNT_LAST = re.compile(r"(?P<name>.+?)(?: ?[×*] ?| x ?)(?P<count>[0-9]+)", re.I)
_COUNT_FIRST = re.compile(r"(?P<count>[0-9]+)(?: ?[×*] ?| ?x | )(?P<name>.+)", re.I)
_PLURALS = [("", ""), ("s$", ""), ("es$", ""), ("ies$", "y"), ("ves$", "f"), ("men$", "man")]


def check_items(scope: Scope, nodes: list[tree.Expr], wanted: model.Type) -> list[model.Expr]:
    items: list[model.Expr] = []
    for node in nodes:
        if not isinstance(wanted, model.Kind):
            items.append(scope.check(node, wanted))
        elif wanted.forms:
            items.append(scope.check(_as_words(scope, node), wanted))
        else:
            node, count = _counted(scope, node, wanted)
            if not 1 <= count <= _MOST_COPIES:
                message = f"A list can repeat something 1 to {_MOST_COPIES} times."
                items.append(scope.world.error(Code.LIMIT, node.span, message))
            elif isinstance(first := scope.check(node, wanted), model.Invalid):
                items.append(first)
            else:
                items += [first, *(scope.check(node, wanted) for _ in range(count - 1))]
    return items


def _as_words(scope: Scope, node: tree.Expr) -> tree.Expr:
    """`Water +2` parses as a sum and `Rowing (Good)` as a call, but neither could be one."""
    match node:
        case tree.Binary(operator="+" | "-", left=tree.Name(text=word), right=tree.Literal()):
            is_words = not scope.knows(word)
        case tree.Call(name=name, arguments=[tree.Argument(name=None, value=tree.Name())]):
            is_words = not (scope.named(name.text) or name.text in model.FUNCTIONS)
        case _:
            is_words = False
    text = re.sub(r"\s*([-−–+])\s*(?=[0-9])|\s*(\()", r" \1\2", " ".join(node.span.text.split()))
    return tree.Phrase(node.span, text) if is_words else node


def _counted(scope: Scope, node: tree.Expr, kind: model.Kind) -> tuple[tree.Expr, int]:
    """`Rat × 3`, `Rat x3` and `3 Rats`. An entry's own name comes first."""
    match node:
        case tree.Name(text=text) | tree.Text(parts=[str(text)]):
            pass
        case tree.Binary(operator="*"):
            text = " ".join(re.sub('["“”]', "", node.span.text).split())
        case _:
            return node, 1
    if len(text) > _LONGEST or _is_entry(scope, text, kind):
        return node, 1
    if found := _COUNT_LAST.fullmatch(text) or _COUNT_FIRST.fullmatch(text):
        names = (re.sub(ending, single, found["name"]) for ending, single in _PLURALS)
        if name := next((each for each in names if _is_entry(scope, each, kind)), None):
            return tree.Phrase(node.span, name), int(found["count"])
        # The error is to point at the name alone, so that mending it keeps the count.
        source, start, _ = node.span
        at = node.span.text.find(found["name"])
        span = Span(source, start + at, start + at + len(found["name"]))
        is_bare = at >= 0 and not set(node.span.text) & set('"“”')
        return tree.Phrase(span if is_bare else node.span, found["name"]), 1
    return node, 1


def _is_entry(scope: Scope, text: str, kind: model.Kind) -> bool:
    others = [scope.via.parameters[0].type] if scope.via and scope.via.result is kind else []
    return any(candidates(scope, text, each) for each in (kind, *others))
