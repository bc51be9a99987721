"""`rulewright lsp` as a process, driven over standard input and output by a real client."""

import asyncio
import shutil
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, client_capabilities

from support import BRAWL, EXAMPLES, ROOT

pytestmark = pytest.mark.asyncio(loop_scope="module")

SERVER = ClientServerConfig(server_command=[sys.executable, "-m", "rulewright", "lsp"])
HEADER = 'ruleset inn "The Inn" extends brawl\n'
STORM = (EXAMPLES / "storm_school.rules").read_text("utf-8")


@pytest_lsp.fixture(config=SERVER, scope="module", loop_scope="module")
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = client_capabilities("visual-studio-code")
    capabilities.workspace.did_change_watched_files.dynamic_registration = False
    server = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.legend = server.capabilities.semantic_tokens_provider.legend.token_types
    yield
    await lsp_client.shutdown_session()


class Buffer:
    """A document that is open in the client. It is on the disk only if a test puts it there."""

    def __init__(self, client, uri, text):
        self.client, self.uri, self.text, self.version = client, uri, text, 1
        self.id = types.TextDocumentIdentifier(uri)
        client.diagnostics.pop(uri, None)
        item = types.TextDocumentItem(uri, "rulewright", 1, text)
        client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def edit(self, old, new):
        assert old in self.text
        self.text, self.version = self.text.replace(old, new), self.version + 1
        self.client.diagnostics.pop(self.uri, None)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri),
                [types.TextDocumentContentChangeWholeDocument(self.text)],
            )
        )

    def close(self):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id))

    def at(self, marked):
        """The position of `|`, given the text around it."""
        before = self.text[: self.text.index(marked.replace("|", "")) + marked.index("|")]
        return types.Position(before.count("\n"), units(before.rpartition("\n")[2]))

    async def diagnostics(self, count):
        return await diagnostics(self.client, self.uri, count)

    async def hover(self, marked):
        params = types.HoverParams(self.id, self.at(marked))
        return await self.client.text_document_hover_async(params)

    async def definition(self, marked):
        params = types.DefinitionParams(self.id, self.at(marked))
        return await self.client.text_document_definition_async(params)


@pytest.fixture
def open_(client, tmp_path):
    shutil.copy(BRAWL, tmp_path)
    buffers = []

    def open_buffer(text, name="inn.rules"):
        uri = name if name.startswith("untitled:") else (tmp_path / name).as_uri()
        buffers.append(Buffer(client, uri, text))
        return buffers[-1]

    yield open_buffer
    for buffer in buffers:
        buffer.close()
    assert (client.error, client.messages) == (None, [])


async def diagnostics(client, uri, count):
    async with asyncio.timeout(30):
        while uri not in client.diagnostics or len(client.diagnostics[uri]) != count:
            await asyncio.sleep(0.01)
    return client.diagnostics[uri]


def units(text):
    return len(text.encode("utf-16-le")) // 2


def text_at(text, range_):
    assert range_.start.line == range_.end.line
    line = text.split("\n")[range_.start.line].encode("utf-16-le")
    return line[2 * range_.start.character : 2 * range_.end.character].decode("utf-16-le")


async def test_diagnostics_follow_unsaved_text(open_):
    buffer = open_(HEADER + "weapon Mug { with Hevy }\n")
    (found,) = await buffer.diagnostics(1)
    assert (found.code, found.severity) == ("unknown-modifier", types.DiagnosticSeverity.Error)
    assert "Did you mean `Heavy`?" in found.message
    buffer.edit("Hevy", "Heavy")
    assert (await buffer.diagnostics(1))[0].message.startswith("A heavy weapon needs both hands.")
    buffer.edit("Heavy", "Gilded")
    await buffer.diagnostics(0)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_columns_count_utf_16_units(open_, line_end):
    text = HEADER + '# \u2028\x0c\nweapon "🎲घंटी🎲" { price: nowhere, damage: d6, with Gilded }\n'
    buffer = open_(text.replace("\n", line_end))
    (found,) = await buffer.diagnostics(1)
    assert found.range.start == types.Position(2, len('weapon "घंटी" { price: ') + 4)
    assert text_at(buffer.text, found.range) == "nowhere"
    assert text_at(buffer.text, (await buffer.hover("with |Gilded")).range) == "Gilded"
    assert await buffer.hover("wit|h Gilded") is None


async def test_a_failing_example_is_reported(open_):
    buffer = open_(HEADER + 'example "Sums" { expect target == 8 }\n')
    assert (await buffer.diagnostics(1))[0].code == "example"


async def test_base_entries_that_an_override_breaks_are_reported(open_):
    buffer = open_(HEADER + "extend kind Weapon { require price > 0 }\n")
    (found,) = await buffer.diagnostics(1)
    assert (found.code, found.severity) == ("broken-base-entry", types.DiagnosticSeverity.Warning)
    assert found.related_information[0].location.uri.endswith("/brawl.rules")


async def test_an_edit_shows_in_the_other_files_of_a_folder(open_, client, tmp_path):
    folder = tmp_path / "my gäme"
    folder.mkdir()
    (folder / "1.rules").write_text('ruleset game "Game"\nconst a = b\n')
    other = (folder / "1.rules").as_uri()
    buffer = open_("const b = 1\n", "my gäme/2.rules")
    await buffer.diagnostics(0)
    assert not client.diagnostics.get(other)
    buffer.edit("const b", "const c")
    assert (await diagnostics(client, other, 1))[0].range.start == types.Position(1, 10)
    buffer.edit("const c", "const b")
    await diagnostics(client, other, 0)


async def test_a_homebrew_follows_its_base_in_a_buffer_and_on_the_disk(open_, client, tmp_path):
    homebrew = open_(HEADER + "const a = most_luck + new\n")
    await homebrew.diagnostics(1)
    brawl = Path(BRAWL).read_text("utf-8")
    base = open_(brawl + "const new = 1\n", "brawl.rules")
    await homebrew.diagnostics(0)
    base.close()
    await homebrew.diagnostics(1)
    (tmp_path / "brawl.rules").write_text(brawl + "const new = 2\n", "utf-8")
    change = types.FileEvent(base.uri, types.FileChangeType.Changed)
    client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    await homebrew.diagnostics(0)


async def test_closing_a_file_clears_its_diagnostics(open_):
    buffer = open_(HEADER + "const a = (\n")
    await buffer.diagnostics(1)
    buffer.close()
    await buffer.diagnostics(0)


async def test_a_buffer_with_no_file(open_):
    buffer = open_('ruleset a "A" extends edge\nconst b = nowhere\n', "untitled:Untitled-1")
    assert (await buffer.diagnostics(1))[0].code == "unknown-name"


async def test_completion_in_a_file_that_does_not_parse(open_, client):
    buffer = open_(STORM + 'technique "🌊" { style: Aura, with Range, Damage In')
    position = buffer.at("Range, Damage In|")
    found = await client.text_document_completion_async(types.CompletionParams(buffer.id, position))
    items = {item.label: item for item in found.items}
    assert text_at(buffer.text, items["Damage Increase"].text_edit.range) == "Damage In"
    assert items["Damage Increase"].text_edit.new_text == "Damage Increase"
    resolved = await client.completion_item_resolve_async(items["Siphoning"])
    assert "regains half of the damage" in resolved.documentation.value


async def test_hover_gives_the_prose_and_the_breakdown(open_):
    buffer = open_(HEADER + "## Of pewter.\nweapon Mug { price: 1, with Well Balanced 2 }\n(")
    shown = (await buffer.hover("M|ug")).contents.value
    rows = [line.split() for line in shown.splitlines()]
    assert "Of pewter." in shown
    assert ["price:", "5"] in rows
    assert ["+4", "Well", "Balanced", "2"] in rows
    assert "adds 1 to the attack roll" in (await buffer.hover("Well| Balanced")).contents.value


async def test_hover_explains_a_built_in(open_):
    buffer = open_(HEADER + "const pool = again(5d10, on: 10)\n")
    shown = (await buffer.hover("ag|ain")).contents.value
    assert "again(dice, [depth], [on]) -> dice" in shown and "a further die" in shown


async def test_hover_when_nothing_can_run(open_):
    buffer = open_(HEADER + "## Of {a}.\nconst a = nowhere\nrule f(var b: 0..3) { b += a }\n")
    assert "Of {a}." in (await buffer.hover("+= |a")).contents.value
    assert "var b: 0..3" in (await buffer.hover("|b +=")).contents.value


@pytest.mark.parametrize(
    ("marked", "name", "line_starts", "bundled"),
    [
        ("Range, Siph|oning", "Siphoning", "modifier Siphoning", False),
        ("Knock|back", "Knockback", "modifier Knockback", True),
        ("on |dealt", "dealt", "event dealt", True),
        ("const |improvise_penalty", "improvise_penalty", "const improvise_penalty", True),
        ("extends |islands", "islands", "ruleset islands", True),
    ],
)
async def test_go_to_definition(open_, marked, name, line_starts, bundled):
    buffer = open_(STORM)
    found = await buffer.definition(marked)
    path = Path(to_fs_path(found.uri))
    assert path.parent == ROOT / "rulesets/islands" if bundled else found.uri == buffer.uri
    text = path.read_text("utf-8") if bundled else buffer.text
    assert text_at(text, found.range) == name
    assert line_starts in text.split("\n")[found.range.start.line]


async def test_outline(open_, client):
    buffer = open_(
        HEADER + 'const broken = )\nsection "Drink"\nkind Ale { price: int\n require price > 0 }\n'
        'ale "Old Ale" { price: 1 }\n'
    )
    params = types.DocumentSymbolParams(buffer.id)
    header, section = await client.text_document_document_symbol_async(params)
    kind, entry = section.children
    assert (header.name, section.name, section.range.end.line) == ("inn", "Drink", 5)
    assert (kind.name, [field.name for field in kind.children]) == ("Ale", ["price"])
    assert (entry.name, entry.detail) == ("Old Ale", "ale")


async def test_semantic_highlighting(open_, client):
    buffer = open_(
        HEADER + '## 🎲 {target}\n## up.\nweapon "🎲" { damage: d6, with Well Balanced 2 } # why\n'
        "rule table(on: int) -> Rank { return max(on, Green) }\nif ("
    )
    found = await client.text_document_semantic_tokens_full_async(
        types.SemanticTokensParams(buffer.id)
    )
    line, column, seen = 0, 0, []
    for index in range(0, len(found.data), 5):
        down, right, length, role, _ = found.data[index : index + 5]
        line, column = line + down, right + (0 if down else column)
        range_ = types.Range(types.Position(line, column), types.Position(line, column + length))
        seen.append(f"{text_at(buffer.text, range_)}={client.legend[role]}")
    assert seen == [
        *("ruleset=keyword", '"The Inn"=string', "extends=keyword"),
        *("## 🎲 {=string", "target=variable", "}=string", "## up.=string"),
        *("weapon=class", '"🎲"=enumMember', "damage=property", "d6=number", "with=keyword"),
        *("Well Balanced=decorator", "2=number", "# why=comment"),
        *("rule=keyword", "table=function", "on=variable", "int=type", "Rank=enum"),
        *("return=keyword", "max=function", "on=variable", "Green=enumMember", "if=keyword"),
    ]


async def test_formatting(open_, client):
    buffer = open_('ruleset  a\nconst b="🎲"')
    params = types.DocumentFormattingParams(buffer.id, types.FormattingOptions(8, False))
    (edit,) = await client.text_document_formatting_async(params)
    assert edit.new_text == 'ruleset a\n\nconst b = "🎲"\n'
    assert edit.range == types.Range(types.Position(0, 0), types.Position(1, 12))
    buffer.edit("b=", "b=(")
    assert not await client.text_document_formatting_async(params)


async def test_did_you_mean_is_a_quick_fix(open_, client):
    buffer = open_(HEADER + 'weapon "🎲" { with Well Balancd 2 }\nconst a = targt\n')
    found, _ = await buffer.diagnostics(2)
    params = types.CodeActionParams(buffer.id, found.range, types.CodeActionContext([found]))
    (action,) = await client.text_document_code_action_async(params)
    (edit,) = action.edit.changes[buffer.uri]
    mended = buffer.text.replace(text_at(buffer.text, edit.range), edit.new_text)
    assert mended == buffer.text.replace("Balancd", "Balanced")
    assert action.kind == types.CodeActionKind.QuickFix
