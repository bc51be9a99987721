"""What `show` says to paste into a homebrew."""

import pytest

from rulewright.authoring.show import answer_json, answer_text
from rulewright.disk import compile_on_disk
from support import EXAMPLES, GAMES, cli, compiled, diagnostics

LEAD = "To replace it, paste this into your homebrew and edit it:\n\n"


def pastes(game, name):
    answers = answer_text(game, name).split("\n\n\n")
    return [answer.partition(LEAD)[2] for answer in answers if LEAD in answer]


def homebrew(base, *texts):
    return "\n".join([f"ruleset mine extends {base}", *texts])


@pytest.mark.parametrize("base", GAMES)
def test_every_ruling_is_found_and_its_text_passes_check(base):
    game, texts = compile_on_disk(base), {}
    for ruling in answer_json(game, "rulings")["found"]:
        assert answer_json(game, ruling["name"])["found"]
        if ruling["sort"] == "section":
            assert "Ask about any of these" in answer_text(game, ruling["name"])
        else:
            assert (found := pastes(game, ruling["name"])), ruling
            texts |= dict.fromkeys(found)
    assert len(texts) > 10
    assert diagnostics(homebrew(base, *texts)) == []


@pytest.mark.parametrize("base", GAMES)
def test_so_does_the_text_of_everything_else(base):
    game = compile_on_disk(base)
    held = answer_json(game, "")
    topics = ("entries", "modifiers", "rules", "tables", "constants")
    texts = {text: 0 for topic in topics for name in held[topic] for text in pastes(game, name)}
    assert len(texts) >= sum(len(held[topic]) for topic in topics)
    assert diagnostics(homebrew(base, *texts)) == []


def test_an_edited_field_takes_effect():
    (text,) = pastes(compile_on_disk("islands"), "Fighter.base_hp")
    mine = compiled(homebrew("islands", text.replace("10 + brawn", "20 + brawn")))
    assert mine.program.evaluate(mine.expression("Fighter(brawn: 1).base_hp")) == 21


def test_an_edited_condition_takes_effect():
    (text,) = pastes(compile_on_disk("islands"), "no_negative_stats")
    weakling = "character Wisp { brawn: -1 }"
    assert diagnostics(homebrew("islands", text, weakling))
    assert not diagnostics(homebrew("islands", text.replace(">= 0", ">= -1"), weakling))


def test_a_modifier_is_repriced_with_extend():
    line = 'extend modifier "Damage Increase" { cost += 1 }'
    assert f"\n{line}\n" in cli("show", "islands", "Damage Increase").out
    mine = compiled(homebrew("islands", line))
    price = mine.expression("Technique(Aura, Attack, with Damage Increase 2).cost")
    assert mine.program.evaluate(price) == 2 * 2 + 1


def test_the_text_keeps_what_a_homebrew_added():
    (text,) = pastes(compile_on_disk(str(EXAMPLES / "tide_school.rules")), "Disarming")
    assert text.endswith("extend modifier Disarming { cost += 2 }")
    mine = compiled(homebrew("tide_school", text))
    price = mine.expression("Technique(Aura, Attack, with Disarming).cost")
    assert mine.program.evaluate(price) == 4 + 2


def test_a_homebrews_own_thing_is_edited_where_it_stands():
    out = cli("show", EXAMPLES / "tide_school.rules", "Breaker").out
    assert "To change it, edit " in out and "override" not in out


def test_a_modifier_is_opened_to_another_style():
    out = cli("show", "islands", "Range").out
    text = out.partition("who may take it, edit this:\n\n")[2].partition("\n\n")[0]
    shot = "technique Spit {\nstyle: Physical\nuse: Attack\nwith Range\n}"
    assert diagnostics(homebrew("islands", text, shot))
    assert not diagnostics(homebrew("islands", text.replace("Magic]", "Magic, Physical]"), shot))


def test_each_condition_is_pasted_under_the_tests_that_it_had():
    game = compile_on_disk("islands")
    answers = "\n\n".join(answer_text(game, name) for name in answer_json(game, "")["modifiers"])
    texts = [part.partition("\n\n")[0] for part in answers.split("edit this:\n\n")[1:]]
    assert len(texts) > 30
    # Area is open to Physical only for a few targets.
    sweep = "technique Sweep {{\nstyle: Physical\nuse: Attack\nwith Area {}\n}}"
    assert diagnostics(homebrew("islands", *texts, sweep.format(3))) == []
    assert len(diagnostics(homebrew("islands", *texts, sweep.format(6)))) == 1


def test_a_ruling_keeps_its_rule_and_drops_its_reason():
    (text,) = pastes(compile_on_disk("islands"), "no_negative_stats")
    assert "## No stat starts below 0.\n  override require" in text
