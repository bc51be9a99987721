"""What the templates share."""

from __future__ import annotations

import unicodedata
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined

from rulewright.sheets import document as doc
from rulewright.version import GENERATED_MARK


def template_text(name: str) -> str:
    return files(__package__).joinpath("templates", name).read_text(encoding="utf-8")


@cache
def environment(autoescape: bool) -> Environment:
    made = Environment(
        loader=FunctionLoader(template_text),
        autoescape=autoescape,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    made.globals.update(
        mark=f"{GENERATED_MARK}. Change the rules and build again, rather than editing this.",
        joined=doc.joined,
        strong=doc.strong,
        quiet=doc.quiet,
        embedded=embedded,
    )
    return made


def embedded(picture: doc.Picture) -> str:
    return f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"


def initials(links: Sequence[doc.Link]) -> dict[str, list[doc.Link]]:
    """An index by first letter."""
    groups: dict[str, list[doc.Link]] = {}
    for link in links:
        letter = unicodedata.normalize("NFKD", doc.plain(link.content))[:1].upper()
        groups.setdefault(letter if letter.isalpha() else "…", []).append(link)
    return groups
