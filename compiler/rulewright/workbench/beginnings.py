"""Where a project comes from: a bundled game, an example, or the user's own files."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from importlib.resources import files

from rulewright.authoring.source_text import quoted
from rulewright.caching import Cache
from rulewright.diagnostics import CompileError
from rulewright.files import MemoryFiles, bundled_ids, bundled_path
from rulewright.syntax import RULESET_SUFFIXES, parse_file, tree
from rulewright.workbench.contents import kinds_to_build
from rulewright.workbench.forms.entry_edits import add
from rulewright.workbench.projects import Content, Json, Project, Refusal, bytes_of, content_of

_EXAMPLES = "rulewright.examples"


def starters(cache: Cache) -> Json:
    games = [_starter(game, _header_of(game)) for game in bundled_ids()]
    titles = {each["id"]: each["title"] for each in games}
    examples = []
    for name, content in _examples().items():
        if header := header_in(name, bytes_of(content)):
            examples.append(starter := _starter(name, header))
            titles[header.name.text] = starter["title"]
            bases = " and ".join(titles.get(base.text, base.text) for base in header.bases)
            starter["about"] = starter["about"] or (f"For {bases}." if bases else "A whole game.")
    return {"games": games, "examples": examples}


def _header_of(game: str) -> tree.Header:
    installed, folder = MemoryFiles(), bundled_path(game) or game
    paths = (posixpath.join(folder, name) for name in installed.names_in(folder))
    return next(filter(None, (header_in(path, installed.read(path)) for path in paths)))


def _starter(id_: str, header: tree.Header) -> Json:
    words = "".join(p for p in header.prose.parts if isinstance(p, str)) if header.prose else ""
    first = re.split(r"(?<=[.!?])\s", " ".join(words.replace("*", "").split()))[0]
    return {"id": id_, "title": header.title or header.name.text, "about": first}


def begin(cache: Cache, game: str | None = None, example: str | None = None) -> Json:
    """An example with the files that it needs, or a homebrew with a first entry."""
    if example is not None:
        project = Project({"main": example, "files": _examples()}, cache)
        needed = sorted(set(project.compiled().linked.paths) & set(project.contents))
        return adopt(cache, {path: project.contents[path] for path in needed}, example)
    if game not in bundled_ids():
        raise Refusal(f"There is no game called {game}.")
    main, title = f"my_{game}.rules", f"Homebrew for {_header_of(game).title}"
    text = f"ruleset my_{game} {quoted(title)} extends {game}\n"
    project = Project({"main": main, "files": {main: text}}, cache)
    ruleset = project.program.ruleset
    added = add(project, kinds_to_build(ruleset)[0].name, None)
    return {
        "project": {"main": main, "files": added["files"]},
        "title": title,
        "entry": added["entry"],
    }


def _examples() -> dict[str, Content]:
    found = sorted(files(_EXAMPLES).iterdir(), key=lambda each: each.name)
    return {
        each.name: content_of(each.name, each.read_bytes())
        for each in found
        if each.is_file() and not each.name.endswith(".py")
    }


def decoded(cache: Cache, files: dict[str, Content]) -> Json:
    """Without what archivers add, such as hidden files."""
    contents = {}
    for path, content in files.items():
        parts = path.replace("\\", "/").split("/")
        if all(part and not part.startswith((".", "__MACOSX")) for part in parts):
            contents["/".join(parts)] = content_of(path, bytes_of(content))
    return {"files": contents}


def adopt(cache: Cache, files: dict[str, Content], main: str | None = None) -> Json:
    """Some files as a project. Without `main`, it is the ruleset that no other one extends."""
    contents: dict[str, Content] = decoded(cache, files)["files"]
    found = rulesets_among(contents)
    if main is None:
        bases = (base.text for header in found.values() for base in header.bases)
        extended = {posixpath.basename(base).removesuffix(".rules") for base in bases}
        tops = [src for src, header in found.items() if header.name.text not in extended]
        headless = [path for path in contents if path.lower().endswith(".rules")]
        if not (candidates := tops or list(found) or headless):
            raise Refusal(
                "None of these files is a ruleset. To use a spreadsheet, choose a game, "
                "and then add the file in Write."
            )
        main = candidates[0]
    title = header.title or header.name.text if (header := found.get(main)) else main
    return {"project": {"main": main, "files": contents}, "title": title}


def rulesets_among(contents: dict[str, Content]) -> dict[str, tree.Header]:
    """By SRC, which is a file's folder if other .rules files there share its one header."""
    headers = {path: header_in(path, bytes_of(content)) for path, content in contents.items()}
    found = {}
    for path, header in headers.items():
        folder = posixpath.dirname(path)
        beside = [p for p in headers if posixpath.dirname(p) == folder and p.endswith(".rules")]
        heads_folder = len(beside) > 1 and [each for each in beside if headers[each]] == [path]
        if header:
            found[folder or "." if heads_folder else path] = header
    return found


def header_in(path: str, data: bytes) -> tree.Header | None:
    if path.lower().endswith(RULESET_SUFFIXES):
        with suppress(CompileError):
            declared = parse_file(path, data).declarations
            return next((each for each in declared if isinstance(each, tree.Header)), None)
    return None
