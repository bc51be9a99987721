"""Work is never lost, text never runs, anyone can use it, and both transports agree."""

import io
import json
import urllib.request

import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from browsers import needs_chromium, needs_node
from rulewright.workbench.projects import as_base64
from workbench_support import MAIN, project

pytestmark = [needs_chromium, needs_node]

TINY = 'ruleset tiny "Tiny"\n'
TOO_WIDE = """[document.documentElement, document.querySelector("main")]
  .some(each => each.scrollWidth > each.clientWidth)"""
FOCUSED = "document.querySelector(':is(a, button):focus')?.textContent ?? ''"
FULL_STORE = """() => {
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError") };
}"""


def test_typing_is_saved_and_can_be_gone_back_on(bench):
    bench.open(tiny_rules=TINY).type_at_end("# first\n")
    expect(bench.settle().page.locator(".saved")).to_have_text("Saved")
    expect(bench.reload().editor).to_contain_text("# first")
    assert bench.download("Download").path().read_text() == f"{TINY}# first\n"
    if bench.folder:
        assert (bench.folder / "tiny.rules").read_text() == f"{TINY}# first\n"
    bench.go("Share").page.locator(".history summary").first.click()
    expect(bench.click("Go back to this").go("Write").editor).not_to_contain_text("# first")
    expect(bench.go("Share").page.locator(".history pre").first).to_contain_text("# first")


def test_several_lines_typed_at_once_change_nothing_else(visit, served):
    long = TINY + "".join(f"const number{n} = {n}\n" for n in range(200))
    bench = visit(served).open(tiny_rules=long)
    bench.type_at_end("\n# more\n")
    assert bench.settle().download("Download").path().read_text() == f"{long}\n# more\n"


def test_a_second_tab_is_followed_and_never_written_over(bench):
    first = bench.open(tiny_rules=TINY)
    second = first.another_tab()
    second.type_at_end("# one\n")
    expect(first.editor).to_contain_text("# one")
    expect(first.page.locator(".alert")).to_contain_text("tiny.rules changed")

    first.page.evaluate("Object.defineProperty(document, 'hidden', { value: true })")
    second.type_at_end("# theirs\n")
    expect(second.settle().page.locator(".saved")).to_have_text("Saved")
    first.type_at_end("# mine\n")
    expect(first.page.locator(".danger")).to_contain_text("was also changed")
    expect(second.reload().editor).to_contain_text("# theirs")
    first.click("Keep mine")
    expect(second.editor).to_contain_text("# mine")
    expect(first.go("Share").page.locator(".history")).to_contain_text("# theirs")


def test_a_file_that_changes_on_disk_is_followed(visit, served, tmp_path):
    bench = visit(served).open(tiny_rules=TINY)
    (tmp_path / "tiny.rules").write_text(f"{TINY}# from an editor\n")
    expect(bench.editor).to_contain_text("# from an editor")
    expect(bench.page.locator(".alert")).to_contain_text("changed on disk")


def test_a_full_store_is_told_and_the_work_can_be_taken_away(visit, exported):
    bench = visit(exported.as_uri()).open(tiny_rules=TINY)
    bench.page.evaluate(FULL_STORE)
    bench.type_at_end("# precious\n")
    expect(bench.page.locator(".danger")).to_contain_text("storage is full")
    assert "# precious" in bench.download("Download your work").path().read_text()


def test_a_homebrews_text_never_runs(bench):
    markup = "<img src=x onerror='top.ran=1'><script>top.ran=1</script>"
    bench.open(
        odd_rules=f'ruleset odd "{markup}"\nkind Thing {{ size: int = 1 }}\n'
        f"## {markup} [here](javascript:top.ran=1) ![](https://other.example/a.png)\n"
        f'thing "{markup}" {{}}\nodds "{markup}" {{ roll d2 }}\n'
    )
    expect(bench.sheet).to_contain_text(markup)
    expect(bench.go("Build").field("Name")).to_have_value(markup)
    bench.go("Ask").click("<img src=x").go("Start")
    assert bench.page.evaluate("window.ran") is None


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (1300, "light")])
def test_every_view_passes_axe_and_fits(visit, served, width, scheme):
    from axe_playwright_python.sync_playwright import Axe

    bench = visit(served, viewport={"width": width, "height": 800}, color_scheme=scheme)
    steps = {
        "start": bench.settle,
        "technique": lambda: bench.click("Islands in the Wind").click("Damage Increase"),
        "character": lambda: bench.click("New character").click("Trained"),
        "write": lambda: bench.go("Write"),
        "book": lambda: bench.go("Book"),
        "odds": lambda: bench.go("Ask").click("Work out the odds"),
        "encounters": lambda: bench.go("Play"),
        "fight": lambda: bench.click("Trouble on the Quay"),
        "corrections": lambda: bench.click("Correct"),
        "share": lambda: bench.click("Close").go("Share"),
    }
    for name, step in steps.items():
        step()
        found = Axe().run(bench.page, options={"iframes": False}).response["violations"]
        assert {each["id"]: each["nodes"][0]["html"] for each in found} == {}, name
        assert not bench.page.evaluate(TOO_WIDE), name


def test_a_fight_is_played_with_the_keyboard_alone(visit, served):
    bench = visit(served, script="Math.random = () => 0.25")  # by some seeds the fight is too short

    def press_on(words, step="Tab"):
        for _ in range(40):
            if words in bench.page.evaluate(FOCUSED):
                bench.page.keyboard.press("Enter")
                return bench.settle()
            bench.page.keyboard.press(step)
        pytest.fail(f"Tab never reaches {words}: {bench.page.inner_text('main')}")

    press_on("Tavern Brawl")
    press_on("Play", "Shift+Tab")
    press_on("Closing Time")
    story = bench.page.locator(".story p")
    for _ in range(3):
        told = story.count()
        assert "suggested" in bench.page.evaluate(FOCUSED)
        press_on("suggested")
        assert story.count() > told


KEEP_WORKER = """
window.Worker = class extends Worker {
  constructor(...given) { super(...given); window.firstWorker ??= this; }
}"""
ASK_WORKER = """message => new Promise(resolve => {
  const lines = [];
  firstWorker.onmessage = ({ data }) => {
    lines.push(JSON.parse(data));
    if (!("progress" in lines.at(-1))) resolve(JSON.stringify(lines.at(-1)));
  };
  firstWorker.postMessage(message);
})"""


def messages():
    heel = {"kind": "Technique", "key": "Heel"}
    of = project(
        "## 🎲 Épée\ntechnique Heel { style: Physical, use: Attack, with Slow 2 }\n", "islands"
    )
    wrong = project("technique  Heel { style: Fisical, use: Attack, with Range }", "islands")
    brawl = project(
        'measure "Harm" on Weapon { mean(roll damage) }\n'
        "weapon Pike { damage: d8 }\nencounter Bar { party: [Fighter()], foes: [Fighter(luck: 1)] }"
    )
    sheet = {"layout": "book", "entry": "", "full": False, "secrets": False, "paper": "a4"}
    yield {"op": "starters"}
    yield {"op": "begin", "example": "raider_arms.yaml"}
    for each in (of, wrong):
        yield {"op": "check", "project": each, "path": MAIN}
        yield {"op": "format", "project": each, "path": MAIN}
        yield {"op": "form", "project": each, "entry": heel}
        yield {"op": "sheet", "project": each, **sheet}
    yield {"op": "complete", "project": wrong, "path": MAIN, "offset": 64}
    yield {"op": "hover", "project": of, "path": MAIN, "offset": 55}
    yield {"op": "edit", "project": of, "entry": heel, "slot": ["with", "+"], "value": "Upset"}
    yield {"op": "download", "project": brawl, "form": "py", **sheet}
    yield {"op": "odds", "project": of, "expressions": ["attack(Fighter(), Heel, Fighter(), Duck)"]}
    yield {"op": "pickers", "project": of, "rule": "attack"}
    yield {"op": "sheet", "project": wrong, "partly": True, **sheet}
    yield {"op": "balance", "project": brawl}
    yield {"op": "playtest", "project": brawl, "encounter": "Bar", "seed": 1}
    fight = {"encounter": "Trouble on the Quay", "seed": 1, "auto": ["all"], "own_dice": False}
    yield {"op": "start", "project": of, **fight}
    sheet_csv = project('include "a.csv" as Weapon', **{"a.csv": "Name;Price\nÉpée;x\n"})
    yield {"op": "review", "project": sheet_csv}
    # These need parts of Python's library that no other message loads.
    western = as_base64("Name;Price\nÉpée à deux mains;x\n".encode("cp1252"))
    workbook = Workbook()
    for row in (["Name", "Price"], ["Épée", "x"]):
        workbook.active.append(row)
    workbook.save(saved := io.BytesIO())
    for name, content in {"a.csv": western, "a.xlsx": as_base64(saved.getvalue())}.items():
        yield {"op": "review", "project": project(f'include "{name}" as Weapon', **{name: content})}


def rounded(text):
    return json.loads(text, parse_float=lambda digits: round(float(digits), 9))


def test_both_transports_give_the_same_answers(visit, served, exported):
    page = visit(exported.as_uri(), script=KEEP_WORKER).page
    origin, _, token = served.partition("?token=")
    for message in messages():
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(
            f"{origin}handle/long", json.dumps(message).encode(), headers
        )
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            native = rounded(answer.read().splitlines()[-1])
        assert "went wrong" not in native.get("refusal", "")
        assert rounded(page.evaluate(ASK_WORKER, json.dumps(message))) == native, message["op"]
