"""Hands that are drawn from a deck."""

from functools import cache

from icepool import Deck, Die, Order, d

from odds_questions.answering import (
    ByFace,
)
from odds_questions.asking import asks_of_rules

DECK = """
enum Suit { Clubs, Diamonds, Hearts, Spades }
kind Card { rank: int, suit: Suit }
const deck = [Card(rank, suit) for suit in Suit for rank in 2..14]
"""


@asks_of_rules(
    "Savage Worlds",
    "goes_first(2, 3)",
    """
    rule goes_first(mine: int, foes: int) -> bool {
      let cards = draw(1..54, mine + foes)
      let best = max([cards[i] for i in 0..(mine - 1)])
      for i in mine..(mine + foes - 1) { if cards[i] > best { return false } }
      return true
    }
    """,
)
def _() -> Die:
    def step(leader: int, card: int, held: tuple[int, int]) -> int:
        return leader or (1 if held[0] else -1 if held[1] else 0)

    goes_first = ByFace(Order.Descending, 0, step, lambda leader: leader > 0)
    return goes_first.evaluate(Deck(range(54)).deal((2, 3)))


@asks_of_rules(
    "Savage Worlds",
    "quick()",
    """
    kind Card { rank: int, suit: int }
    const deck = [Card(rank, suit) for rank in 2..14 for suit in 1..4] + [Card(15, 1), Card(15, 2)]

    rule quick() -> int {
      for card in draw(deck, 17) { if card.rank > 5 { return card.rank } }
      return 0
    }
    """,
)
def _() -> Die:
    ranks = [rank for rank in range(2, 15) for _ in range(4)]
    return Die([*ranks, 15, 15]).reroll(range(2, 6), depth="inf")


@asks_of_rules(
    "Poker",
    "hand(5)",
    DECK
    + """
    rule hand(size: int) -> int {
      let cards = draw(deck, size)
      let counts = [len([c for c in cards if c.rank == rank]) for rank in 2..14]
      let flush = all([c.suit == cards[0].suit for c in cards])
      let ranks = [c.rank for c in cards]
      let straight = max(counts) == 1 and max(ranks) - min(ranks) == 4
      let pairs = len([n for n in counts if n == 2])
      if straight and flush { return 8 }
      if 4 in counts { return 7 }
      if 3 in counts and pairs == 1 { return 6 }
      if flush { return 5 }
      if straight { return 4 }
      if 3 in counts { return 3 }
      return pairs
    }
    """,
)
def _() -> Die:
    worth = 0, 0, 1, 3, 7  # of so many cards of one rank; a full house comes to 4

    def step(state: tuple[int, int, bool], rank: int, count: int) -> tuple[int, int, bool]:
        sets, run, is_straight = state
        run = run + 1 if count else 0
        return sets + worth[count], run, is_straight or run == 5

    def hand(state: tuple[int, int, bool]) -> int:
        return 4 if state[2] else 6 if state[0] == 4 else state[0]

    cards = Deck(range(13), times=4).deal(5)
    by_ranks = ByFace(Order.Ascending, (0, 0, False), step, hand).evaluate(cards)
    return by_ranks.map({0: Die({0: 255, 5: 1}), 4: Die({4: 255, 8: 1})})  # 1 in 256 is a flush


@asks_of_rules(
    "Poker",
    "has_straight(7)",
    DECK
    + """
    rule has_straight(size: int) -> bool {
      let ranks = [card.rank for card in draw(deck, size)]
      for low in 2..10 {
        if all([rank in ranks for rank in low..(low + 4)]) { return true }
      }
      return false
    }
    """,
)
def _() -> Die:
    return Deck(range(13), times=4).deal(7).largest_straight() >= 5


@asks_of_rules(
    "Bridge",
    "points()",
    DECK
    + """
    rule points() -> int { return sum([max(0, card.rank - 10) for card in draw(deck, 13)]) }
    """,
)
def _() -> Die:
    return Deck({0: 36, 1: 4, 2: 4, 3: 4, 4: 4}).deal(13).sum()


@asks_of_rules(
    "Blackjack",
    "dealer()",
    """
    const shoe = [min(rank, 10) for rank in 1..13]

    rule dealer() -> int {
      var cards: [int] = []
      var value = 0
      while value < 17 {
        cards += [pick(shoe)]
        value = sum(cards)
        if 1 in cards and value <= 11 { value += 10 }
      }
      return min(value, 22)
    }
    """,
)
def _() -> Die:
    shoe = d(13).clip(None, 10)

    @cache
    def ends(total: int, has_ace: bool) -> Die | int:
        value = total + 10 * (has_ace and total <= 11)
        if value >= 17:
            return min(value, 22)
        return shoe.map(lambda card: ends(total + card, has_ace or card == 1))

    return ends(0, False)


@asks_of_rules(
    "Magic: The Gathering",
    "keepable()",
    """
    enum Sort { Land, Cheap, Costly }
    const library = [Land for i in 1..24] + [Cheap for i in 1..14] + [Costly for i in 1..22]

    rule keepable() -> int {
      for mulligans in 0..2 {
        let hand = draw(library, 7)
        let lands = len([c for c in hand if c == Land])
        if lands in 2..4 and Cheap in hand { return mulligans }
      }
      return 3
    }
    """,
)
def _() -> Die:
    hand = Deck({10: 24, 1: 14, 0: 22}).deal(7).sum()  # digits: lands and cheap cards
    keeps = hand.map(lambda packed: 2 <= packed // 10 <= 4 and packed % 10 > 0)
    return keeps.if_else(0, keeps.if_else(1, keeps.if_else(2, 3)))
