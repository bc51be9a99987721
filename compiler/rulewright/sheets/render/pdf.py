"""A document as PDF. Typst runs one fixed template, and gets the document as JSON."""

from __future__ import annotations

import json
import re
import unicodedata
from dataclasses import fields
from typing import Any, NoReturn

from rulewright.diagnostics import Code, CompileError, Diagnostic, listing
from rulewright.diagnostics.source import NOWHERE
from rulewright.sheets import document as doc
from rulewright.sheets.render.templating import initials, template_text
from rulewright.sheets.sizes import LONGEST_WORD, TABLE_WIDTH, height, shares
from rulewright.version import GENERATED_MARK

_PAPERS = {"a4": "a4", "letter": "us-letter"}
_LONG_WORD = re.compile(rf"[!-~À-ԯ]{{{LONGEST_WORD},}}")
_UNBROKEN_LINES = 22  # a taller row or box may run over into the next column
# Typst skips a character that no font has, but in an archival PDF that is an error.
_PROBE = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.text"
_MOST_NAMED = 8


def pdf(document: doc.Document, paper: str = "a4") -> bytes:
    """Raises `CompileError` if Typst is not installed, or if a character can't be printed."""
    try:
        import typst
    except ImportError:
        hint = 'Install it with `pip install "typst>=0.15"`, which is Rulewright\'s extra `pdf`.'
        _refuse("A PDF needs the `typst` package, which is not installed.", hint)
    data = json.dumps(_Data(document).of(document), ensure_ascii=False)
    template = template_text("sheet.typ").encode()
    inputs = {"document": data, "paper": _PAPERS[paper], "mark": GENERATED_MARK}
    compiler = typst.Compiler(template, font_paths=_fonts(typst, data), sys_inputs=inputs)
    try:
        made = compiler.compile(format="pdf")
    except typst.TypstError as error:
        _refuse(f"Typst could not lay out {document.title}: {error.message}.", "Try `--to html`.")
    assert isinstance(made, bytes)
    return made


def _fonts(typst: Any, text: str) -> Any:
    """Typst's own, which are the same everywhere, and the system's only if those fall short."""

    def lacking(characters: list[str], fonts: Any) -> list[str]:
        inputs = {"text": " ".join(characters)}
        try:
            typst.Compiler(_PROBE, font_paths=fonts, sys_inputs=inputs).compile(
                pdf_standards="a-2b"
            )
        except typst.TypstError:
            if len(characters) == 1:
                return characters
            half = len(characters) // 2
            first = lacking(characters[:half], fonts)
            return first if len(first) >= _MOST_NAMED else first + lacking(characters[half:], fonts)
        return []

    rare = sorted(c for c in set(text) if c > "~" and unicodedata.category(c)[0] != "Z")
    rare = [character for character in rare if unicodedata.category(character) != "Cf"]
    fonts = typst.Fonts(include_system_fonts=False)
    if lacking(rare, fonts):
        fonts = typst.Fonts()
        if missing := lacking(rare, fonts)[:_MOST_NAMED]:
            names = [f"U+{ord(c):04X} {unicodedata.name(c, '')}".strip() for c in missing]
            shown = [f"{c} ({name})" for c, name in zip(missing, names, strict=True)]
            hint = "Install a font that has it, such as one of the Noto family, or use `--to html`."
            _refuse(f"No font on this computer can print {listing(shown)}.", hint)
    return fonts


def _refuse(message: str, hint: str) -> NoReturn:
    raise CompileError([Diagnostic(Code.UNWRITABLE, NOWHERE, message, hint)]) from None


class _Data:
    """The document as plain data, with what the template would find slow to work out."""

    def __init__(self, document: doc.Document) -> None:
        self._anchors = document.anchors
        self._placed: set[str] = set()

    def of(self, part: object) -> Any:
        if isinstance(part, str):
            return _breakable(part)
        if isinstance(part, list | tuple):
            return [self.of(each) for each in part]
        if not isinstance(part, doc.Node):
            return part
        data = {f.name: self.of(getattr(part, f.name)) for f in fields(part)}  # type: ignore[arg-type]
        data["sort"] = part.sort
        if anchor := getattr(part, "anchor", ""):
            data["anchor"] = "" if anchor in self._placed else anchor
            self._placed.add(anchor)
        match part:
            case doc.Link(target=target, external=external):
                data["target"] = target if external or target in self._anchors else ""
            case doc.Grid():
                data["shares"] = shares(part)
            case doc.Row(cells=cells, note=note):
                data["long"] = max(len(doc.plain(line)) for line in [*cells, note]) > 400
            case doc.Box(blocks=blocks):
                data["long"] = height(blocks, TABLE_WIDTH) > _UNBROKEN_LINES
            case doc.Listing(links=links):
                data["initials"] = self.of(list(initials(links).items()))
        return data


def _breakable(text: str) -> str:
    """With places to break any word that is too long for a column, and no control characters."""
    text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)
    return _LONG_WORD.sub(lambda word: "\u200b".join(re.findall(".{1,6}", word[0])), text)
