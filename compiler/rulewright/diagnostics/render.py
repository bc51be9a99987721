"""A diagnostic as text for a terminal."""

from rulewright.describe.plain_text import display_width, printable
from rulewright.diagnostics.record import Diagnostic
from rulewright.diagnostics.source import Span

_STYLES = {"error": "1;31", "warning": "1;33", "note": "1;36", "hint": "1;32", "place": "1"}
_WIDEST_EXCERPT = 120
_LONGEST_MESSAGE = 1000


def render(diagnostic: Diagnostic, colour: bool = False) -> str:
    def paint(style: str, text: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour else text

    def passage(span: Span, style: str, title: str, message: str) -> list[str]:
        line, place = span.source.shown_position(span.start)[0], span.source.place(span.start)
        lead = paint("place", f"{printable(place)}: ") if place else ""
        lines = [f"{lead}{paint(style, title)}: {printable(_cut(message, _LONGEST_MESSAGE))}"]
        if span.source.text:
            excerpt, indent, width = _excerpt(span)
            lines.append(f"{line:>5} | {excerpt}".rstrip())
            lines.append(f"{'':>5} | {' ' * indent}{paint(style, '^' * width)}")
        return lines

    severity = diagnostic.severity
    lines = passage(diagnostic.span, severity, f"{severity}[{diagnostic.code}]", diagnostic.message)
    for note in diagnostic.notes:
        lines += passage(note.span, "note", "note", note.message)
    if diagnostic.hint:
        lines.append(f"{paint('hint', 'hint')}: {printable(diagnostic.hint)}")
    return "\n".join(lines) + "\n"


def _excerpt(span: Span) -> tuple[str, int, int]:
    """The span's first line, and the indent and width of its carets."""
    line, column = span.position
    text = span.source.line(line)
    start = column - 1
    if start > _WIDEST_EXCERPT - 20:
        text, start = "…" + text[start - 40 :], 41
    text = printable(_cut(text, _WIDEST_EXCERPT)).replace("\t", " ")
    marked = text[start : start + span.end - span.start]
    return text, display_width(text[:start]), max(1, display_width(marked))


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
