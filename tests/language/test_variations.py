"""`additions` builds a value up one modifier at a time, and `unmodified` takes them all off."""

import pytest

from support import diagnostics, module

LANCES = """
enum Wood { Ash, Elm }
kind Lance {
  wood: Wood = Ash
  price: int = 1
  require price <= 6
}
modifier Tip(level: 1..2 = 1) on Lance { price += level }
modifier Pennant on Lance { require wood == Elm }
modifier Gilt on Lance { price += 4; with Polished }
modifier Polished on Lance {}
modifier Motto(words: text) on Lance {}
rule offers(lance: Lance) -> [text] { return ["{each.modifiers}" for each in additions(lance)] }
rule written_price(lance: Lance) -> int { return unmodified(lance).price }
"""


@pytest.fixture(scope="module")
def game():
    return module(LANCES)


def test_each_modifier_that_fits_and_needs_no_argument_is_offered(game):
    assert game.offers(game.Lance()) == ("Tip 1", "Gilt", "Polished")
    assert game.offers(game.Lance(wood="Elm")) == ("Tip 1", "Pennant", "Gilt", "Polished")


def test_a_level_rises_by_one_as_far_as_its_range_and_the_conditions_allow(game):
    assert game.offers(game.Lance(modifiers=[game.Tip(1)]))[0] == "Tip 2"
    assert game.offers(game.Lance(modifiers=[game.Tip(2)])) == ("Tip 2, Polished",)


def test_a_modifier_that_is_brought_is_not_offered_again(game):
    assert game.offers(game.Lance(modifiers=[game.Gilt()])) == ("Tip 1, Gilt",)


def test_conditions_count_while_an_entry_is_being_checked():
    assert not diagnostics(
        LANCES + "kind Rack { require len(additions(Lance())) == 3 }\nrack Wall {}"
    )


def test_unmodified_gives_what_was_written(game):
    assert game.written_price(game.Lance(price=-2, modifiers=[game.Gilt()])) == -2
    assert game.written_price(game.Lance()) == 1


@pytest.mark.parametrize("function", ["additions", "unmodified"])
def test_they_take_only_a_value_of_a_kind(function):
    [problem] = diagnostics(f"const odd = {function}(3)")
    assert "value of some kind" in problem.message
