"""Character sheets, stat blocks, cards, encounters and the screen, of `skirmish.rules`."""

import re

import pytest

from rulewright import CompileError, sheets
from support import cli, compiled, diagnostics


def cards_of(made):
    """The text of each card, by its title."""
    source = made.markdown.source
    cards = (re.sub(r"<[^>]+>", " ", each) for each in source.split("<h2>")[1:])
    titles = re.findall(r"<h2>(.*)</h2>", source)
    return {title: " ".join(card.split()) for title, card in zip(titles, cards, strict=True)}


def homebrew(skirmish, rules):
    return f'ruleset mine "Mine" extends "{skirmish}"\n{rules}\n'


def test_a_sheet_gives_each_moves_final_numbers(sheet, skirmish):
    page = sheet(skirmish, "character", entries=("Ada",)).markdown
    # Wits 5, less Difficulty 2; one die, and one for Fierce.
    assert page.row("Spell")[:3] == ["To hit", "Damage", "Reach"]
    assert page.row("Ash Bolt")[:3] == ["2d10+3", "2d10+5", "1"]
    assert page.row("Jab")[:3] == ["2d10+5", "d10+5", "—"]
    assert page.rows[:2] == [["Might", "Wits", "Initiative", "Guard"], ["1", "5", "2d10+5", "+1"]]
    assert "HP (from 12)" in page.text and "Scorched: You take 2 off" in page.text
    assert page.row("10 or more") == ["Hurt"] and page.row("Good") == ["2"]


def test_those_numbers_are_what_the_attack_rolls(sheet, skirmish):
    to_hit, damage = sheet(skirmish, "character", entries=("Ada",)).markdown.row("Ash Bolt")[:2]
    game = compiled(homebrew(skirmish, "")).program.standalone_module()
    ada, bolt = game.Fighter(wits=5), game.Spell.entries["Ash Bolt"]
    table = game.Table(dice=[9, 9, 1, 1], trace=True)
    game.attack(ada, bolt, [game.Fighter()], table=table)
    rolls = [line.text.split(":")[0] for line in table.trace if line.kind == "roll"]
    assert [each.replace(" ", "") for each in rolls] == [to_hit, damage]


def test_a_blank_sheet_has_the_columns_to_fill_in(sheet, skirmish):
    page = sheet(skirmish, "character").markdown
    assert page.row("Spell") == ["To hit", "Damage", "Reach"]
    assert ["", "", "", ""] in page.rows and "2d10" not in page.text


def test_a_stat_block_counts_traits_and_hides_the_programs_fields(sheet, skirmish):
    text = sheet(skirmish).markdown.text
    # Wits 1, less 2 for Scorched.
    assert "Thug A fighter of might 2" in text and "Jab. To hit 2d10−1, damage d10+1." in text
    assert "Jab. To hit varies, damage d10." in text  # Blessed rolls a die
    assert [w for w in ("Counted", "Tally", "place in the list", "Wound") if w in text] == []
    assert "You need 12. Roll damage. Take the damage off the target's HP." in text


def test_chosen_chapters_come_first(sheet, skirmish):
    assert re.findall(r"<h2>(.*)</h2>", sheet(skirmish).markdown.source)[1:3] == [
        "Fighting",
        "Heroes",
    ]


def test_a_card_has_its_levels_filled_in_and_explains_its_condition(sheet, skirmish):
    made = sheet(skirmish, "cards", entries=("Doom", "Ash Bolt"))
    cards = cards_of(made)
    assert "Fierce 3. Its damage is 4d10" in cards["Doom"] and "Each level" not in cards["Doom"]
    assert "Scorched: You take 2 off your attack rolls." in cards["Ash Bolt"]
    assert "Price: 5 gp" in cards["Ash Bolt"]
    book = sheet(skirmish).markdown
    assert book.row("Fierce")[1] == "Each level adds 1d10 damage."


def test_without_words_for_a_card_the_levels_are_added_up(sheet):
    rules = """
    kind Bow { range: int = 10, price: int = 0 }
    ## Each level adds 5 paces.
    modifier Long(level: 1.. = 1) on Bow { range += 5 * level }
    ## It holds {2 * level} arrows.
    modifier Deep(level: 1.. = 1) on Bow { price += level }
    bow Yew { with Long 3, Deep 2 }
    """
    card = cards_of(sheet(rules, "cards"))["Yew"]
    assert "In all: range +15." in card and "It holds 4 arrows." in card


def test_a_characters_cards_have_her_numbers(sheet, skirmish):
    cards = cards_of(sheet(skirmish, "cards", entries=("Ada",)))
    assert list(cards) == ["Ada", "Ash Bolt", "Jab"]
    assert "To hit Damage Reach Difficulty 2d10+3 2d10+5 1 2" in cards["Ash Bolt"]


@pytest.mark.parametrize("form", ["md", "html", "pdf"])
def test_an_encounter_has_a_tracker_and_each_stat_block_once(sheet, skirmish, form):
    printed = sheet(skirmish, "encounter").printed(form).casefold()
    assert all(words in printed for words in ("thug114", "thug214", "ada12", "thug×2"))
    assert printed.count("tohit2d10−1") == 1


@pytest.mark.parametrize("layout", ["book", "screen", "cards", "character", "encounter"])
def test_secrets_stay_off_every_layout(sheet, skirmish, layout):
    source = sheet(skirmish, layout).html().source
    assert re.findall("Vesh|Doom|Tower|Secrets|father", source) == []


@pytest.mark.parametrize("layout", ["book", "cards", "encounter"])
def test_the_game_masters_copy_has_the_secrets_but_not_the_program(sheet, skirmish, layout):
    text = sheet(skirmish, layout, private=True).markdown.text
    assert "He is Ada's father." in text and "Doom" in text
    assert "Tally" not in text and "place in the list" not in text


@pytest.mark.parametrize(
    ("layout", "name"), [("cards", "Vesh"), ("character", "Vesh"), ("encounter", "The Tower")]
)
def test_a_secret_is_printed_when_it_is_named(sheet, skirmish, layout, name):
    text = sheet(skirmish, layout, entries=(name,)).markdown.text
    assert "He is Ada's father." in text and "4d10" in text


def test_a_public_encounter_does_not_give_away_a_private_foe(sheet, skirmish):
    rules = homebrew(skirmish, 'encounter "The Gate" { party: [Ada], foes: [Vesh] }')
    assert "father" not in sheet(rules, "encounter").markdown.text


def test_a_private_section_does_not_join_its_namesake_in_a_base(sheet, skirmish):
    rules = homebrew(skirmish, 'private section "Heroes"\nhero Traitor {}')
    assert "Traitor" not in sheet(rules, full=True).markdown.text


def test_one_thing_by_itself(skirmish):
    made = compiled(homebrew(skirmish, ""))
    entries = {each.name: each for each in made.ruleset.declarations}
    assert "Its damage is 4d10" in sheets.entry_html(made, entries["Doom"])
    assert "Thug 2" in sheets.entry_html(made, entries["The Lane"])


def test_a_minion_gets_a_stat_block_and_changes_nothing(sheet):
    page = sheet('ruleset t "T" extends islands\nfighter Pirate {}\n').markdown
    assert "HP" in page.text and "Armor" in page.text and "2d10" in page.text
    assert "What changes" not in page.text


def test_a_homebrews_field_and_part_join_the_stat_block(sheet, skirmish):
    rules = """
extend kind Fighter { morale: int = 7 }
extend layout Fighter { lines "Flight" { "Runs at": floor(max_hp / 2) } }
fighter Rat {}
"""
    text = sheet(homebrew(skirmish, rules)).markdown.text
    assert "Morale: 7" in text and "Flight Runs at: 5" in text and "Jab. To hit 2d10" in text


def test_the_screen_has_the_fight_and_house_rules_but_no_characters(sheet, skirmish):
    rules = (
        '## Nobody may hit a child.\n\noverride table severity { ..4 => "Grazed", 5.. => "Hurt" }'
    )
    page = sheet(homebrew(skirmish, rules), "screen", full=True).markdown
    assert page.text.index("Nobody may hit a child.") < page.text.index("Roll to hit.")
    assert "9 or less: Grazed" in page.text
    assert page.row("Scorched") == ["You take 2 off your attack rolls."]
    assert "Ada" not in page.text and "Thug" not in page.text


def test_the_screens_layout_picks_what_comes_first(sheet, skirmish):
    rules = homebrew(skirmish, "layout screen {\nfirst: severity\nhides: Ladder\n}")
    page = sheet(rules, "screen", full=True).markdown
    assert page.rows[0] == ["Damage", "Severity"] and "Poor" not in page.text


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ('Hero { figures { "Luck": roll d6 } }', "A sheet can't roll dice."),
        ("Hero { figures { mihgt } }", "Hero has no field `mihgt`."),
        ("Hero { figure { might } }", "A layout has no part `figure`."),
        ("Hero { list { might } }", "A `list` needs `for`."),
        ("Hero { lines for n in 1..2 { n } }", "Only a `list` can have `for`."),
        ("Hero { in_play: might }", "`in_play` needs a value of a kind, and this is `int`."),
        (
            "Hero { book: cards }",
            "A book prints entries as `table`, `effects` or `blocks`, not as `cards`.",
        ),
        ("Hero { columns: 1 + 1 }", "This setting takes the names of fields."),
        ('Hero { line: "a", "b" }', "`line` takes only one value."),
        ("book { hides: Nobody }", "Nothing is called `Nobody`."),
        ("book { mutes: Hero }", "Only a rule has steps to mute, and `Hero` is none."),
        ('book { language: "French" }', "`French` is no language code."),
        ("screen { cover: x }", "The screen's layout has no setting `cover`."),
        ("screen { lines { x } }", "Only the layout of a kind has parts."),
    ],
)
def test_a_bad_layout_gets_one_message(layout, message):
    found = diagnostics(f"kind Hero {{ might: int = 0 }}\nlayout {layout}")
    assert [each.message for each in found] == [message]


def test_a_cell_that_fails_names_its_line_and_its_entry(sheet):
    rules = 'kind Hero { might: int }\nlayout Hero { lines { "Share": 6 / might } }\n'
    rules += "hero Ada { might: 0 }"
    with pytest.raises(CompileError, match=r"sample.rules:3:\d+.*For Ada: .*zero"):
        sheet(rules)


def test_released_layouts_may_name_a_kind_book_and_a_field_die(sheet):
    rules = "kind book { die: int, dice: int }\nlayout book { columns: die }\n"
    rules += "book Atlas { die: 6, dice: 2 }"
    assert sheet(rules).markdown.row("Atlas") == ["6"]


def test_the_command_says_when_there_is_no_encounter(skirmish, tmp_path):
    status, _, err = cli(
        "build", skirmish, "--layout", "encounter", "--entry", "Ada", "-o", tmp_path
    )
    assert status == 1 and "Hero is no encounter" in err


def test_a_public_character_does_not_give_away_a_private_moves_prose(sheet, skirmish):
    rules = homebrew(skirmish, "hero Eve { spells: [Doom] }")
    text = sheet(rules, "character", entries=("Eve",)).markdown.text
    assert "4d10" in text and "Nobody has seen it" not in text
