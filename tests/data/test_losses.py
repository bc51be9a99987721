"""Nothing in a data file vanishes or changes without a word."""

from random import Random

import pytest
import yaml

from rulewright.diagnostics import Source
from rulewright.syntax import decode, tree
from rulewright.syntax.data.yaml_reader import read_yaml
from support import cli


def read(folder, name, content):
    """The names of the tools, and the warnings."""
    found = folder.analyse(name, content)
    assert not found.failed
    return [tool.name for tool in found.program.module.Tool.entries.values()], found.diagnostics


@pytest.mark.parametrize("header", ["name,count", "name,count,mark"])
def test_a_row_above_the_header_is_named(folder, header):
    names, (warning,) = read(folder, "t.csv", f"My tools\nClub,3\n{header}\nAwl,1\n")
    assert (warning.code, warning.span.text) == ("data-left-out", "Club,3")
    assert "`Club`" in warning.message
    assert "Awl" in names and "Club" not in names


@pytest.mark.parametrize("name", ["t.json", "t.yaml"])
@pytest.mark.parametrize("content", ["", " \n", "null", b"\xef\xbb\xbf"])
def test_an_empty_file_gets_a_warning(folder, name, content):
    assert [code for code, _, _ in folder.faults(name, content)] == ["data-left-out"]
    assert folder.faults(name, "[]") == []


@pytest.mark.parametrize("name", ["t.json", "t.yaml"])
def test_null_is_a_blank(folder, name):
    text = '[{"name": "A", "count": null, "mark": null, "metal": null, "about": null}]'
    (tool,) = folder.tools(name, text)
    assert (tool.count, tool.mark, tool.metal.name) == (0, "plain", "Iron")


def test_null_is_none_where_that_fits(folder):
    folder.write("k.json", '[{"name": "A", "n": null, "with": [{"M": {"level": null}}]}]')
    text = """ruleset brew
        kind K { n: int? = 3, m: int = 0 }
        modifier M(level: int = 2) on K { m += level }
        include "k.json" as K"""
    entry = folder.analyse("brew.rules", text).program.module.K.entries["A"]
    assert (entry.n, entry.m) == (None, 2)


@pytest.mark.parametrize(
    ("word", "encoding", "as_read"), [("Épée", "cp1252", "Épée"), ("Меч", "cp1251", "Ìå÷")]
)
@pytest.mark.parametrize(
    ("name", "text"),
    [("t.csv", "name\n{}\n"), ("brew.rules", 'ruleset brew extends forge\ntool "{}"\n')],
)
def test_what_is_not_unicode_gets_a_warning(folder, name, text, word, encoding, as_read):
    names, (warning,) = read(folder, name, text.format(word).encode(encoding))
    assert (warning.code, warning.span.text) == ("encoding", as_read)
    assert as_read in names and "UTF-8" in warning.hint


def test_short_files_of_symbols_are_read_as_they_were_saved():
    words = [
        "Épée",
        "Größe",
        "Меч",
        "剣の道",
        "🔥",
        "×",
        "½",
        "—",
        "“so”",
        "€5",
        "═══",
        "سيف",
        "Axe",
    ]
    frames = ["name\n{}\n", "name,n\n{},3\n{},4\n", 'ruleset a "{}"', '[{{"name": "{}"}}]']
    random = Random(1)
    for _ in range(300):
        text = random.choice(frames).format(*random.choices(words, k=2))
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
            if (data := text.encode(encoding, "replace")).decode(encoding) == text:
                assert decode("t", data).text == text, encoding


def test_fmt_keeps_the_letters_of_a_file_that_is_not_unicode(tmp_path):
    path = tmp_path / "ru.rules"
    path.write_bytes('ruleset   ru "Меч"\n'.encode("cp1251"))
    status, _, err = cli("fmt", path)
    assert (status, path.read_bytes().decode("cp1251")) == (0, 'ruleset ru "Меч"\n')
    assert "warning[encoding]" in err


def plain(node):
    if isinstance(node, tree.Record):
        return {pair.name.text: plain(pair.value) for pair in node.fields}
    return list(map(plain, node.items)) if isinstance(node, tree.ListOf) else node.text


@pytest.mark.parametrize(
    "text",
    [
        "- about: a word\n    — or so he says.\n  name: Axe\n",
        '- about: "He called it\n    “the widow”\n    and laughed."\n',
        "- about: 'It''s\n    “so”\n    • and: “so”'\n",
        "- about:\n    First\n    – second\n",
        "- about: |-\n    a\n    \tb\n    \u00a0c\n    d:\te\n",
        "- about: 10\u00a0kg, 剣\u3000道\n  mark: ['a, “b”, c', \"d,\u00a0e\"]\n",
        "- — a dash\n",
    ],
)
def test_a_text_in_yaml_is_as_pyyaml_reads_it(text):
    assert plain(read_yaml(Source("t.yaml", text))) == yaml.safe_load(text)


def test_whatever_pyyaml_writes_is_read_back():
    words = ["—", "–", "•", "-", "“so”", "‘so’", "it's", '"', "a:", "#", "[x]", "1\u00a0m", "a\tb"]
    random = Random(1)

    def text():
        return " ".join(["A", *random.choices([*words, "word", "line\nbreak"], k=12), "z"])

    for _ in range(400):
        entries = [{"about": text(), "with": [text()]}]
        style = {"default_style": random.choice([None, None, '"', "'", "|", ">"]), "width": 24}
        flow = random.choice([True, False, None])
        written = yaml.safe_dump(entries, allow_unicode=True, default_flow_style=flow, **style)
        assert plain(read_yaml(Source("t.yaml", written))) == entries, written


@pytest.mark.parametrize("word", ["NaN", "-Infinity"])
def test_what_is_no_number_in_json_is_named(folder, word):
    assert folder.faults("t.json", f'[{{"name": "A", "mark": {word}}}]') == [("data", 1, word)]
