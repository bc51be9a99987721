import pytest

GEAR = """
    enum Slot { Hand, Head, Foot }
    kind Maker { symbol: text }
    maker Elf { symbol: "¶" }
    maker Dwarf { symbol: "†" }
    maker Troll { symbol: "▲" }
    kind Gear {
      maker: Maker = Elf
      slot: Slot = Hand
      price: int = 0
      weight: int = 0
      private runes: int = 0
    }
"""


def rows_of(sheet, modifier, others=""):
    rows = sheet(f"{GEAR}\nmodifier Fine{modifier}\n{others}").markdown.rows
    header = next(row for row in rows if row[0] == "Modifier")
    return [dict(zip(header, row, strict=True)) for row in rows if row[0].startswith("Fine")]


@pytest.mark.parametrize(
    ("body", "price"),
    [
        ("price += 2", "+2"),
        ("price -= 3", "−3"),
        ("price += 2 * level", "+2 a level"),
        ("price -= level", "−1 a level"),
        ("price += 3 * (level + 1)", "+3 and +3 a level"),
        ("price += 1\nprice += 4", "+5"),
        ("price *= 2", "×2"),
        ("price = 9", "becomes 9"),
        ("price += weight", "+1 a point of weight"),
        ("price += level * level", "+ (level × level)"),
        ("price += runes * runes", "varies"),
    ],
)
def test_a_price_in_words(sheet, body, price):
    (row,) = rows_of(sheet, f"(level: 1.. = 1) on Gear {{\n{body}\n}}")
    assert row["Price"] == price


@pytest.mark.parametrize(
    ("test", "makers"),
    [
        ("maker == Dwarf", "†"),
        ("maker in [Troll, Elf]", "¶ ▲"),
        ("maker != Elf", "† ▲"),
        ("maker not in [Elf, Troll]", "†"),
        ("maker == Elf or maker == Dwarf", "¶ †"),
        ("slot == Head and maker in [Troll]", "▲"),
    ],
)
def test_who_may_take_it(sheet, test, makers):
    (row,) = rows_of(sheet, f" on Gear {{ require {test} }}")
    assert row["Maker"] == makers


def test_each_branch_of_a_price_is_a_row(sheet):
    rows = rows_of(
        sheet,
        """(gems: 1..9) on Gear {
          if gems <= 3 { price += gems } else {
            require maker == Dwarf
            if slot == Head { price += 10 } else { price += 5 }
          }
        }""",
    )
    assert [list(row.values()) for row in rows] == [
        ["Fine (1–3 gems)", "+1 a gem", "any", "any"],
        ["Fine (4–9 gems)", "+10", "†", "Head"],
        ["Fine (4–9 gems)", "+5", "†", "Hand, Foot"],
    ]


def test_a_branch_on_something_else_says_when(sheet):
    rows = rows_of(sheet, " on Gear {\nif weight > 2 { price += 4 } else { price += 1 }\n}")
    assert [(row["Modifier"], row["Price"]) for row in rows] == [
        ("Fine (if weight is over 2)", "+4"),
        ("Fine (if weight is at most 2)", "+1"),
    ]


def test_too_many_branches_just_vary(sheet):
    body = "\n".join(f"if weight == {n} {{ price += {n} }}" for n in range(1, 7))
    assert [row["Price"] for row in rows_of(sheet, f" on Gear {{\n{body}\n}}")] == ["varies"]


def test_prerequisites_and_what_it_brings(sheet):
    (row,) = rows_of(
        sheet,
        """ on Gear {
          require self has Runed
          require not self has Dull
          price += 2 * runes
          with Heavy 3
        }""",
        """
        modifier Runed(level: 1.. = 1) on Gear { runes += level }
        modifier Dull on Gear { weight += 1 }
        modifier Heavy(level: 1.. = 1) on Gear { price -= level }
        """,
    )
    assert row["Price"] == "−3 and +2 a level of Runed"
    assert row["Effect"] == "Includes Heavy. Needs Runed. Not with Dull."


def test_a_condition_without_words_is_still_admitted(sheet):
    (row,) = rows_of(sheet, " on Gear {\nrequire runes > 1\nweight += 2\nrunes += 2\n}")
    assert row["Effect"] == "A further condition applies. Weight +2."


def test_islands_reads_like_its_source(sheet):
    page = sheet("islands").markdown
    assert page.row("Damage Increase")[:2] == ["+2 a level", "any"]
    assert page.row("Multihit")[:2] == ["+3", "¶ † ▲"]
    assert page.row("Long Range")[:2] == ["+4", "▲ ✰"]
    assert "¶ Physical, † Weapon, ▲ Aura, ∞ Meditation, ✰ Magic" in page.text


def test_in_markdown_each_case_tells_the_effect(sheet):
    modifier = "(level: 1..4) on Gear { if level < 3 { price += 1 } else { price += 5 } }"
    rows = sheet(f"{GEAR}\n## It gleams.\nmodifier Fine{modifier}").markdown.rows
    assert [row[-1] for row in rows if row[0].startswith("Fine")] == ["It gleams."] * 2
