"""A hint that gives code is followed: that must remove its error, and never lead back to it."""

import re
from pathlib import Path

import pytest

from rulewright.disk import Disk, analyse_on_disk

CASES = Path(__file__).parent / "cases"
BAD = Path(__file__).parent.parent / "diagnostics" / "bad"
SOURCES = [*sorted(CASES.glob("*.rules")), *sorted(BAD.glob("*.rules"))]
MOST_STEPS = 5


def analysed(path, texts):
    return analyse_on_disk(str(path), Disk(texts), base_entries=False).diagnostics


def followed(texts, found):
    fix = found.quick_fix
    return texts | {edit.span.source.path: fix.applied_to(edit.span.source) for edit in fix.edits}


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_no_fix_leaves_its_error_or_leads_back_to_it(path):
    at_first = analysed(path, {})
    for found in at_first:
        assert found.quick_fix or not re.fullmatch(r"Did you mean `[^`]*`\?", found.hint or "")
        texts, before, mended = {}, [each.message for each in at_first], {}
        for _ in range(MOST_STEPS):
            if found is None or found.quick_fix is None:
                break
            mended[found.message] = before.count(found.message) - 1
            texts = followed(texts, found)
            left = analysed(path, texts)
            messages = [each.message for each in left]
            assert all(messages.count(each) <= most for each, most in mended.items()), mended
            found, before = next((x for x in left if x.message not in before), None), messages
        else:
            pytest.fail(f"the fixes go on and on: {mended}")


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("book_line", "with +2d Damage, Slow 1\n  difficulty: 3"),
        ("skills", "with Trained(Athletics, 4)"),
        ("level_up", "earned_advantages: 1"),
        ("craft_twice", 'Trained(Craft, 2), Craft("your trade", 3)'),
        ("stated_difficulty", "difficulty: 4"),
        ("extra_keys", "as Spell {}"),
    ],
)
def test_one_error_and_one_step_to_a_ruleset_that_passes(name, written):
    path = next(each for each in SOURCES if each.stem == name)
    (found,) = analysed(path, {})
    texts = followed({}, found)
    assert written in texts[str(path)]
    assert analysed(path, texts) == []


@pytest.mark.parametrize(
    ("name", "difficulties"),
    [("book_words", [3]), ("book_names", [6, 2, 7, 2]), ("natural", [3, 4, 0])],
)
def test_the_books_words_need_no_hint(name, difficulties):
    found = analyse_on_disk(str(CASES / f"{name}.rules"))
    techniques = list(found.program.module.Technique.entries.values())[-len(difficulties) :]
    assert (found.diagnostics, [each.difficulty for each in techniques]) == ([], difficulties)


def test_each_pasted_line_gets_its_own_entry(islands):
    mine = islands("""\
        Gust: Ranged. Difficulty 2
        # Meditation defenses
        Still Water. Absorbing, Retreat. Difficulty 3.

        Far Step: Move 2, Flight Difficulty 6
        Duck: Difficulty 0
    """)
    assert len(mine.diagnostics) == 4
    assert "It replaces the Duck" in mine.diagnostics[3].hint
    for _ in range(4):
        mine = mine.fixed()
    made = [(mine[name].style.name, mine[name].use) for name in ("Still Water", "Far Step")]
    assert made == [("Meditation", "Defense"), ("Meditation", "Misc")]
    assert (mine["Gust"].difficulty, mine["Duck"].difficulty) == (2, 0)


def test_a_barred_modifiers_hint_has_only_the_labels_that_would_do(brew):
    found = brew("""
        enum Wood { Ash, Oak, Yew, Elm }
        kind Bow { wood: Wood }
        modifier Long on Bow { require wood in [Oak, Yew, Elm] }
        modifier Light on Bow { require wood != Oak }
        bow Mine { wood: Ash, with Long, Light }
    """)
    (fault,) = found.diagnostics
    assert fault.hint == "Change its wood to Yew or Elm, or leave out Long."
