"""The language server: each message of the protocol, answered by the compiler."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as ItemKind
from pygls.lsp.server import LanguageServer

from rulewright import model
from rulewright.diagnostics import CompileError, Span
from rulewright.editor.completion import Completion
from rulewright.editor.formatter import format_source
from rulewright.editor.highlighting import ROLES, highlights
from rulewright.editor.hover import description, hover_at, summary
from rulewright.editor.outline import flattened, outline
from rulewright.editor.places import Places
from rulewright.editor.publishing import Publisher, to_protocol
from rulewright.editor.workspace import Document, Workspace
from rulewright.version import VERSION

_Handler = TypeVar("_Handler", bound=Callable[..., Any])
_HANDLERS: list[tuple[str, object, Callable[..., Any]]] = []
_WATCHED = "**/*.{rules,yaml,yml,json,csv,tsv,txt,xlsx}"
_ITEM_KINDS: dict[type, ItemKind] = {
    type(None): ItemKind.Keyword,
    model.Variable: ItemKind.Variable,
    model.Field: ItemKind.Field,
    model.Const: ItemKind.Constant,
    model.Kind: ItemKind.Class,
    model.Enum: ItemKind.Enum,
    model.EnumValue: ItemKind.EnumMember,
    model.Entry: ItemKind.Value,
    model.Modifier: ItemKind.Interface,
    model.Event: ItemKind.Event,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rulewright", VERSION, types.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self.places = Places()
        self.publisher = Publisher(self.files, self.places, self.text_document_publish_diagnostics)
        self.last_completion: Completion | None = None
        self.was_shut_down = False
        for method, options, handler in _HANDLERS:
            self.feature(method, options)(handler)

    def document(self, identifier: types.TextDocumentIdentifier) -> Document:
        return self.files.document(self.places.path(identifier.uri))

    def fixed_width(self, text: str, formats: object) -> types.MarkupContent:
        if not (isinstance(formats, list | tuple) and types.MarkupKind.Markdown in formats):
            return types.MarkupContent(types.MarkupKind.PlainText, text)
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{text}\n{fence}")

    def client_can(self, path: str) -> Any:
        """A capability by its dotted path, any part of which an editor may leave out."""
        found: object = self.client_capabilities
        for name in path.split("."):
            found = getattr(found, name, None)
        return found


def _on(method: str, options: object = None) -> Callable[[_Handler], _Handler]:
    """pygls passes the server to a handler whose first parameter is called `ls`."""

    def register(handler: _Handler) -> _Handler:
        _HANDLERS.append((method, options, handler))
        return handler

    return register


@_on(types.INITIALIZE)
def _initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.places.codec = ls.workspace.position_codec


@_on(types.INITIALIZED)
def _watch_files(ls: Server, params: types.InitializedParams) -> None:
    if ls.client_can("workspace.did_change_watched_files.dynamic_registration"):
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        options = {"watchers": [{"globPattern": _WATCHED}]}
        ls.client_register_capability(
            types.RegistrationParams([types.Registration("sources", method, options)])
        )


@_on(types.SHUTDOWN)
def _shut_down(ls: Server, params: None) -> None:
    ls.was_shut_down = True


@_on(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    _edit(ls, document.uri, document.version, document.text)


@_on(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if changes := params.content_changes:  # each is the whole text
        _edit(ls, params.text_document.uri, params.text_document.version, changes[-1].text)


def _edit(ls: Server, uri: str, version: int, text: str) -> None:
    ls.files.edit(ls.places.path(uri), text)
    ls.publisher.refresh_soon({uri: version})


@_on(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.files.close(ls.places.path(params.text_document.uri))
    ls.publisher.refresh_soon({})


@_on(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.publisher.refresh_soon({})


@_on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.publisher.refresh_soon({})


@_on(
    types.TEXT_DOCUMENT_COMPLETION,
    types.CompletionOptions(trigger_characters=["."], resolve_provider=True),
)
def _complete(ls: Server, params: types.CompletionParams) -> types.CompletionList:
    path = ls.places.path(params.text_document.uri)
    offset = ls.places.offset(ls.files.source(path), params.position)
    found = ls.last_completion = ls.files.complete(path, offset)
    replaced = ls.places.range(found.replaced)
    # An editor filters by what is typed from the start of the range, which may be a quote.
    quote = '"' if found.replaced.text.startswith('"') else ""
    items = [
        types.CompletionItem(
            label=each.label,
            kind=_ITEM_KINDS.get(type(each.target), ItemKind.Function),
            detail=(summary(each.target) if each.target else None) or None,
            sort_text=f"{place:05}",
            filter_text=quote + each.label,
            text_edit=types.TextEdit(replaced, each.text),
            data=place,
        )
        for place, each in enumerate(found.suggestions)
    ]
    return types.CompletionList(is_incomplete=False, items=items)


@_on(types.COMPLETION_ITEM_RESOLVE)
def _document_suggestion(ls: Server, item: types.CompletionItem) -> types.CompletionItem:
    formats = ls.client_can("text_document.completion.completion_item.documentation_format")
    if found := ls.last_completion:
        for place, each in enumerate(found.suggestions):
            if (place, each.label) == (item.data, item.label) and each.target:
                text = description(each.target, found.program)
                item.documentation = ls.fixed_width(text, formats)
    return item


@_on(types.TEXT_DOCUMENT_HOVER)
def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = ls.document(params.text_document)
    offset = ls.places.offset(document.file.source, params.position)
    if not (found := hover_at(document, offset)):
        return None
    span, text = found
    formats = ls.client_can("text_document.hover.content_format")
    return types.Hover(ls.fixed_width(text, formats), ls.places.range(span))


@_on(types.TEXT_DOCUMENT_DEFINITION)
def _definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    document = ls.document(params.text_document)
    span = document.definition_at(ls.places.offset(document.file.source, params.position))
    return ls.places.location(span) if span else None


@_on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(
    ls: Server, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    symbols = outline(ls.document(params.text_document).file, ls.places)
    if ls.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return symbols
    return list(flattened(symbols, params.text_document.uri))


@_on(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(ROLES, []))
def _highlight(ls: Server, params: types.SemanticTokensParams) -> types.SemanticTokens:
    data: list[int] = []
    last = types.Position(0, 0)
    for span, role in highlights(ls.document(params.text_document)):
        start = ls.places.position(span.source, span.start)
        column = start.character - (last.character if start.line == last.line else 0)
        length = ls.places.codec.client_num_units(span.text)
        data += [start.line - last.line, column, length, ROLES.index(role), 0]
        last = start
    return types.SemanticTokens(data)


@_on(types.TEXT_DOCUMENT_FORMATTING)
def _format(ls: Server, params: types.DocumentFormattingParams) -> list[types.TextEdit] | None:
    source = ls.files.source(ls.places.path(params.text_document.uri))
    try:
        text = format_source(source)
    except CompileError:
        return None
    whole = ls.places.range(Span(source, 0, len(source.text)))
    return [types.TextEdit(whole, text)] if text != source.text else []


@_on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _quick_fixes(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri, wanted = params.text_document.uri, params.range
    actions = []
    for diagnostic in ls.document(params.text_document).analysis.diagnostics:
        place = ls.places.location(diagnostic.span)
        first, last = place.range.start.line, place.range.end.line
        on_these_lines = first <= wanted.end.line and wanted.start.line <= last
        if (fix := diagnostic.quick_fix) and place.uri == uri and on_these_lines:
            changes: dict[str, list[types.TextEdit]] = {}
            for span, text in fix.edits:
                edit = types.TextEdit(ls.places.range(span), text)
                changes.setdefault(ls.places.uri(span.source.path), []).append(edit)
            action = types.CodeAction(
                title=fix.title,
                kind=types.CodeActionKind.QuickFix,
                diagnostics=[to_protocol(diagnostic, ls.places)],
                is_preferred=True,
                edit=types.WorkspaceEdit(changes=changes),
            )
            actions.append(action)
    return actions
