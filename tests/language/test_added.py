"""A base gains things, and a homebrew that was written before keeps its meaning."""

import textwrap

import pytest

from support import cli

BASE = """
ruleset base "Base"
enum Mood { Calm }
kind Hero { might: int = 1 }
event poked(var hero: Hero)
rule poke(var hero: Hero) -> Hero {
  trigger poked(hero) for hero
  return hero
}
trait Sturdy on Hero { require might > 0 }
"""


@pytest.fixture
def brew(tmp_path):
    """Checks a homebrew, whose examples must pass, and gives the codes of its diagnostics."""

    def check(gained, homebrew, **siblings):
        (tmp_path / "base.rules").write_text(BASE + textwrap.dedent(gained))
        for name, text in siblings.items():
            (tmp_path / f"{name}.rules").write_text(f'ruleset {name} "S" extends base\n{text}')
        header = f'ruleset brew "Brew" extends {", ".join(siblings) or "base"}\n'
        (tmp_path / "brew.rules").write_text(header + textwrap.dedent(homebrew))
        lines = cli("check", tmp_path / "brew.rules").err.splitlines()
        return [line.split("[")[1].split("]")[0] for line in lines if "]: " in line]

    return check


# What the base gains, with `theirs()` giving 1 by it; and the homebrew's, with a test of its own.
NAMESAKES = {
    "rule": (
        "added rule f() -> int { return 1 }",
        "f()",
        "rule f() -> int { return 2 }",
        "f() == 2",
    ),
    "another sort": ("added const f = 1", "f", "rule f() -> int { return 2 }", "f() == 2"),
    "kind": (
        "added kind Trap { size: int = 1 }\nadded trap Pit {}\nadded trait Deep on Trap {}",
        "(Pit with Deep).size",
        "kind Trap { depth: int = 2 }\ntrap Snare {}",
        "Snare.depth == 2 and len(Trap) == 1",
    ),
    "field": (
        "added extend kind Hero { grit: int = 0 }\nadded trait Gritty on Hero { grit += 3 }",
        "Hero(grit: -2, with Gritty).grit",
        'extend kind Hero { grit: text = "a" }',
        'Hero(5, "b").grit == "b"',
    ),
    "derived": (
        "added extend kind Hero { derived big = might }",
        "Hero().big",
        "extend kind Hero { derived big = might > 5 }",
        "not Hero().big",
    ),
    "condition": (
        "added extend kind Hero { require fit: might < 9 }",
        "1",
        "extend kind Hero { require fit: might < 5 }",
        "Hero(4).might == 4",
    ),
    "value": (
        "added extend enum Mood { Angry }",
        "len([m for m in Mood if m == Angry])",
        "extend enum Mood { Angry }\ntable t(m: Mood) -> int { Calm => 1, Angry => 2 }",
        't(Angry) == 2 and "{Angry}" == "Angry"',
    ),
    "entry": (
        "added hero Ann { might: 1 }",
        "Ann.might",
        "hero Ann { might: 2 }",
        "Ann.might == 2",
    ),
    "entry with an id": (
        "added hero Ann { might: 1 }",
        "Ann.might",
        'hero mine "Ann" { might: 2 }',
        "Ann.might == 2",
    ),
    "modifier": (
        "added trait Lit on Hero { on poked { hero.might -= 1 } }",
        "poke(Hero(2, with Lit)).might",
        "trait Lit on Hero { on poked { hero.might += 5 } }",
        "poke(Hero(with Lit)).might == 6",
    ),
    "event": (
        "added event seen(var n: int)\nadded trait Shy on Hero { on seen { n += 1 } }\n"
        "added rule see() -> int { var n = 0; trigger seen(n) for Hero(with Shy); return n }",
        "see()",
        "event seen(hero: Hero)\nrule look(hero: Hero) { trigger seen(hero) for hero }",
        "true",
    ),
    "measure": ('added measure "M" on Hero { 1 }', "1", 'measure "M" on Hero { 2 }', "true"),
    "layout": (
        "added layout Hero { columns: might }",
        "1",
        "layout Hero { price: might }",
        "true",
    ),
}


@pytest.mark.parametrize("sort", NAMESAKES)
def test_each_ruleset_keeps_its_own(brew, sort):
    gained, theirs, own, test = NAMESAKES[sort]
    gained += f"\nadded rule theirs() -> int {{ return {theirs} }}"
    own += f'\nexample "Both" {{ expect theirs() == 1; expect {test} }}'
    assert brew(gained, own) == ["hides-added"]
    assert "duplicate" in brew(gained.replace("added ", ""), own) or sort == "entry with an id"


def test_a_private_name_draws_no_warning(brew):
    assert brew("private added rule launch() {}", "rule launch(x: int) {}") == []


def test_a_new_homebrew_uses_and_overrides_what_was_added(brew):
    gained = """
        added const bonus = 1
        added extend kind Hero { grit: int = bonus }
        added kind Trap { size: int }
    """
    own = """
        override const bonus = 4
        override kind Trap { size: int, depth: int = 2 }
        trait Gritty on Hero { grit += bonus }
        example "Grit" { expect Hero(with Gritty).grit == 8 and Trap(1).depth == 2 }
    """
    assert brew(gained, own) == []


def test_a_bare_word_keeps_its_older_meaning(brew):
    gained = """
        added extend kind Hero { grit: int = 100 }
        added enum Weather { Calm, Foggy }
        added kind Rogue {}
        added rule ask() -> Weather { return choose pick from Weather default Foggy }
    """
    own = """
        const grit = 2
        enum Job { Rogue, Foggy }
        extend kind Hero { worth: int = grit }
        rule mine() -> text { return choose pick from ["a", "b"] default "a" }
        example "Words" {
          choose pick "b"
          let mood = Calm
          let jobs = [Rogue, Foggy]
          expect Hero().worth == 2 and mood == Mood.Calm and jobs == Job and mine() == "b"
        }
    """
    assert brew(gained, own) == []


def test_an_override_need_not_know_of_added_parts(brew):
    gained = """
        added extend kind Hero { grit: int = 0 }
        added extend enum Mood { Angry }
        added extend modifier Sturdy { grit += 2 }
    """
    own = """
        override kind Hero { might: int = 3 }
        override enum Mood { Calm }
        override trait Sturdy { require might > 1 }
        example "Kept" { expect Hero(with Sturdy).grit == 2 and len(Mood) == 2 }
    """
    assert brew(gained, own) == []


@pytest.mark.parametrize("order", [("old", "new"), ("new", "old")])
def test_an_old_homebrew_and_a_new_one_combine(brew, order):
    texts = {
        "old": "const f = 2\nconst olds = f",
        "new": "override rule f() -> int { return 3 }\nconst news = f()",
    }
    own = 'example "All" { expect olds == 2 and news == 3 and f == 2 and base_f() == 3 }'
    siblings = {name: texts[name] for name in order}
    assert brew("added rule f() -> int { return 1 }", own, **siblings) == ["hides-added"]


def test_the_homebrews_python_names_stay(brew, tmp_path):
    brew("added kind Ambush {}\nadded rule f() {}", "trait Ambush on Hero {}\nconst f = 2")
    assert cli("build", tmp_path / "brew.rules", "--to", "py", "-o", tmp_path).status == 0
    source = (tmp_path / "brew.py").read_text()
    assert "class Ambush(_Modifier" in source
    assert "\nf: int = 2" in source
    assert "\ndef base_f(" in source


def test_an_added_field_needs_a_default(brew):
    assert brew("kind Trap { added size: int }", "") == ["missing-field"]


def test_a_kind_may_be_called_added(brew):
    own = """
        kind Added { added: int = 1 }
        added One
        added "The second" { added: 2 }
        added third "Three" {}
        example "Entries" { expect len(Added) == 3 and third.name == "Three" }
    """
    assert brew("", own) == []
