"""What a homebrew can do to a base, and how homebrews combine."""

import textwrap

import pytest

import rulewright
from rulewright.disk import analyse_on_disk

BASE = """
ruleset base "Base"
enum Grip { Loose, Tight }
scale Rank { Low, High }
const target = 7
kind Style { bonus: int = 0 }
style Plain
kind Weapon {
  style: Style = Plain
  price: int = 0
  require cheap: price <= 5
}
kind Fighter { hp: int = 10, luck: int = 0 }
event hit(var damage: int)
modifier Sharp(level: 1..3 = 1) on Weapon {
  price += level
  on hit { damage += level }
}
weapon Knife { with Sharp 2 }
table reach(grip: Grip) -> int { Loose => 2, Tight => 1 }
rule basic() -> int { return 1 }
rule damage(weapon: Weapon) -> int {
  var damage = basic() + weapon.style.bonus
  trigger hit(damage) for weapon
  return damage
}
rule wounded() -> Fighter { return Fighter(3, 1) }
example "The base's own" { expect target == 7 }
"""


@pytest.fixture
def check(tmp_path):
    """Checks a ruleset `top`. Others are given by id, as their bases and their text."""

    def run(text, extends="base", **others):
        (tmp_path / "base.rules").write_text(BASE)
        for id_, (bases, body) in {**others, "top": (extends, text)}.items():
            header = f'ruleset {id_} "{id_}" extends {bases}\n'
            (tmp_path / f"{id_}.rules").write_text(header + textwrap.dedent(body))
        return analyse_on_disk(str(tmp_path / "top.rules"), examples=True).diagnostics

    return run


def holds(*tests):
    return '\nexample "It holds" {\n' + "".join(f"expect {test}\n" for test in tests) + "}\n"


def codes(diagnostics):
    return [str(diagnostic.code) for diagnostic in diagnostics]


CHANGES = {
    "an entry": ("weapon Axe { with Sharp 3 }", "damage(Axe) == 4", "len(Weapon) == 2"),
    "a style": ("style Fierce { bonus: 5 }", "damage(Weapon(Fierce)) == 6"),
    "a stat": ("extend kind Fighter { honour: int = hp * 2 }", "wounded().honour == 6"),
    "a condition": ("trait Dazed on Fighter { luck -= 1 }", "(wounded() with Dazed).luck == 0"),
    "an effect, after the base's": (
        "trait Cruel on Weapon { on hit { damage *= 10 } }",
        "damage(Weapon(with Cruel, Sharp 2)) == 30",
    ),
    "a new price, with the old effect": (
        "extend modifier Sharp { price += level }",
        "Knife.price == 4 and damage(Knife) == 3",
    ),
    "a whole modifier": (
        "## Now only cheap.\noverride modifier Sharp { price -= level }",
        "Knife.price == -2 and damage(Knife) == 1",
    ),
    "a constant": ("override const target = 9", "target == 9"),
    "a rule, also where the base calls it": (
        "override rule basic() -> int { return 5 }",
        "damage(Knife) == 7",
    ),
    "an entry, in its place": ("override weapon knife { price: 5 }", "Knife.price == 5"),
    "a default": ("extend kind Weapon { override price: int = 1 }", "Knife.price == 3"),
    "a named condition": (
        "extend kind Weapon { override require cheap: price <= 9 }",
        "Weapon(price: 9).price == 9",
    ),
    "a value and its row": (
        "extend enum Grip { Teeth }\nextend table reach { Teeth => 0 }",
        "[reach(grip) for grip in Grip] == [2, 1, 0]",
    ),
    "a table": ("override table reach { else => 9 }", "reach(Tight) == 9"),
    "a scale": ("override scale Rank { Low, Middling, High }", "High == 2"),
    "a kind, whose fields keep their order": (
        "override kind Fighter { ale: int = 0, luck: int = 4, hp: int = 20 }",
        "wounded().hp == 3 and Fighter().hp == 20",
    ),
    "a name that the base uses as a label": ("const Plain = 3", "damage(Knife) == 3"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_homebrew_changes(check, name):
    change, *tests = CHANGES[name]
    assert check(change + holds(*tests)) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("const target = 9", "duplicate"),
        ("rule target() {}", "duplicate"),
        ("extend kind Fighter { hp: int = 1 }", "duplicate"),
        ("override const target = 1\noverride const target = 2", "duplicate"),
        ("override const aim = 1", "nothing-to-change"),
        ("extend kind Horse { speed: int = 1 }", "nothing-to-change"),
        ("override rule basic(x: int) -> int { return x }", "signature"),
        ("override rule basic() -> text { return 1 }", "signature"),
        ("override modifier Sharp(level: 1..3) { price += 1 }", "signature"),
        ("override event hit(damage: int)", "signature"),
        ("override kind Fighter { hp: int = 1 }", "signature"),
        ('extend kind Fighter { override hp: text = "" }', "signature"),
        ("override rule target() {}", "signature"),
        ("extend scale Rank { Higher }", "prefix"),
        ("extend kind Fighter { honour: int }", "missing-field"),
        ("extend enum Grip { Teeth }", "table-gap"),
        ("override rule basic() -> int { return damage(Knife) }", "cycle"),
    ],
)
def test_a_wrong_change_gets_one_error(check, text, code):
    assert codes(check(text)) == [code]


def test_a_broken_base_entry_is_kept_with_one_warning(check):
    found = check("extend modifier Sharp { price += 9 }" + holds("Knife.price == 11"))
    assert codes(found) == ["broken-base-entry"]


def test_an_entry_that_is_broken_in_its_own_base_is_an_error(check):
    assert codes(check("", "dear", dear=("base", "weapon Gem { price: 9 }"))) == ["condition"]


def test_errata_are_judged_only_where_they_are_declared(check):
    dear = ("base", 'weapon Gem { price: 9, erratum cheap "It is a gem." }')
    assert check("extend kind Weapon { override require cheap: true }", "dear", dear=dear) == []


@pytest.mark.parametrize("order", ["left, right", "right, left"])
class TestTwoHomebrewsOverOneBase:
    def test_their_changes_add_up(self, check, order):
        left = "extend modifier Sharp { price += 1 }\nextend kind Fighter { ale: int = 1 }"
        right = "extend modifier Sharp { price += 2 }\noverride const target = 2"
        tests = holds("Knife.price == 5", "Fighter().ale + target == 3", "len(Weapon) == 1")
        assert check(tests, order, left=("base", left), right=("base", right)) == []

    def test_one_extends_what_the_other_overrides(self, check, order):
        left = "override modifier Sharp {}\noverride kind Fighter { hp: int = 5, luck: int = 0 }"
        right = "extend modifier Sharp { price += 1 }\nextend kind Fighter { ale: int = hp }"
        tests = holds("Knife.price == 1", "Fighter().ale == 5")
        assert check(tests, order, left=("base", left), right=("base", right)) == []

    @pytest.mark.parametrize(
        ("both", "settled"),
        [
            ("override const target = 1", "override const target = 2"),
            ("weapon Axe {}\nconst {id}_axe = Axe", "override weapon Axe { price: 1 }"),
            ("const toll = 1\nconst {id}_toll = toll", "override const toll = 2"),
            (
                "trait Rusty on Weapon {}\nweapon {id}_nail { with Rusty }",
                "override trait Rusty { price -= 1 }",
            ),
            (
                "extend kind Fighter { ale: int = 0, derived {id}_ale = ale }",
                "extend kind Fighter { override ale: int = 1 }",
            ),
        ],
    )
    def test_a_clash_names_both_places_until_it_is_settled(self, check, order, both, settled):
        sides = {id_: ("base", both.replace("{id}", id_)) for id_ in ("left", "right")}
        (clash,) = check("", order, **sides)
        places = [span.source.path for span in (clash.span, clash.notes[0].span)]
        assert clash.code == "clash"
        assert sorted(path.rpartition("/")[2] for path in places) == ["left.rules", "right.rules"]
        assert check(settled, order, **sides) == []

    def test_neither_sees_the_other(self, check, order):
        sides = {"left": ("base", "const toll = 1"), "right": ("base", "const fee = toll")}
        assert codes(check("", order, **sides)) == ["unknown-name"]


def test_the_last_override_in_a_chain_wins(check):
    middle = ("base", "override const target = 1\nextend kind Fighter { ale: int = 1 }")
    text = """
        override const target = 2
        override kind Fighter { hp: int = 1, luck: int = 2, ale: int = 3 }
    """
    assert check(text + holds("target == 2", "Fighter().ale == 3"), "middle", middle=middle) == []


def test_a_folder_is_one_ruleset_in_the_order_of_its_names(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "2.rules").write_text('ruleset game "G"\nkind Card {}\ncard Second')
    (tmp_path / "game" / "1.rules").write_text("card First")
    assert list(rulewright.compile(tmp_path / "game").Card.entries) == ["First", "Second"]


@pytest.mark.parametrize("base", ["game", '"any name.rules"', '"./any name.rules"'])
def test_a_base_is_a_siblings_id_or_a_path(tmp_path, base):
    (tmp_path / "any name.rules").write_text('ruleset game "G"\nconst n = 4')
    (tmp_path / "top.rules").write_text(f'ruleset top "T"\nextends {base}\nconst m = n + 1')
    assert rulewright.compile(tmp_path / "top.rules").m == 5
