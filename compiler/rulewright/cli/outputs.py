"""Writes what a build has made: all of it or none, and never over a file of the user's."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from rulewright.diagnostics import Code, CompileError, Diagnostic, Span
from rulewright.disk import draft_of, remove_old_drafts
from rulewright.link.ids import is_windows_device
from rulewright.version import GENERATED_MARK

_HEAD = 400  # bytes of a text, within which its mark stands


def stale(outputs: Mapping[Path, bytes]) -> list[Path]:
    """The files that are missing, or that differ."""
    return [path for path, content in outputs.items() if not _is_same(_content(path), content)]


def _is_same(found: bytes | None, content: bytes) -> bool:
    """Git may give a text the line ends of Windows as it checks it out."""
    return found is not None and content in (found, found.replace(b"\r\n", b"\n"))


def write_all(outputs: Mapping[Path, bytes], sources: Collection[str]) -> list[Path]:
    """Gives the files that changed. Raises `CompileError`."""
    changed = stale(outputs)
    read = {os.path.realpath(source) for source in sources}
    if refusals := [refusal for path in changed if (refusal := _refusal(path, read))]:
        raise CompileError(refusals)
    # A link is written through, and stays a link.
    targets = {path: Path(os.path.realpath(path)) for path in changed}
    drafts = {path: draft_of(target) for path, target in targets.items()}
    for path in outputs:
        remove_old_drafts(Path(os.path.realpath(path)))
    try:
        for path, draft in drafts.items():
            with _explained(path.parent):
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(outputs[path])
        for path, draft in drafts.items():
            with _explained(path):
                draft.replace(targets[path])
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
    return changed


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None
    except OSError:
        return None


def _refusal(path: Path, sources: Collection[str]) -> Diagnostic | None:
    if sys.platform == "win32" and is_windows_device(path.stem):
        message, hint = "Windows keeps this name for a device.", "Give the ruleset another id."
        return Diagnostic(Code.UNWRITABLE, Span.of_file(str(path)), message, hint)
    if os.path.realpath(path) in sources:
        why = "it is one of the ruleset's sources"
    elif os.path.exists(path) and not _is_generated(_content(path) or b""):
        why = "Rulewright did not generate it"
    else:
        return None
    message = f"The build would overwrite this, and {why}. Nothing was written."
    hint = "Move it away, or choose another folder with `-o`."
    return Diagnostic(Code.UNWRITABLE, Span.of_file(str(path)), message, hint)


def _is_generated(content: bytes) -> bool:
    return GENERATED_MARK.encode() in (content if content.startswith(b"%PDF") else content[:_HEAD])


@contextmanager
def _explained(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        in_the_way = isinstance(error, FileExistsError | NotADirectoryError)
        why = "a file is where the folder should be" if in_the_way else str(error.strerror).lower()
        message, hint = f"The build can't write here: {why}.", "Choose another folder with `-o`."
        fault = Diagnostic(Code.UNWRITABLE, Span.of_file(str(place)), message, hint)
        raise CompileError([fault]) from None
