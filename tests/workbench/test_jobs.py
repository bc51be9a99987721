"""Each thing that a user does in the workbench, in a real browser."""

import functools
import json
import re
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from browsers import needs_chromium, needs_node
from support import EXAMPLES, cli

pytestmark = [needs_chromium, needs_node]

BRAWL = (EXAMPLES / "brawl.rules").read_text(encoding="utf-8")
BREW = """ruleset brew "Brew" extends brawl

weapon Cleaver { damage: 3d6, accuracy: 2 }
measure "Mean damage" on Weapon { mean(roll damage) }
fighter Ana { luck: 2, health: 30 }
fighter Bo { health: 30 }
encounter "Last Orders" { party: [Ana], foes: [Bo, Bo] }
"""


@pytest.fixture
def brew(bench):
    return bench.open(brew_rules=BREW, brawl_rules=BRAWL)


def test_a_newcomer_prices_a_technique_and_the_text_follows(bench):
    price = bench.page.locator(".price")
    bench.click("Islands in the Wind").click("Damage Increase").click("Level: one more")
    bench.click("Slow")
    expect(price).to_have_text(f"Difficulty {2 * 2 - 1}")
    bench.page.get_by_text("can't take, and why").click()
    expect(bench.page.locator(".why", has_text="Long Range is for Aura or Magic")).to_be_visible()
    bench.field("Style").select_option("Aura")
    bench.field("Name").fill("Sun Lance")
    bench.field("Name").press("Enter")
    bench.settle().click("Long Range")
    expect(price).to_have_text(f"Difficulty {3 + 4}")
    expect(bench.page.frame_locator(".summary iframe").locator(".card")).to_contain_text(
        "Sun Lance"
    )
    bench.click("Undo").click("See the text")
    expect(bench.editor).to_contain_text("with Damage Increase 2, Slow 1}")

    bench.editor.press("Control+End")
    for key in ("ArrowLeft",) * 3:
        bench.editor.press(key)
    bench.page.keyboard.insert_text(", Piercing 2  # mine")
    bench.go("Build")
    expect(price).to_have_text(f"Difficulty {3 + 2}")
    bench.click("Slow")
    expect(bench.page.locator(".source")).to_contain_text("Damage Increase 2, Piercing 2  # mine")


@pytest.mark.parametrize(
    "starter", ["Edge of the Sea", "Flumina et Lacus", "The Violence Skills", "Scoundrels' Dice"]
)
def test_any_ruleset_has_forms_a_book_and_odds(bench, starter):
    bench.click(starter).page.locator(".entries section .add").last.click()
    expect(bench.settle().field("Name")).to_have_value(re.compile("^My "))
    name = bench.field("Name").input_value()
    expect(bench.go("Book").sheet).to_contain_text(name)
    bench.go("Ask").page.locator(".chip").first.click()
    expect(bench.page.locator(".chart").first).to_be_visible()


def test_writing_with_the_book_beside_it(brew):
    page = brew.page
    expect(brew.editor.locator(".code-keyword").first).to_have_text("ruleset")
    expect(brew.sheet).to_contain_text("Cleaver")
    brew.type_at_end("## 🎲\nweapon   Pike { with Gilde }\n")
    expect(page.locator(".cm-lintRange-error")).to_have_text("Gilde")
    expect(page.locator(".stale")).to_contain_text("last good page")
    expect(brew.sheet).to_contain_text("Cleaver")
    page.locator(".findings .small").click()
    expect(brew.sheet).to_contain_text("Pike")
    expect(brew.click("Tidy").editor).to_contain_text("weapon Pike { with Gilded }")

    page.locator(".code-decorator", has_text="Gilded").hover()
    expect(page.locator(".cm-tooltip-hover")).to_contain_text("Twice the price")
    brew.type_at_end("weapon Club { with We }")
    for key in ("ArrowLeft", "ArrowLeft", "Control+Space"):
        brew.editor.press(key)
    page.get_by_role("option", name="Well Balanced").click()
    expect(brew.editor).to_contain_text("with Well Balanced }")

    page.get_by_label("File").first.select_option(
        label=page.locator("option", has_text="brawl").inner_text()
    )
    expect(brew.editor).to_contain_text("Tavern Brawl")


def test_the_book_is_searched_printed_and_downloaded(brew):
    page = brew.go("Book").page
    page.get_by_label("With the whole game").check()
    expect(brew.sheet).to_contain_text("Bar Stool")
    page.get_by_label("Search the sheet").fill("every inn")
    expect(page.locator("output")).to_have_text("1 of 1")
    page.evaluate("() => { frames[0].print = () => { window.printed = true } }")
    assert brew.click("Print").page.evaluate("window.printed")

    forms = {"Markdown": b"Cleaver", "HTML": b"<main", "Python module": b"def strike("}
    for label, mark in (forms | ({"PDF": b"%PDF"} if brew.folder else {})).items():
        page.locator("summary", has_text="Download").click()
        assert mark in brew.download(label).path().read_bytes()
    for layout, mark in (("Cards", ".card"), ("Encounter page", "table")):
        page.get_by_label("Layout").select_option(label=layout)
        expect(brew.settle().sheet.locator(mark).first).to_be_visible()


def test_odds_balance_and_a_playtest(brew):
    page = brew.go("Ask").page
    page.locator("#expressions").fill("2d6\nd12")
    brew.click("Work out the odds").click("At least")
    expect(page.locator(".key li")).to_have_text(["2d6 mean 7.00", "d12 mean 6.50"])
    page.get_by_text("The figures").click()
    row = page.get_by_role("row").filter(has=page.get_by_role("rowheader", name="10", exact=True))
    expect(row.get_by_role("cell")).to_have_text([f"{6 / 36:.2%}", f"{3 / 12:.2%}"])

    brew.click("Balance").click("Weigh")
    expect(page.locator(".verdicts li").first).to_contain_text("too strong")
    expect(page.locator(".drawing").first).to_contain_text("Cleaver")

    brew.click("Playtest").button("Playtest it").click()
    expect(page.get_by_text("the estimate so far")).to_be_visible()
    expect(page.locator("main")).to_contain_text("good play, not perfect play")
    assert int(page.locator(".shares strong").first.inner_text().strip("<%")) < 20


def test_odds_are_asked_from_lists(bench):
    rule = "rule hit(armour: 1..4) -> int { return roll d6 - armour }"
    page = bench.open(a_rules=f"ruleset a\n{rule}\n").go("Ask").page
    page.get_by_label("Armour").select_option("2")
    bench.settle().click("Ask this")
    page.get_by_label("Armour").select_option("3")
    bench.settle().click("Compare with")
    expect(page.locator(".key li")).to_have_text(["hit(2) mean 1.50", "hit(3) mean 0.50"])


def test_a_project_that_opens_with_a_mistake_has_a_book(bench):
    text = "ruleset a\nkind Hat { size: int }\nhat Topper { size: 7 }\nhat Cap { size: "
    page = bench.open(a_rules=f"{text}x }}").go("Book").page
    expect(bench.sheet).to_contain_text("Topper")
    expect(page.locator(".stale")).to_contain_text("leaves out")
    bench.go("Write").editor.press("Control+a")
    page.keyboard.insert_text(f"{text}5 }}")
    expect(bench.go("Book").sheet).to_contain_text("Cap")
    expect(page.locator(".stale")).to_have_count(0)


def test_long_work_leaves_typing_free_and_can_be_stopped(brew):
    page = brew.go("Ask").page
    slow = "len([1 for x in 1..300 if roll 100d100 > 5000])"
    page.locator("#expressions").fill("\n".join(f"{slow} + {n}" for n in range(500)))
    brew.button("Work out the odds").click()
    expect(page.locator(".running")).to_contain_text(slow)
    brew.go("Write").type_at_end("weapon")
    expect(page.locator(".mistakes")).to_have_text("1 mistake")
    brew.editor.press("Control+z")
    page.get_by_role("link", name="Ask").click()
    expect(brew.click("Stop").page.get_by_text("You stopped it.")).to_be_visible()
    page.locator("#expressions").fill("d4")
    expect(brew.click("Work out the odds").page.locator(".key")).to_contain_text("mean 2.50")


def test_a_fight_on_a_phone(brew, tmp_path):
    page, story = brew.page, brew.page.locator(".story p")
    page.set_viewport_size({"width": 390, "height": 800})
    brew.go("Play").click("Last Orders")
    expect(page.locator(".seat strong")).to_have_text(["Ana", "Bo 1", "Bo 2"])
    before = story.all_inner_texts()
    after = brew.click("Bo 2").page.locator(".story p").all_inner_texts()
    assert after[len(before)].startswith("Ana swings at Bo 2")
    expect(brew.click("Why?").page.get_by_role("dialog")).to_contain_text("Roll 2d6")
    brew.click("Close").click("Undo")
    expect(story).to_have_text(before)
    brew.click("Bo 2").reload()
    expect(story).to_have_text(after)

    brew.click("Undo").click("Correct Bo 1").field("By how much").fill("5")
    brew.click("Health − 5")
    expect(page.locator(".seat", has_text="Bo 1")).to_contain_text("Health 25")
    page.get_by_text("Options").click()
    page.get_by_label("We throw real dice").click()
    saved = brew.settle().download("Save to a file").path()
    page.get_by_text("Options").click()
    brew.click("Bo 1").click("6").click("5")
    expect(story.last).to_contain_text("a total of 11")

    ended = json.loads(
        cli("play", "--resume", saved, "--save", saved, "--auto", "all", "--json").out
    )
    page.once("dialog", lambda asked: asked.accept())
    page.get_by_text("Options").click()
    brew.click("Choose another encounter").page.locator("input[type=file]").set_input_files(saved)
    expect(story).to_have_text(ended["log"])


def test_one_page_gives_a_friend_all_of_it_offline(brew, visit, tmp_path):
    brew.type_at_end("# </script><!--<script>\nweapon Pike {}\n")
    brew.go("Share").download("Download one page").save_as(path := tmp_path / "sent.html")
    assert path.stat().st_size < 25_000_000
    friend = visit(path.as_uri(), offline=True)
    expect(friend.go("Book").sheet).to_contain_text("Pike")
    friend.go("Write").type_at_end("weapon Theirs {}\n")
    expect(friend.settle().another_tab(path.as_uri()).go("Book").sheet).to_contain_text("Theirs")
    friend.go("Share").page.get_by_text("Licences").click()
    for library in ("preact", "pyodide", "@codemirror/view", "lark", "Jinja2"):
        expect(friend.page.locator(".notices")).to_contain_text(f"{library} ")


def test_a_link_carries_a_homebrew_and_replaces_nothing(visit, tmp_path):
    command = ("workbench", EXAMPLES / "rough_night.rules", "--export", tmp_path / "site")
    assert cli(*command).status == 0
    with (tmp_path / "site" / "engine.bin").open("ab") as earlier:
        earlier.write(b"of an earlier release")
    assert cli(*command).status == 0
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        mine = visit(f"http://127.0.0.1:{host.server_address[1]}/site/")
        mine.go("Write").type_at_end("\nweapon Pike {}\n")
        link = mine.go("Share").field("The link").input_value()
        expect(visit(link).sheet).to_contain_text("Pike")

        mine.go("Write").type_at_end("weapon Later {}\n")
        second = mine.settle().another_tab(link)
        expect(second.sheet).not_to_contain_text("Later")
        expect(second.go("Start").page.locator(".shelf li")).to_have_count(2)
        expect(mine.reload().sheet).to_contain_text("Later")
        expect(mine.another_tab(link[:-40]).page.locator(".alert")).to_contain_text("cut short")
        host.shutdown()
