"""The shapes that a data file may have, and that nothing in one is lost in silence."""

import random

import pytest

from rulewright import model
from rulewright.disk import analyse_on_disk, compile_on_disk
from support import EXAMPLES, cli, cli_process

HEAD = "ruleset: brew\nextends: forge\n"


def test_raider_arms_means_what_the_language_would(folder):
    same = folder.write(
        "same.rules",
        "ruleset same extends edge\n## Barbed, and longer than its owner.\n"
        'weapon "Whale Harpoon" { with Long, Throwable, Unbalanced }\n'
        'weapon "Net Line" { with Clumsy, Controllable, Defensive }',
    )
    data, rules = (
        compile_on_disk(src).program.module.Weapon.entries
        for src in (str(EXAMPLES / "raider_arms.yaml"), same)
    )
    for name in ("Whale Harpoon", "Net Line"):
        assert data[name].to_json() == rules[name].to_json()


def test_the_header_means_what_was_typed(folder):
    text = HEAD + "title: No\nversion: 1.10\nLicense: CC0\nabout: Has {braces}.\n"
    program = folder.analyse("brew.yaml", text).program
    header = program.ruleset.header
    assert (header.title, header.version, header.licence) == ("No", "1.10", "CC0")
    assert program.prose(header.prose) == "Has {braces}."


@pytest.mark.parametrize("base", ["brew", '"brew.yaml"'])
def test_data_serves_as_a_base(folder, base):
    folder.write("brew.yaml", "ruleset: brew\nextends: [./forge.rules]\ntool: [Awl]")
    src = folder.write("top.rules", f"ruleset top extends {base}\nconst n = Awl.hands + 1")
    assert compile_on_disk(src).program.module.n == 2


@pytest.mark.parametrize(
    "text",
    [
        "- name: Awl\n  count: 200",
        "name: Awl\ncount: 200",
        "Awl:\n  count: 200",
        "awl_2:\n  name: Awl\n  count: 200",
        "Tool:\n- name: Awl\n  count: 200\n  hands:\n  about: null\n  with:",
        "- {name: Awl, with: [Long Haft: 2]}",
        "- {name: Awl, with: {Long Haft: {level: 2}}}",
        "- {name: Awl, modifiers: [{Long Haft: [2]}]}",
    ],
)
def test_ways_to_write_an_entry(folder, text):
    assert [(tool.name, tool.count) for tool in folder.tools("t.yml", text)] == [("Awl", 200)]


def test_a_nested_value(folder):
    (tool,) = folder.tools("t.yaml", "- name: A\n  runes:\n  - metal: {hardness: 3}\n    power: 2")
    assert (tool.runes[0].metal.hardness, tool.runes[0].power) == (3, 2)


def test_an_entry_overrides_a_base(folder):
    assert folder.faults("t.csv", "name,count\nHammer,9") == [("duplicate", 2, "Hammer")]
    assert folder.tools("t.csv", "name,count,override\nHammer,9,yes")[0].count == 9
    assert folder.tools("t.csv", "name,count\nHammer,8", prefix="override")[0].count == 8


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", 'name,weight,errata\nAnvil,20000,"light: Big, and old."'),
        ("t.yaml", "- name: Anvil\n  weight: 20000\n  errata:\n    light: Big, and old."),
    ],
)
def test_errata(folder, name, text):
    assert folder.tools(name, text)[0].errata == (("light", "Big, and old."),)


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("t.csv", "name,cuont\nA,1\nB,2", ("unknown-field", 1, "cuont")),
        ("t.csv", "name,notes\nA,", ("unknown-field", 1, "notes")),
        ("t.csv", "name,count,Count\nA,1,2", ("duplicate", 1, "Count")),
        ("t.csv", "name,with\nA,Keen, Mark 2", ("data", 2, "Mark 2")),
        ("t.csv", "name,,count\nA,lost,1", ("data", 2, "lost")),
        ("t.csv", "A,1,2\nname,count,hands\nB,1,2", ("data", 1, "A,1,2")),
        ("t.csv", "name,count\nA,1\nB,2\nTotal,3", ("data", 4, "Total")),
        ("t.csv", "name,count\nA,1\n,2", ("missing-field", 3, ",2")),
        ("t.csv", 'name,about\nA,"open\nB,x', ("data", 2, '"')),
        ("t.csv", "title,count\nA,1", ("data", 1, "title,count")),
        ("t.csv", 'name,about,count\nA,"two\nlines",x', ("type", 3, "x")),
        ("t.csv", "name,weight\nA,1\nB,20000", ("condition", 3, "20000")),
        ("t.csv", "name\nAwl\nawl", ("duplicate", 3, "awl")),
        ("t.yaml", "- name: A\n  count: 1\n  count: 2", ("duplicate", 3, "count")),
        ("t.yaml", "- name: A\n  with: Keen\n  With: Mark 2", ("duplicate", 3, "With")),
        ("t.yaml", "- name: A\n  rune: {metal: Iron, power: 4}", ("out-of-range", 2, "4")),
        ("t.yaml", "- name: A\n  about: !Hi there", ("data", 2, "!Hi there")),
        ("t.yaml", "- name: A\n  about: {draft}", ("type", 2, "{draft}")),
        ("t.yaml", "- name: A\n  about: Note: sharp", ("data", 2, ":")),
        ("t.yaml", "- name: A\n  with: [Keen\n- name: B", ("data", 2, "[")),
        ("t.yaml", "- name: A # fine\n- name: Awl #2", ("data", 2, "#2")),
        ("t.yaml", "- name:A", ("data", 1, "name:A")),
        ("t.yaml", "- A\n---\nB", ("data", 3, "B")),
        ("t.yaml", "- name: A\n  with: *other", ("limit", 2, "*other")),
        ("t.yaml", "tool: [A]\nmetal: [Tin]", ("data", 2, "metal")),
        ("t.yaml", HEAD, ("data", 1, "ruleset")),
        ("t.yaml", "tool:\n    A:\n\tcount:\n", ("data", 3, "\t")),
        ("t.json", '[{"name": "A",\n"count": 1, "count": 2}]', ("duplicate", 2, "count")),
        ("t.json", '[{"name": "A"}\n{"name": "B"}]', ("data", 1, "}")),
        ("t.json", '[{"name": "A",\n"count": [null]}]', ("type", 2, "[null]")),
        ("t.json", '[{"name": "A\\q"}]', ("data", 1, "A\\q")),
        ("t.json", '[{"name": "\\ud800"}]', ("data", 1, "\\ud800")),
        ("t.json", '[{"name": "A"}', ("data", 1, "[")),
        ("t.json", "[]\n[]", ("data", 2, "[")),
        ("t.pdf", "name\nA", ("data", 2, '"t.pdf"')),
        ("brew.yaml", HEAD + "tool: [A]\ntool: [B]", ("duplicate", 4, "tool")),
        ("brew.yaml", HEAD + "tools: [A, B]", ("unknown-name", 3, "tools")),
        ("brew.yaml", HEAD + "titel: Mine", ("unknown-field", 3, "titel")),
        ("brew.yaml", "rulset: brew", ("header", 1, "rulset")),
        ("brew.json", "", ("header", 1, "")),
        ("brew.csv", "name\nA", ("header", 1, "")),
    ],
)
def test_a_fault(folder, name, text, fault):
    assert folder.faults(name, text) == [fault]


def test_every_bad_row_is_reported(folder):
    faults = folder.faults("t.csv", "name,count,with\nA,x,\nB,1,Kean\nC,1,Keen\n,1,")
    assert [line for _, line, _ in faults] == [2, 3, 5]


def test_uses_of_an_unreadable_file_raise_no_second_error(folder):
    folder.write("t.csv", 'name,about\nAwl,"open')
    text = 'ruleset brew extends forge\ninclude "t.csv" as Tool\nconst best: Tool = Awl'
    assert folder.faults("brew.rules", text) == [("data", 2, '"')]


@pytest.mark.parametrize("name", ["t.json", "t.yaml"])
def test_the_limit_of_depth(folder, name):
    def codes(depth):
        return [code for code, _, _ in folder.faults(name, "[" * depth + "]" * depth)]

    assert (codes(100), codes(101), codes(100_000)) == (["data"], ["limit"], ["limit"])


def test_the_limit_of_depth_inside_a_cell(folder):
    text = f"name,grid\nA,{'[' * 101}1{']' * 101}"
    assert [code for code, _, _ in folder.faults("t.csv", text)] == ["limit"]


def test_the_limit_of_size(folder):
    text = '["Awl"]'.ljust(10_000_000)
    assert len(folder.tools("t.json", text)) == 1
    assert folder.faults("t.json", text + " ") == [("limit", 1, "")]


def test_a_file_that_nothing_includes_gets_a_warning(tmp_path):
    (tmp_path / "game.rules").write_text('ruleset game\nkind Tool {}\ninclude "a.csv" as Tool')
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text(f"name\nFrom {name}")
    (tmp_path / "schema.json").write_text(cli("schema", tmp_path).out)
    found = analyse_on_disk(str(tmp_path))
    assert [(d.code, d.span.source.path) for d in found.diagnostics] == [
        ("not-included", str(tmp_path / "b.csv"))
    ]
    assert [entry.name for entry in found.checked.ruleset.all(model.Entry)] == ["From a.csv"]


def test_yaml_is_imported_only_for_yaml(folder):
    folder.analyse("t.csv", "name\nAwl")
    run = cli_process("check", folder.path / "brew.rules", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (run.status, "csv_reader" in run.err, "yaml" in run.err) == (0, True, False)


SAMPLES = {
    "t.csv": 'name,with,runes,damage,errata\nA,"Keen, Inlaid(Iron, 2)","(Iron, power: 2)",d6-1,\n',
    "t.yaml": "- name: A\n  about: |\n    x\n  with: [Inlaid(Iron, 2), Keen: ]\n  grid: [[1]]",
    "brew.json": '{"ruleset": "brew", "extends": "forge", "tool": [{"name": "A", "rune": null}]}',
}
SCRAPS = [*"\"'“”‘’[](){},;:\t\n-#&*!|>\\ 0é\u2028\u00a0", ": ", "- ", "null", "\\u", "name", "? "]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_gives_diagnostics_and_never_a_crash(folder, name):
    chance = random.Random(name)
    for _ in range(80):
        text = SAMPLES[name]
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(SCRAPS) + text[at + chance.randrange(4) :]
        found = folder.analyse(name, text)
        assert found.program or found.failed, text
        for each in found.diagnostics:
            assert 0 <= each.span.start <= min(each.span.end, len(each.span.source.text)), text
