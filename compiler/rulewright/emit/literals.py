"""The one place where users' text becomes Python source."""

import textwrap
from collections.abc import Sequence

from rulewright.emit.fragments import Python

_DOCSTRING_WIDTH = 88


def literal(text: str, docstring: bool = False) -> str:
    """A string literal. A docstring is wrapped, with line breaks for the caller to indent."""
    if not docstring:
        return '"' + _escaped(text).replace('"', '\\"') + '"'
    wrapped = (
        textwrap.wrap(line, _DOCSTRING_WIDTH, break_long_words=False, break_on_hyphens=False)
        or [""]
        for line in text.strip().split("\n")
    )
    body = "\n".join(_escaped(line) for lines in wrapped for line in lines)
    if '"""' in body or body.endswith('"'):
        body = body.replace('"', '\\"')
    return f'"""{body}\n"""' if "\n" in body else f'"""{body}"""'


def _escaped(text: str) -> str:
    if text.isprintable():
        return text.replace("\\", "\\\\")
    return "".join(c if c.isprintable() and c != "\\" else ascii(c)[1:-1] for c in text)


def formatted(parts: Sequence[str | Python]) -> str:
    """An f-string, whose holes have no quotes or brackets."""
    pieces = (
        literal(part.replace("{", "{{").replace("}", "}}"))[1:-1]
        if isinstance(part, str)
        else f"{{{part.text}}}"
        for part in parts
    )
    return f'f"{"".join(pieces)}"'
