"""Turns a document of any format into a header and entries."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright.diagnostics import Code, CompileError, Diagnostic, Note, Span, nearest
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.data import pieces
from rulewright.syntax.data.key_sources import KeyMapper

SETTINGS = ("author", "version", "licence", "license")
HEADER_KEYS = ("ruleset", "title", "extends", "about", *SETTINGS)

_Pairs = dict[str, tuple[tree.Name, tree.Expr]]  # by the loose form of each key
_EXAMPLE = "Each entry starts with `- name:`, and has a `field: value` on each line after it."


def ruleset_file(document: tree.Expr) -> tree.File:
    """A file that is a whole ruleset: a header, and a list of entries under each kind's name."""
    shaper = _Shaper(document)
    pairs = shaper.pairs(document) if isinstance(document, tree.Record) else {}
    if "ruleset" not in pairs:
        slip = nearest("ruleset", (key.text for key, _ in pairs.values()))
        span = pairs[_label_key(slip)][0].span if slip else Span(document.span.source, 0, 0)
        hint = "Give it `ruleset` (an id) and `extends` (a game), or `include` it in a .rules file."
        shaper.report(span, "This file has no `ruleset` key.", hint, Code.HEADER)
        return shaper.file
    shaper.header(pairs)
    for loose, (key, value) in pairs.items():
        if loose in HEADER_KEYS or loose == "$schema":
            continue
        if isinstance(value, tree.Cell) and value.text:
            guess = nearest(key.text, HEADER_KEYS)
            hint = "If it is a kind, list entries under it."
            if guess:
                hint = f"Did you mean `{guess}`?"
            message = f"A ruleset has no setting `{key.text}`."
            unknown = Diagnostic(Code.UNKNOWN_FIELD, key.span, message, hint, fix=guess)
            shaper.file.diagnostics.append(unknown)
        else:
            shaper.entries(key, value)
    return shaper.file


def included_file(document: tree.Expr, include: tree.Include) -> tree.File:
    """Entries of one kind, which may stand under its name. They take the `include`'s prefixes."""
    shaper = _Shaper(document, None if include.sources is None else KeyMapper(include.sources))
    if include.prose:
        name = tree.Name(include.span, "")
        shaper.file.declarations.append(tree.Paragraph(include.span, name, prose=include.prose))
    pairs = shaper.pairs(document) if isinstance(document, tree.Record) else {}
    kind = _label_key(include.kind.text)
    if _is_empty(document):
        message = f"`{include.name.text}` is empty, so it adds no entries."
        hint = "Save it again. If it is meant to be empty, write `[]` in it."
        shaper.report(include.name.span, message, hint, Code.DATA_LEFT_OUT)
    elif "ruleset" in pairs:
        hint = "Name it after `extends`, rather than including it."
        shaper.report(pairs["ruleset"][0].span, "This file is a ruleset of its own.", hint)
    elif kind in pairs and "name" not in pairs:
        included = f"This file is included as {include.kind.text}"
        for loose, (key, _) in pairs.items():
            if loose not in (kind, "$schema") and not shaper.mapper:
                message = f"{included}, so it can't have `{key.text}`."
                shaper.report(key.span, message, "Put each kind in a file of its own.")
        shaper.entries(include.kind, pairs[kind][1])
    else:
        shaper.entries(include.kind, document)
    for declaration in shaper.file.declarations:
        if isinstance(declaration, tree.Entry):
            declaration.prefixes = include.prefixes | declaration.prefixes
            declaration.include = include
    if shaper.mapper and (faults := list(shaper.mapper.faults())):
        raise CompileError(faults)
    return shaper.file


def name_keys(kind: tree.Name) -> list[str]:
    """Where there is no `name`, the names may be headed by what they name."""
    return ["name", _label_key(f"{kind.text} name"), _label_key(kind.text)]


def _base(cell: tree.Cell) -> tree.Name:
    is_path = any(mark in cell.text for mark in "./\\")
    return tree.Phrase(cell.span, cell.text) if is_path else tree.Name(cell.span, cell.text)


def _waiver(line: tree.Cell) -> tuple[tree.Name | None, tree.Expr]:
    """The parts of `condition: why`."""
    if (colon := line.text.find(":")) > 0:
        return pieces.piece(line, 0, colon), pieces.piece(line, colon + 1)
    return None, line


def _is_empty(node: tree.Expr) -> bool:
    return isinstance(node, tree.Literal) or (isinstance(node, tree.Cell) and not node.text)


class _Shaper:
    def __init__(self, document: tree.Expr, mapper: KeyMapper | None = None) -> None:
        self.mapper = mapper
        self._spare: set[tree.Name] = set()  # keys
        self.file = tree.File(document.span.source, [], [])

    def report(self, span: Span, message: str, hint: str | None, code: Code = Code.DATA) -> None:
        self.file.diagnostics.append(Diagnostic(code, span, message, hint))

    def pairs(self, record: tree.Record) -> _Pairs:
        pairs: _Pairs = {}
        for pair in record.fields:
            assert pair.name
            if isinstance(pair, tree.Spare):
                self._spare.add(pair.name)
            loose = _label_key(pair.name.text)
            loose = "with" if loose == "modifiers" else loose
            first, _ = pairs.setdefault(loose, (pair.name, pair.value))
            if first is not pair.name and not (
                pair.name in self._spare and first not in self._spare
            ):
                note = Note(first.span, "The first is here.")
                message = f"`{pair.name.text}` is given twice."
                hint = "If a new entry starts here, mark its start." if loose == "name" else None
                twice = Diagnostic(Code.DUPLICATE, pair.name.span, message, hint, (note,))
                self.file.diagnostics.append(twice)
        return pairs

    def header(self, pairs: _Pairs) -> None:
        key, _ = pairs["ruleset"]
        id_, title = self._cell(pairs, "ruleset"), self._cell(pairs, "title")
        if id_ is None:
            self.report(key.span, "This ruleset needs an id.", "Try `my_game`.", Code.HEADER)
            return
        named = (self._scalar(item, "A base") for item in self._items(pairs.get("extends")))
        bases = [_base(cell) for cell in named if cell]
        settings = [
            tree.Argument(cell.span, tree.Name(pairs[name][0].span, name), cell)
            for name in SETTINGS
            if (cell := self._cell(pairs, name))
        ]
        name = pieces.unquoted(id_)
        header = tree.Header(key.span.to(id_.span), name, title and title.text, bases, settings)
        header.prose = self._prose(pairs)
        self.file.declarations.append(header)

    def entries(self, kind: tree.Name, node: tree.Expr) -> None:
        """A list of entries, a single one, or each under its name."""
        if isinstance(node, tree.ListOf):
            for item in node.items:
                if isinstance(item, tree.Record):
                    self._entry(kind, item.span, self._entry_pairs(item))
                elif isinstance(item, tree.Cell) and item.text and ":" not in item.text:
                    self._entry(kind, item.span, {"name": (item, item)})
                elif not _is_empty(item):
                    self.report(item.span, "I expected an entry here.", _EXAMPLE)
        elif isinstance(node, tree.Record):
            pairs = self.pairs(node)
            if "name" in pairs:
                self._entry(kind, node.span, self._entry_pairs(node))
                return
            for key, value in pairs.values():
                self._named_entry(kind, key, value)
        elif not _is_empty(node):
            self.report(node.span, f"I expected a list of `{kind.text}` entries here.", _EXAMPLE)

    def _entry_pairs(self, record: tree.Record) -> _Pairs:
        return self.pairs(self.mapper.entry(record) if self.mapper else record)

    def _named_entry(self, kind: tree.Name, name: tree.Name, body: tree.Expr) -> None:
        pairs = self._entry_pairs(body) if isinstance(body, tree.Record) else {}
        if not isinstance(body, tree.Record) and not _is_empty(body):
            self.report(name.span, "I expected an entry here.", _EXAMPLE)
        elif "name" in pairs and "id" in pairs:
            self.report(name.span, "This entry has a `name` and an `id` besides this.", _EXAMPLE)
        else:
            pairs["id" if "name" in pairs else "name"] = name, name
            self._entry(kind, name.span.to(body.span), pairs)

    def _entry(self, kind: tree.Name, span: Span, pairs: _Pairs) -> None:
        if key := next((each for each in name_keys(kind) if each in pairs), None):
            pairs["name"] = pairs.pop(key)
        if "name" not in pairs or _is_empty(pairs["name"][1]):
            slip = "name" not in pairs and nearest("name", (k.text for k, _ in pairs.values()))
            hint = f"Should `{slip}` be `name`?" if slip else None
            self.report(span, "This entry has no name.", hint, Code.MISSING_FIELD)
            return
        name, id_ = self._cell(pairs, "name"), self._cell(pairs, "id")
        if name is None:
            return
        name = tree.Cell(name.span, " ".join(pieces.unquoted(name).text.split()))
        special = ("name", "id", "about", "override", "errata")
        fields, uses = self._body({key: pair for key, pair in pairs.items() if key not in special})
        entry = tree.Entry(span, name, kind, id_, fields, uses, list(self._errata(pairs)))
        entry.prose = self._prose(pairs)
        if flag := self._cell(pairs, "override"):
            if (word := flag.text.casefold()) in pieces.YES:
                entry.prefixes["override"] = flag.span
            elif word not in pieces.NO:
                self.report(flag.span, "`override` must be yes or no.", None, Code.TYPE)
        self.file.declarations.append(entry)

    def _body(self, pairs: _Pairs) -> tuple[list[tree.Argument], list[tree.Use]]:
        fields = [
            (tree.Spare if key in self._spare else tree.Argument)(key.span, key, self._value(value))
            for loose, (key, value) in pairs.items()
            if loose != "with"
        ]
        return fields, [use for item in self._items(pairs.get("with")) for use in self._uses(item)]

    def _value(self, node: tree.Expr) -> tree.Expr:
        if isinstance(node, tree.ListOf):
            return tree.ListOf(node.span, [self._value(item) for item in node.items])
        if isinstance(node, tree.Record):
            return tree.Record(node.span, *self._body(self.pairs(node)))
        return node

    def _items(self, pair: tuple[tree.Name, tree.Expr] | None) -> list[tree.Expr]:
        node = pair and pair[1]
        if node is None or _is_empty(node):
            return []
        if isinstance(node, tree.Cell):
            return [] if node.text.casefold() in pieces.NOTHING else list(pieces.split(node))
        items = node.items if isinstance(node, tree.ListOf) else [node]
        return [item for item in items if not _is_empty(item)]

    def _uses(self, node: tree.Expr) -> Iterator[tree.Use]:
        if isinstance(node, tree.Cell):
            yield from map(pieces.use, [node] if node.quoted else pieces.split(node))
        elif isinstance(node, tree.Record):
            for pair in node.fields:
                assert pair.name
                yield tree.Use(pair.span, pair.name, self._arguments(pair.value))
        else:
            self.report(node.span, "I expected a modifier here.", "Remove the inner brackets.")

    def _arguments(self, node: tree.Expr) -> list[tree.Argument]:
        if isinstance(node, tree.Record):
            return [tree.Argument(k.span, k, self._value(v)) for k, v in self.pairs(node).values()]
        if _is_empty(node):
            return []
        values = node.items if isinstance(node, tree.ListOf) else [node]
        return [tree.Argument(value.span, None, self._value(value)) for value in values]

    def _errata(self, pairs: _Pairs) -> Iterator[tree.Erratum]:
        if "errata" not in pairs or _is_empty(node := pairs["errata"][1]):
            return
        waivers: list[tuple[tree.Name | None, tree.Expr]] = [(None, node)]
        if isinstance(node, tree.Record):
            waivers = [(pair.name, pair.value) for pair in node.fields]
        elif isinstance(node, tree.Cell):
            waivers = [_waiver(line) for line in pieces.split(node, "\n")]
        for condition, why in waivers:
            if condition and isinstance(why, tree.Cell) and why.text:
                yield tree.Erratum(condition.span, condition, why.text)
            else:
                hint = "Write `condition: the reason`."
                self.report(why.span, "An erratum names a condition, and says why.", hint)

    def _prose(self, pairs: _Pairs) -> tree.Text | None:
        """Braces in data are plain text."""
        about = (
            self._scalar(pieces.paragraphs(pairs["about"][1]), "`about`")
            if "about" in pairs
            else None
        )
        return about and tree.Text(about.span, [about.text])

    def _cell(self, pairs: _Pairs, key: str) -> tree.Cell | None:
        return self._scalar(pairs[key][1], f"`{key}`") if key in pairs else None

    def _scalar(self, node: tree.Expr, what: str) -> tree.Cell | None:
        if isinstance(node, tree.ListOf | tree.Record):
            hint = "If the brackets or the colon are part of it, put the whole text in quotes."
            self.report(node.span, f"{what} must be a text.", hint, Code.TYPE)
        return node if isinstance(node, tree.Cell) and node.text else None
