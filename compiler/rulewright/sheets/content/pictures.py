"""Pictures from a ruleset's own folder."""

from __future__ import annotations

import re
from pathlib import PurePath
from urllib.parse import unquote

from rulewright.diagnostics import Code, Diagnostic, Span
from rulewright.files import Files
from rulewright.sheets import document as doc
from rulewright.syntax import MOST_BYTES

_SIGNATURES = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"RIFF....WEBP",
    "svg+xml": rb"[^\0]{0,2000}<svg[\s>]",
}


class Pictures:
    """One that can't be had is printed as its description, with a warning."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.warnings: dict[str, Diagnostic] = {}

    def find(self, address: str, description: str, place: Span) -> doc.Picture | None:
        """The address is relative to the file in which it is written."""
        folder = PurePath(place.source.path).parent
        path = str(folder / unquote(address))
        found = self._read(path, str(folder), address)
        if isinstance(found, str):
            message = f"The picture `{unquote(address)[:80]}` is left out: {found}."
            hint = "Put a PNG, JPEG, GIF, WebP or SVG file in the ruleset's folder, and name that."
            self.warnings.setdefault(path, Diagnostic(Code.NO_PICTURE, place, message, hint))
            return None
        return doc.Picture(description, *found)

    def _read(self, path: str, folder: str, address: str) -> tuple[str, bytes] | str:
        """Its media type and its content, or else why not."""
        if re.match(r"[a-z][a-z0-9+.-]+:|//", address, re.IGNORECASE):
            return "nothing is fetched"
        try:
            real = PurePath(self._files.identity(path))
            if ".." in real.parts or not real.is_relative_to(self._files.identity(folder)):
                return "it is outside the ruleset's folder"
            data = self._files.read(path)
        except (OSError, ValueError) as error:
            return (getattr(error, "strerror", None) or "it can't be read").lower()
        if len(data) > MOST_BYTES:
            return f"it is too large; the limit is {MOST_BYTES // 10**6} MB"
        for form, signature in _SIGNATURES.items():
            if re.match(signature, data, re.DOTALL):
                return f"image/{form}", data
        return "it is not a picture of a known sort"
