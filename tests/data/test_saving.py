"""A file as people and programs save it gives the same result as a clean one."""

import codecs
import re

import pytest

RULES = """\
ruleset brew extends forge

## Sharp, for a café.
tool "Smith's Awl" {
  count: -2
  mark: "a: b, c"
  with Keen, Long Haft 2
}

tool Adze { metal: Star Steel }
"""
YAML = """\
ruleset: brew
extends: forge
tool:
  - name: Smith's Awl
    about: Sharp, for a café.
    count: -2
    mark: "a: b, c"
    with: [Keen, "Long Haft 2"]
  - name: Adze
    metal: Star Steel
"""
JSON = """\
{
  "ruleset": "brew",
  "extends": "forge",
  "tool": [
    {"name": "Smith's Awl", "about": "Sharp, for a café.", "count": -2, "mark": "a: b, c",
     "with": ["Keen", {"Long Haft": 2}]},
    {"name": "Adze", "metal": "Star Steel"}
  ]
}
"""
CSV = """\
name,about,count,mark,metal,with
Smith's Awl,"Sharp, for a café.",-2,"a: b, c",,"Keen, Long Haft 2"
Adze,,,,Star Steel,
"""
FILES = {"brew.rules": RULES, "brew.yaml": YAML, "brew.json": JSON, "t.csv": CSV}


def separated(mark):
    return re.sub(r'("[^"]*")|,', lambda match: match[1] or mark, CSV)


ANY_FORMAT = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "two boms": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be without a mark": lambda text: text.encode("utf-16-be"),
    "utf-16-le without a mark": lambda text: text.encode("utf-16-le"),
    "no last newline": str.rstrip,
    "end-of-file mark": lambda text: text + "\x1a",
    "markdown fence": lambda text: f"```text\n{text}```\n",
    "tabs for two spaces": lambda text: text.replace("  ", "\t"),
    "tabs for four spaces": lambda text: text.replace("    ", "\t"),
    "blank lines": lambda text: "\n\n" + text + "\n \n",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "curly quotes": lambda text: re.sub(r'"([^"]*)"', r"“\1”", text),
    "non-breaking indents": lambda text: text.replace("  ", "\u00a0\u00a0"),
    "non-breaking labels": lambda text: re.sub(r"(Long|Star|Haft) ", "\\1\u00a0", text),
    "typographic minus": lambda text: text.replace("-2", "−2"),
    "upper-case labels": lambda text: re.sub("Keen|Star Steel|count", lambda m: m[0].upper(), text),
}
ONE_FORMAT = {
    "semicolons": ("t.csv", separated(";")),
    "tabs": ("t.csv", separated("\t")),
    "unicode text": ("t.txt", separated("\t").encode("utf-16")),
    "sep line": ("t.csv", "sep=;\n" + separated(";")),
    "title": ("t.csv", f"My tools,,,,,\nName\nSaved today\n,,,,,\n{CSV}"),
    "blank rows": ("t.csv", CSV.replace("\n", "\n,,,,,\n\n")),
    "blank columns": ("t.csv", re.sub(r"(?m)^(.+)$", r",\1,,", CSV)),
    "padded cells": ("t.csv", separated(" , ")),
    "short rows": ("t.csv", CSV.replace("Steel,", "Steel")),
    "repeated header": ("t.csv", CSV.replace("Adze", CSV.splitlines()[0] + "\nAdze")),
    "capital header": ("t.csv", CSV.replace("name,about", "NAME,About")),
    "formula guard": ("t.csv", CSV.replace("-2", "'-2")),
    "typographic bullets": ("brew.yaml", YAML.replace("- name", "– name")),
    "non-breaking gaps": ("brew.yaml", re.sub(r"(?m)^([ \w-]+): ", "\\1:\u00a0", YAML)),
    "tab after a colon": ("brew.yaml", re.sub(r"(?m)^([ \w-]+): ", "\\1:\t", YAML)),
    "document marks": ("brew.yaml", f"%YAML 1.2\n---\n{YAML}...\n"),
    "json in yaml": ("brew.yaml", JSON),
    "last commas": ("brew.json", JSON.replace('Steel"}', 'Steel",},')),
    "comments": ("brew.json", "// mine\n" + JSON.replace("[\n", "[ /* two */\n")),
    "escapes": ("brew.json", JSON.replace("é", "\\u00e9")),
}


def assert_is_the_sample(tools):
    assert [(t.name, t.about, t.count, t.mark, t.metal.name) for t in tools] == [
        ("Smith's Awl", "Sharp, for a café.", -2 + 1 + 200, "a: b, c", "Iron"),
        ("Adze", "", 0, "plain", "Star Steel"),
    ]


@pytest.mark.parametrize("change", ANY_FORMAT)
@pytest.mark.parametrize("name", FILES)
def test_in_any_format(folder, name, change):
    assert_is_the_sample(folder.tools(name, ANY_FORMAT[change](FILES[name])))


@pytest.mark.parametrize("change", ONE_FORMAT)
def test_in_one_format(folder, change):
    assert_is_the_sample(folder.tools(*ONE_FORMAT[change]))


@pytest.mark.parametrize(
    "change", [c for c in ANY_FORMAT if c not in ("blank lines", "markdown fence")]
)
@pytest.mark.parametrize("name", FILES)
def test_an_error_keeps_its_place(folder, name, change):
    text = FILES[name].replace("Star Steel", "Tin")
    line = text[: text.index("Tin")].count("\n") + 1
    assert folder.faults(name, ANY_FORMAT[change](text)) == [("unknown-label", line, "Tin")]


@pytest.mark.parametrize("about", ["He said, “go”, and left", "“Go”, he said", "l'été [sic]"])
def test_quotes_inside_a_text_stay_as_typed(folder, about):
    text = f"- name: A\n  about: {about}\n- name: B\n  about: |\n    - “Hi”\n    – {about}\n"
    assert [tool.about for tool in folder.tools("t.yaml", text)] == [about, f"- “Hi”\n– {about}"]


def test_a_stray_nul_is_pointed_at(folder):
    assert folder.faults("brew.yaml", YAML.replace("Adze", "Ad\0ze")) == [("not-text", 9, "\0")]


@pytest.mark.parametrize(
    "data", [b"PK\x03\x04zipped", bytes(range(256)), "名前\n、剣\n".encode("shift_jis")]
)
def test_what_is_not_text(folder, data):
    assert folder.faults("t.csv", data) == [("not-text", 1, "")]
