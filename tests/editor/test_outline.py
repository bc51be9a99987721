"""What an editor is sent depends on what it says that it can take."""

import sys

import pytest
from lsprotocol import types
from pytest_lsp import make_test_lsp_client

from support import EXAMPLES


@pytest.mark.asyncio
async def test_a_plain_editor_gets_flat_symbols_and_watches_every_data_file():
    client, watched = make_test_lsp_client(), []

    @client.feature(types.CLIENT_REGISTER_CAPABILITY)
    def register(params):
        watched.extend(each.register_options for each in params.registrations)

    await client.start_io(sys.executable, "-m", "rulewright", "lsp")
    watching = types.DidChangeWatchedFilesClientCapabilities(dynamic_registration=True)
    workspace = types.WorkspaceClientCapabilities(did_change_watched_files=watching)
    await client.initialize_session(types.InitializeParams(types.ClientCapabilities(workspace)))
    uri, text = (EXAMPLES / "unsaved.rules").as_uri(), 'ruleset a\nsection "S"\nkind K { n: int }\n'
    opened = types.TextDocumentItem(uri, "rules", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(opened))
    asked = types.DocumentSymbolParams(types.TextDocumentIdentifier(uri))
    symbols = await client.text_document_document_symbol_async(asked)
    await client.shutdown_session()
    await client.stop()
    found = [(each.name, each.container_name, each.location.range.start.line) for each in symbols]
    assert found == [("a", None, 0), ("S", None, 1), ("K", "S", 2), ("n", "K", 2)]
    assert all(suffix in str(watched) for suffix in ("csv", "tsv", "txt", "xlsx", "yaml", "json"))
