"""What a hint says to write is right."""

from pathlib import Path

import pytest

from rulewright.disk import Disk, analyse_on_disk
from support import diagnostics

BAD = Path(__file__).parent / "bad"
WITH_FIXES = ["comma_missing", "condition_slips", "entry_lines", "equals_for_colon", "unknown_kind"]
WITH_FIXES += ["handler_slips", "level_not_taken", "modifier_lines", "modifiers_from_the_book"]
WITH_FIXES += ["brace_missing_after_name", "name_without_quotes", "unknown_field", "unknown_label"]


@pytest.mark.parametrize("name", WITH_FIXES)
def test_a_fix_leaves_its_line_without_an_error(name):
    path = str(BAD / f"{name}.rules")
    fixable = [found for found in analyse_on_disk(path).diagnostics if found.fix is not None]
    assert fixable
    for found in fixable:
        mended = found.quick_fix.applied_to(found.span.source)
        left = analyse_on_disk(path, Disk({path: mended})).diagnostics
        assert [d.message for d in left if d.span.position[0] == found.span.position[0]] == []


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("with Rangd", "Did you mean `Ranged`?"),
        ("with +2d Damge", "Did you mean `+2d Damage`?"),
        ("with +2 Damage", "Did you mean `Damage Increase 2`"),
        ("with Slow 2 Upset Piercing 1", "`Slow 2, Upset, Piercing 1`"),
        ("with Slow x2", "Did you mean `Slow 2`?"),
        ("with Shield Piercing", "Did you mean `Piercing`?"),
        ("with Effortless 2", "Effortless takes no level."),
        ("with Draining", "Draining is for Meditation; this technique is Physical."),
        ("printed = 2", "A field takes a colon"),
    ],
)
def test_a_line_copied_from_the_book_gets_one_message(line, words):
    (found,) = diagnostics(f"""
        ruleset homebrew "Homebrew" extends islands
        technique "New Move" {{
          style: Physical
          use: Attack
          {line}
        }}
        example "It is used" {{ expect "New Move".difficulty >= 0 }}
    """)
    assert found.span.position[0] == 6
    assert words in f"{found.message} {found.hint}"


@pytest.mark.parametrize("word", ["{", "}", ":", "(", ")", "=", "Weapon"])
def test_one_lost_word_gets_one_message_in_a_kind_that_much_rests_on(word):
    kind = "kind Weapon {\n  price: int = max(0, 1)\n}\n"
    users = """
        weapon Axe { price: 2, with Heavy }
        trait Heavy on Weapon { price += 1; on hit { let x = choose push from 0..1 default 0 } }
        event hit(weapon: Weapon?)
        rule cost(weapons: [Weapon]) -> int { return sum(each.price for each in weapons) }
        example "Uses" { choose push 1; expect Weapon["Axe"].price == cost([Weapon()]) }
    """
    text = kind.replace(word, "" if word != "Weapon" else "Weapon Two", 1)
    assert len(diagnostics(text + users.replace("\n        ", "\n"))) == 1
