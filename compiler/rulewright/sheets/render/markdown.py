"""A document as Markdown, in the part of it that GitHub and Obsidian share."""

from __future__ import annotations

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from rulewright.sheets import document as doc
from rulewright.sheets.document import Line
from rulewright.sheets.render.templating import environment, initials

# Besides CommonMark's own: tables, strikethrough, $maths$, #tags, ==highlights==, %%comments%%,
# ^block-ids and :emoji:.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$#^]|&(?=#?\w+;)|(?<==)=|=(?==)|%(?=%)|(?<=%)%|:(?=[\w+-]+:)")
_OPENS_A_BLOCK = re.compile(r"^([-+](?= |$|-)|=)|^(\d{1,9})([.)](?= |$))")
_DELIMITERS = {
    "strong": "**",
    "lead": "**",
    "emph": "*",
    "quiet": "*",
    "tag": "*",
    "die": "",
    "break": "",
}
_BRACKETS = {"tag": ("(", ")"), "die": ("[", "]")}
_SEAM = "&#8203;"  # a space of no width


def markdown(document: doc.Document) -> str:
    writer = _Writer(document)
    text = (
        environment(autoescape=False)
        .get_template("sheet.md.jinja")
        .render(document=document, line=writer.line, initials=initials)
    )
    return f"{text.strip()}\n"


class _Writer:
    def __init__(self, document: doc.Document) -> None:
        # Markdown can link only to headings, so an anchor stands for the heading above it.
        self._slugs: dict[str, str] = {}
        taken: Counter[str] = Counter()
        slug = _slug(document.title, taken)
        for node in doc.walk([document.front, document.blocks]):
            if isinstance(node, doc.Heading):
                slug = _slug(node.text, taken)
            elif isinstance(node, doc.Panel):
                slug = _slug(node.title or "Name:", taken)
            elif isinstance(node, doc.Box) and node.style == "entry":
                slug = _slug(doc.plain(node.title), taken)
            elif isinstance(node, doc.Listing) and node.style == "contents":
                slug = _slug("Contents", taken)
            if anchor := getattr(node, "anchor", ""):
                self._slugs[anchor] = slug

    def line(self, line: Line | str, in_table: bool = False) -> str:
        parts: Line = [line] if isinstance(line, str) else line
        if in_table:
            return self._inline(parts, frozenset(), True).strip()
        texts = (self._inline(each, frozenset(), False).strip() for each in _broken(parts))
        escaped = (_OPENS_A_BLOCK.sub(lambda m: f"{m[2] or ''}\\{m[1] or m[3]}", x) for x in texts)
        return "\\\n".join(filter(None, escaped))

    def _inline(self, line: Line, around: frozenset[str], in_table: bool) -> str:
        """Delimiters nest badly, so each stretch of one style is opened and closed by itself."""
        text = ""
        closed, last = False, ""  # whether the text so far ends in a delimiter, and after what
        for styles, run in groupby(self._leaves(line, around), key=lambda leaf: leaf[0]):
            words = self._words([part for _, part in run], styles, in_table)
            inner, delimiter = words.strip(), "".join(styles - around)
            if delimiter and inner:
                before, _, after = words.partition(inner)
                words = f"{before}{delimiter}{inner}{delimiter}{after}"
            opens = bool(delimiter and inner) and not words[0].isspace()
            if (opens and (closed or _mutes(text[-1:], inner[0]))) or (
                closed and _mutes(words[:1], last)
            ):
                text += _SEAM
            text = _followed(text, words)
            closed, last = bool(delimiter and inner) and not words[-1].isspace(), inner[-1:]
        return text

    def _leaves(
        self, line: Line, styles: frozenset[str]
    ) -> Iterator[tuple[frozenset[str], str | doc.Styled | doc.Link]]:
        for part in line:
            if isinstance(part, str) or getattr(part, "style", "") == "code":
                yield from [(styles, part)] if doc.plain([part]) else []
            elif isinstance(part, doc.Styled):
                opening, closing = _BRACKETS.get(part.style, ("", ""))
                inside = styles | {_DELIMITERS[part.style]} - {""}
                yield from self._leaves([opening, *part.content, closing], inside)
            elif part.external or part.target in self._slugs:
                yield styles, part
            else:
                yield from self._leaves(part.content, styles)

    def _words(self, parts: Line, styles: frozenset[str], in_table: bool) -> str:
        text = ""
        for is_text, some in groupby(parts, key=lambda part: isinstance(part, str)):
            for part in [doc.plain(list(some))] if is_text else some:
                if isinstance(part, doc.Link):
                    words = (
                        f"[{self._inline(part.content, styles, in_table)}]({self._address(part)})"
                    )
                elif isinstance(part, doc.Styled):
                    words = _code(doc.plain(part.content), in_table)
                else:
                    words = _SPECIAL.sub(r"\\\g<0>", re.sub(r"[ \t\r\n]+", " ", part))
                text = _followed(text, words)
        return text

    def _address(self, link: doc.Link) -> str:
        if link.external:
            return quote(link.target, safe="%/:?#@&=+,;").replace("&", "\\&")
        return f"#{self._slugs[link.target]}"


def _broken(line: Line) -> list[Line]:
    """Cut at each hard break, also at one inside a style."""
    lines: list[Line] = [[]]
    for part in line:
        if isinstance(part, doc.Styled) and part.style == "break":
            lines.append([])
        elif isinstance(part, doc.Styled):
            first, *rest = (doc.Styled(part.style, each) for each in _broken(part.content))
            lines[-1].append(first)
            lines += [[each] for each in rest]
        else:
            lines[-1].append(part)
    return lines


def _mutes(outside: str, inside: str) -> bool:
    """Whether a delimiter between these characters would be read as a plain star."""
    is_letter = not outside.isspace() and outside not in string.punctuation
    return is_letter and not inside.isalnum()


def _followed(text: str, more: str) -> str:
    """A link after an exclamation mark would be an image."""
    return f"{text[:-1]}\\!{more}" if text.endswith("!") and more.startswith("[") else text + more


def _code(text: str, in_table: bool) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    text = " ".join(text.split())
    return fence + padding + (text.replace("|", "\\|") if in_table else text) + padding + fence


def _slug(heading: str, taken: Counter[str]) -> str:
    """As GitHub makes them."""
    words = re.sub(r"[ \t\r\n]+", " ", heading).strip().lower()
    kept = (c for c in words if c in " -" or re.match("L|M|N[dl]|Pc", unicodedata.category(c)))
    slug = plain = "".join(kept).replace(" ", "-")
    while slug in taken:
        taken[plain] += 1
        slug = f"{plain}-{taken[plain]}"
    taken[slug] = 0
    return slug
