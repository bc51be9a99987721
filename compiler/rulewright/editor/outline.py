"""The declarations of a file, under their sections."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lsprotocol import types
from lsprotocol.types import SymbolKind

from rulewright.editor.places import Places
from rulewright.syntax import tree

_KINDS: dict[type, SymbolKind] = {
    tree.Header: SymbolKind.Module,
    tree.Section: SymbolKind.Namespace,
    tree.Enum: SymbolKind.Enum,
    tree.Value: SymbolKind.EnumMember,
    tree.Const: SymbolKind.Constant,
    tree.Kind: SymbolKind.Class,
    tree.Field: SymbolKind.Field,
    tree.Entry: SymbolKind.Object,
    tree.Include: SymbolKind.File,
    tree.Modifier: SymbolKind.Interface,
    tree.Event: SymbolKind.Event,
    tree.Example: SymbolKind.Method,
    tree.Layout: SymbolKind.Struct,
}


def outline(file: tree.File, places: Places) -> list[types.DocumentSymbol]:
    top: list[types.DocumentSymbol] = []
    section = None
    for declaration in filter(_has_name, file.declarations):
        symbol = _symbol(declaration, places)
        if section is None or isinstance(declaration, tree.Section):
            top.append(symbol)
        else:
            section.children = [*(section.children or ()), symbol]
            section.range.end = symbol.range.end
        if isinstance(declaration, tree.Section):
            section = symbol
    return top


def flattened(
    symbols: Iterable[types.DocumentSymbol], uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    """For an editor that can't nest them."""
    for symbol in symbols:
        place = types.Location(uri, symbol.range)
        yield types.SymbolInformation(place, symbol.name, symbol.kind, container_name=container)
        yield from flattened(symbol.children or (), uri, symbol.name)


def _has_name(declaration: tree.Declaration) -> bool:
    return bool(declaration.name.text.strip()) and not isinstance(declaration, tree.Condition)


def _symbol(declaration: tree.Declaration, places: Places) -> types.DocumentSymbol:
    members = getattr(declaration, "members", None) or getattr(declaration, "values", ())
    span, name = declaration.span, declaration.name
    return types.DocumentSymbol(
        name=name.text,
        detail=" ".join(span.source.text[span.start : name.span.start].split()) or None,
        kind=_KINDS.get(type(declaration), SymbolKind.Function),
        range=places.range(span),
        selection_range=places.range(name.span),
        children=[_symbol(member, places) for member in members if _has_name(member)] or None,
    )
