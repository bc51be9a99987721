"""The page, built from its sources with npm, once for each state of them.

`python -m rulewright.workbench.hosting.page` builds it into the package, for a wheel that needs no
Node to serve it.
"""

from __future__ import annotations

import json
import shutil
import subprocess
import sys
import tempfile
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from rulewright.disk import cache_folder
from rulewright.workbench.hosting.libraries import python_notices
from rulewright.workbench.projects import Json, Refusal

SOURCES = Path(str(files("rulewright.page")))
_NOT_SOURCES = shutil.ignore_patterns("node_modules", "built", "__*")
_NO_NODE = (
    "The workbench is put together with Node.js, the first time that it is used. "
    "Install Node.js 20 or later (nodejs.org), open a new terminal, and try again."
)


class Page:
    """A folder with the bundled script and styles, Pyodide, and their notices."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def built(cls, tell: Callable[[str], object] = lambda news: None) -> Page:
        """Raises `Refusal`."""
        name = f"page-{stamp(_sources())}"
        if (shipped := SOURCES / "built" / name).is_dir():
            return cls(shipped)
        if not (kept := cache_folder() / name).is_dir():
            tell("Putting the workbench together, which is done once and takes about a minute…")
            _build(kept)
        return cls(kept)

    def html(self, boot: Json, engine: bytes = b"") -> str:
        script = self._text("page.js")
        return Template((SOURCES / "page.html").read_text("utf-8")).substitute(
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            style=self._text("page.css"),
            boot=json.dumps(boot).replace("<", "\\u003c"),
            engine=b64encode(engine).decode(),
            notices=escape(self.notices()),
        )

    def notices(self) -> str:
        return "\n\n\n".join([self._text("notices.txt"), *python_notices()])

    def _text(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8")


def _sources() -> list[Path]:
    inside = (path for name in ("src", "tools") for path in (SOURCES / name).rglob("*"))
    return [SOURCES / "package-lock.json", *(path for path in inside if path.is_file())]


def stamp(paths: Iterable[Path]) -> str:
    digests = (sha256(path.name.encode() + path.read_bytes()).digest() for path in paths)
    return sha256(b"".join(sorted(digests))).hexdigest()[:16]


def _build(to: Path) -> None:
    with scratch_for(to) as scratch:
        sources = SOURCES
        if not (sources / "node_modules").is_dir():  # only a checkout has its own
            sources = shutil.copytree(SOURCES, scratch / "sources", ignore=_NOT_SOURCES)
            run(
                "npm",
                "ci",
                "--omit=dev",
                "--ignore-scripts",
                "--no-audit",
                "--no-fund",
                cwd=sources,
            )
        run("node", "tools/bundle.mjs", str(scratch / "made"), cwd=sources)


@contextmanager
def scratch_for(to: Path) -> Iterator[Path]:
    """A folder to work in. What is `made` there takes the place of any earlier `to`, whole."""
    try:
        to.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=to.parent) as scratch:
            (made := Path(scratch, "made")).mkdir()
            yield Path(scratch)
            with suppress(OSError):  # another process has just made the same
                made.rename(to)
    except OSError as error:
        raise Refusal(f"The workbench can't be built in {to.parent}: {error}.") from None
    family = sorted(
        to.parent.glob(f"{to.name.partition('-')[0]}-*"), key=lambda p: p.stat().st_mtime
    )
    for stale in family[:-2]:  # the one before may still be in use
        shutil.rmtree(stale, ignore_errors=True)


def run(program: str, *words: str, cwd: Path) -> None:
    if not (found := shutil.which(program)):
        raise Refusal(_NO_NODE)
    done = subprocess.run([found, *words], cwd=cwd, capture_output=True, errors="replace")
    if done.returncode:
        said = "\n".join(line[:300] for line in done.stderr.strip().splitlines()[-20:])
        needs = "It needs Node.js 20 or later and, the first time, the internet."
        raise Refusal(f"The workbench could not be put together. {needs} {program} said:\n{said}")


if __name__ == "__main__":
    shutil.rmtree(SOURCES / "built", ignore_errors=True)
    try:
        _build(SOURCES / "built" / f"page-{stamp(_sources())}")
    except Refusal as refusal:
        sys.exit(str(refusal))
