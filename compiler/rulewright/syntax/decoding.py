"""Bytes to text, as editors and spreadsheets really save it."""

import re
from collections.abc import Iterator

from rulewright.diagnostics import Code, Diagnostic, Source, Span, refusal

MOST_BYTES = 10_000_000
WESTERN = "cp1252"

# Free guessing takes a short Western file for Baltic or Korean.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", WESTERN]
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")  # of office programs
_FENCE = re.compile(r"\s*+```\w* *\n")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")
_FOREIGN_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\0-\x7f\s](?:[A-Za-z]|[^\0-\x7f\s]){0,40}")
_GAP = re.compile(r"[ \r\n]")  # bytes that are wrongly read in pairs give none
_END_OF_FILE = "\x1a"  # which DOS tools append


def decode(path: str, data: bytes) -> Source:
    """Raises `CompileError` for a file that is too large, or is not text."""
    if len(data) > MOST_BYTES:
        message = "This file is too large; the limit is 10 MB."
        raise refusal(Code.LIMIT, Span.of_file(path), message)
    hint = "Save it as plain text in UTF-8."
    if data.startswith(_DOCUMENTS):
        hint = "Save a spreadsheet as CSV, and a document as plain text."
    elif reading := _reading(data):
        text, encoding = reading
        text = text.lstrip("\ufeff").rstrip(_END_OF_FILE).replace("\r\n", "\n").replace("\r", "\n")
        source = Source(path, _unfenced(text), encoding)
        if (nul := source.text.find("\0")) < 0:
            return source
        if len(_CONTROL.findall(text[:10_000])) * 100 < len(text[:10_000]):
            message = "There is an invisible NUL character here, which no text has."
            raise refusal(Code.NOT_TEXT, Span(source, nul, nul + 1), message, "Delete it.")
    raise refusal(Code.NOT_TEXT, Span.of_file(path), "This is not a text file.", hint)


def encoding_warnings(source: Source) -> Iterator[Diagnostic]:
    """Bytes that are not Unicode could be any alphabet, and only their author can tell."""
    if source.encoding == WESTERN and (word := _FOREIGN_WORD.search(source.text)):
        message = (
            f"This file is not Unicode. I took it for Windows-1252, and read `{word[0]}` here."
        )
        hint = "Save it as UTF-8 (in a spreadsheet, as “CSV UTF-8”), so that no guess is needed."
        yield Diagnostic(Code.ENCODING, Span(source, *word.span()), message, hint)


def _reading(data: bytes) -> tuple[str, str] | None:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    # The library judges by what prose looks like, and a short table of symbols looks like a mess
    # to it. So it rules nothing out, and any UTF-8 is taken before its favourite.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    spaced = (m for m in found if not m.encoding.endswith(("_le", "_be")) or _GAP.search(str(m)))
    best = min(spaced, key=lambda m: ("\0" in str(m), m.encoding != "utf_8"), default=None)
    return None if best is None else (str(best), best.encoding)


def _unfenced(text: str) -> str:
    """Without the Markdown fence that was copied along with it. Its lines keep their numbers."""
    opening, body = _FENCE.match(text), text.rstrip()
    if opening and body.endswith("\n```"):
        return "\n" * opening[0].count("\n") + body[opening.end() : -3]
    return text
