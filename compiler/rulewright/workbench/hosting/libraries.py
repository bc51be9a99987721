"""The installed Python libraries that go into an export, and their licences."""

from __future__ import annotations

import re
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

_NOT_PURE = "rpds-py"  # `page/tools/rpds.py` stands in for it
_LICENCE = re.compile("licen[cs]e|copying|notice", re.I)


@cache
def libraries() -> list[Distribution]:
    """All that the compiler needs without its extras."""
    found = {"rulewright": distribution("rulewright")}
    pending = list(found.values())
    while pending:
        for requirement in pending.pop().requires or ():
            name = re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")
            if name not in (*found, _NOT_PURE) and "extra ==" not in requirement:
                with suppress(PackageNotFoundError):  # it is for another platform
                    found[name] = distribution(name)
                    pending.append(found[name])
    return [found[name] for name in sorted(found) if name != "rulewright"]


def library_files() -> Iterator[tuple[str, Path]]:
    for library in libraries():
        for file in library.files or ():
            is_code = file.parts[0] != ".." and not file.parts[0].endswith(".dist-info")
            is_needed = not {"tests", "benchmarks", "__pycache__"} & set(file.parts)
            if is_code and is_needed and file.suffix not in (".so", ".pyd", ".pyi", ".c"):
                yield file.as_posix(), Path(file.locate())


def python_notices() -> Iterator[str]:
    own = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    terms = own.read_text("utf-8") if own.is_file() else "https://docs.python.org/3/license.html"
    yield f"Python, which Pyodide contains (PSF-2.0)\n\n{terms}"
    for library in libraries():
        about = library.metadata
        named = about["License-Expression"] or (about["License"] or "").partition("\n")[0]
        listed = (f for f in library.files or () if f.parts[0].endswith(".dist-info"))
        texts = (f.read_text("utf-8").strip() for f in listed if _LICENCE.search(f.name))
        yield "\n\n".join([f"{library.name} {library.version} {named}".strip(), *texts])
