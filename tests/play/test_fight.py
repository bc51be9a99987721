"""A fight as a value."""

import json
from pathlib import Path

import pytest

from rulewright.play import Fight, Mistake
from rulewright.play.commands import respond
from support import compiled, module

# Every turn is a choice and one die, so that the expected stories can be worked out by hand.
GAME = """
## Each has HP.
kind Hero {
  hp: int = 10 stops at 0
  place: int = 0
  dazed: bool = false
  marker: int = 0
  private grudge: int = 0
  derived standing = hp > 0
}
layout Hero { tracks: hp, status: place, hp, hides: marker }
kind Recruit { vigour: int }
rule enlist(recruit: Recruit) -> Hero { return Hero(name: recruit.name, hp: recruit.vigour) }
kind Clash {
  party: [Hero] via enlist
  foes: [Hero]
}
event striking(var victim: Hero, var damage: int)
event ended(var heroes: [Hero])
quiet event probing(var reach: int)

trait Tall on Hero { on probing { reach += 1; say "Never heard." } }
trait Bleeding(rounds: 1..) on Hero { countdown rounds on ended }

rule strike(hero: Hero, var victim: Hero) -> Hero {
  var reach = 0
  trigger probing(reach) for hero
  let shout = choose shout by hero from [false, true] default false unasked
  if shout { say "{hero} shouts." }
  let effort = choose effort by hero from 0..2 default 0 suggest len(board(Hero)) - 1
    labelled ["Lazy", "Steady", "Wild"]
  ## Roll a d6 and add your effort.
  var damage = roll d6 + effort
  trigger striking(victim, damage) for hero
  victim.hp -= damage
  say "{hero} deals {damage}."
  return victim
}

play on Clash {
  var all = party + foes
  while all[0].standing and all[1].standing {
    say "A round begins."
    show all
    for at in 0..1 {
      pause all
      if all[at].standing { all[1 - at] = strike(all[at], all[1 - at]) }
    }
    trigger ended(all) for all
    pause all
  }
  return if all[0].standing then party else foes
}

recruit Ann { vigour: 20 }
hero Imp { with Tall }
clash Duel { party: [Ann], foes: [Imp] }
clash Crowd { party: [Imp], foes: [Imp, Imp] }
"""


@pytest.fixture(scope="module")
def game():
    return compiled(GAME)


def typed(fight, *lines):
    for line in lines:
        fight = respond(fight, line).fight
    return fight


def test_a_fight_with_own_dice_tells_its_story(game):
    fight = Fight.start(game, "duel", 1, own_dice=True)
    assert fight.question[:6] == ("effort", "Ann", "party", "", ["Lazy", "Steady", "Wild"], 1)
    fight = typed(fight, "wi", "6", "0", "2", "", "1")
    story = ["A round begins.", "Ann deals 8.", "Imp deals 2.", "A round begins.", "Ann deals 2."]
    assert fight.log == [*story, "The party wins."]
    assert (fight.winner, fight.question) == ("party", None)
    assert fight.status.table() == [
        ["Name", "Side", "Place", "HP", "Conditions"],
        ["Ann", "party", "0", "18", ""],
        ["Imp", "foes", "0", "0", "out of the fight"],
    ]
    assert [line for line, _ in fight.rounds] == [1, 4]
    assert json.loads(json.dumps(fight.view()))["winner"] == "party"


@pytest.mark.parametrize("words", ["3", "-1", "tame", "-", "²", "9" * 5000, "undo", "why x"])
def test_a_wrong_answer_is_refused(game, words):
    with pytest.raises(Mistake):
        respond(Fight.start(game, "Duel", 1), words)


@pytest.mark.parametrize("faces", ["7", "1 2", "six"])
def test_a_wrong_throw_is_refused(game, faces):
    with pytest.raises(Mistake, match="d6"):
        Fight.start(game, "Duel", 1, own_dice=True).answer().answer(faces)


def test_repeats_are_numbered_and_the_suggestion_sees_the_board(game):
    fight = Fight.start(game, "Crowd", 1)
    seats = [(row["name"], row["side"]) for row in fight.status.board()]
    assert seats == [("Imp 1", "party"), ("Imp 2", "foes"), ("Imp 3", "foes")]
    assert fight.question.suggestion == 2


def test_after_undo_the_same_dice_fall(game):
    start = Fight.start(game, "Duel", 7)
    fight = typed(start, "Lazy", "Lazy", "Lazy")
    assert typed(fight, "undo 2", "Lazy", "Lazy").log == fight.log
    assert typed(fight, "undo 99").log == start.log


def test_auto_takes_the_same_answers_as_enter(game):
    fight = Fight.start(game, "Duel", 3, auto=["foes"])
    while fight.question:
        assert fight.question.by == "Ann"
        fight = fight.answer()
    assert fight.result() == Fight.start(game, "Duel", 3, auto=["all"]).result()


def test_an_interruption_is_asked_only_of_one_who_turns_it_on(game):
    fight = typed(Fight.start(game, "Duel", 1), "ask shout", "")
    assert fight.interruptions == ["shout"]
    assert fight.question[:2] == ("effort", "Imp")
    fight = typed(fight, "")
    assert fight.question[:2] == ("shout", "Ann")
    assert "Ann shouts." in typed(fight, "y").log


def test_a_standing_answer_holds_until_it_is_ended(game):
    fight = typed(Fight.start(game, "Duel", 1, own_dice=True), "always lazy", "1", "", "1")
    assert fight.question.name == "d6"
    fight = typed(fight, "ask effort Ann", "1", "", "1")
    assert fight.log.count("Ann deals 1.") == 2
    assert fight.question[:2] == ("effort", "Ann")


def test_why_gives_the_steps_but_no_dry_run(game):
    fight = typed(Fight.start(game, "Duel", 1, own_dice=True), "", "4", "Wild", "3")
    assert fight.why() == [
        "  effort (Imp): Wild",
        "Roll a d6 and add your effort.",
        "  d6: 3",
        "> Imp deals 5.",
    ]
    assert fight.why(2)[-1] == "> Ann deals 5."
    assert "Never heard." not in fight.log


def test_a_correction_between_turns_is_made_at_once_and_recorded(game):
    fight = typed(Fight.start(game, "Duel", 1), "ann loses 5 HP", "Imp gains bleeding 1")
    assert fight.log[1:] == [
        "The game master corrects the board: Ann loses 5 HP (15 left).",
        "The game master corrects the board: Imp gains Bleeding 1.",
    ]
    assert "Bleeding wears off Imp." in typed(fight, "Lazy", "Lazy").log
    assert typed(fight, "undo 2").status.board()[0]["hp"] == 20
    assert Fight.load(fight.save()).log == fight.log
    fallen = typed(fight, "Imp's hp = 4", "Ann.hp -= 99")
    assert [row["hp"] for row in fallen.status.board()] == [0, 4]
    assert fallen.question.by == "Imp"


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["Ann takes 5 damage"], "Ann loses 5 HP (15 left)."),
        (["Ann takes 5 damage", "Ann heals 3"], "3 HP"),
        (["Imp is bleeding 2"], "Imp gains Bleeding 2."),
        (["Ann is tall", "Ann is no longer Tall"], "Ann loses Tall."),
    ],
)
def test_a_correction_in_everyday_words(game, words, told):
    plain = {"takes 5 damage": "loses 5 hp", "heals 3": "gains 3 hp", "is no longer": "loses"}
    formal = words
    for everyday, word in [*plain.items(), (" is ", " gains ")]:
        formal = [each.replace(everyday, word) for each in formal]
    log = typed(Fight.start(game, "Duel", 1), *words).log
    assert log == typed(Fight.start(game, "Duel", 1), *formal).log
    assert told in log[-1]


def test_a_correction_in_mid_turn_waits_for_its_end(game):
    fight = typed(Fight.start(game, "Duel", 1, own_dice=True), "Lazy", "Imp place 3")
    assert (fight.pending, fight.status.board()[1]["place"]) == (["Imp place 3"], 0)
    fight = fight.answer("2")
    assert fight.log[1:] == [
        "Ann deals 2.",
        "The game master corrects the board: Imp's place up by 3, to 3.",
    ]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Ann loses 5 mana", "no `mana`"),
        ("Ann grudge = 1", "no `grudge`"),
        ("Ann standing = no", "worked out"),
        ("Ann hp = lots", "whole number"),
        ("Ann gains Bleding 2", "Did you mean `Bleeding`"),
        ("Ann gains Bleeding", "Bleeding ROUNDS"),
        ("Ann gains Bleeding 0", "rounds"),
        ("Ann loses Tall", "no Tall to lose"),
        ("correct Bob loses 1 hp", "Ann or Imp"),
    ],
)
def test_a_wrong_correction_says_why(game, words, cause):
    with pytest.raises(Mistake, match=cause):
        respond(Fight.start(game, "Duel", 1), words)


@pytest.mark.parametrize(
    ("effect", "told"),
    [
        ("victim.hp -= 2", "Cruel: Imp loses 2 HP (8 left)."),
        ("damage += 2", "Cruel: damage up by 2, to 3."),
        ("victim gains Bleeding 2", "Cruel: Imp gains Bleeding 2."),
        ("victim.dazed = true", 'Cruel: Imp is marked "dazed".'),
        ("victim.grudge += 1", "Cruel takes effect."),
        ("victim.marker += 1", "Cruel takes effect."),
        ('damage += 2; say "Ouch."', "Ouch."),
    ],
)
def test_a_homebrews_silent_trait_is_told(tmp_path, effect, told):
    (tmp_path / "game.rules").write_text(f'ruleset game "Game"\n{GAME}')
    brew = compiled(f"""ruleset brew "Brew" extends "{tmp_path}/game.rules"
        trait Cruel on Hero {{ on striking {{ {effect} }} }}
        clash Test {{ party: [Hero(with Cruel)], foes: [Imp] }}""")
    assert typed(Fight.start(brew, "Test", 1, own_dice=True), "Lazy", "1").log[1:-1] == [told]


@pytest.mark.parametrize(("change", "rounds"), [("", 50), ("all[0].place += 1", 200)])
def test_a_fight_that_nobody_can_win_ends_undecided(change, rounds):
    play = f"play on Clash {{ var all = party + foes; while true {{ show all; {change} }} }}"
    text = GAME[: GAME.index("play on")] + play + GAME[GAME.index("\nrecruit Ann") :]
    fight = Fight.start(compiled(text), "Duel", 1)
    assert (fight.winner, fight.failure) == (None, None)
    assert fight.log == [f"Nobody has won in {rounds} rounds, so the fight ends undecided."]


def test_a_host_program_gets_the_story_the_board_and_the_dice():
    game, thrown, offered = module(GAME), [], []

    def throw(dice):
        thrown.append(str(dice))
        return [6]

    def choose(choice):
        offered.append((choice.name, choice.labels, choice.default))
        return "Wild"

    table = game.Table(story=True, throw=throw, choose=choose)
    assert game.play_clash("Duel", table=table) == "party"
    assert table.story[1:3] == ["Ann deals 8.", "Imp deals 8."]
    assert [hero.hp for hero in table.board] == [12, 0]
    assert thrown == ["d6"] * 3
    assert offered == [("effort", ["Lazy", "Steady", "Wild"], 1)] * 3


def test_outside_an_encounter_a_choice_keeps_its_default():
    game, asked = module(GAME), []
    table = game.Table(dice=[3], choose=lambda choice: asked.append(choice.name) or choice.default)
    assert game.strike("Imp", "Imp", table=table).hp == 7
    assert asked == ["shout", "effort"]


def test_a_fight_saved_in_format_1_opens_whole():
    saved = (Path(__file__).parent.parent / "saved/format_1/fight.json").read_text()
    fight = Fight.load(saved)
    assert fight.log == json.loads(saved)["log"]
    assert "The game master corrects the board: Docker gains Soaked 2." in fight.log
    assert fight.hand_over(["all"], own_dice=False).question is None


@pytest.mark.parametrize(
    ("prefix", "step", "occasion"),
    [
        ("", "", "For Hero's Cruel."),
        ("", "## Twist the knife.", "Twist the knife."),
        ("private", "", "Roll a d6 and add your effort."),
    ],
)
def test_a_traits_throw_says_what_it_is_for(tmp_path, prefix, step, occasion):
    game = GAME.replace("  victim.hp -= damage\n", "  victim.hp -= damage + roll d8\n")
    (tmp_path / "game.rules").write_text(f'ruleset game "Game"\n{game}')
    brew = compiled(f"""ruleset brew "Brew" extends "{tmp_path}/game.rules"
        {prefix} trait Cruel on Hero {{ on striking {{
          {step}
          damage += roll d4
        }} }}
        clash Test {{ party: [Hero(with Cruel)], foes: [Imp] }}""")
    fight = typed(Fight.start(brew, "Test", 1, own_dice=True), "Lazy", "1")
    assert (fight.question.name, fight.question.prompt) == ("d4", occasion)
    after = typed(fight, "1").question
    assert (after.name, after.prompt) == ("d8", "Roll a d6 and add your effort.")
