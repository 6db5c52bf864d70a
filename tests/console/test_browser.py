import re

from playwright.sync_api import expect

from gm_assist.campaign import shelf

EDITOR = "#draft-text textarea"
ART = "　 ∧＿∧\n（　´∀｀）"
RECORD_ALERTS = """
window.alerts = [];
window.Notification = class {
  static permission = "granted";
  constructor(_, { body }) { alerts.push(body); }
};
OscillatorNode.prototype.start = () => alerts.push("tone");
OscillatorNode.prototype.stop = () => {};
document.hasFocus = () => false;
if (location.host) localStorage.notify = true;
"""


def hold(tab, pattern):
    """Holds back a request. The result waits until the page has made it, and gives its route."""
    routes = []
    tab.route(pattern, lambda route: routes.append(route))

    def held():
        while not routes:
            tab.wait_for_timeout(10)
        return routes[0]

    return held


def test_a_plain_turn_calls_the_gm_and_takes_one_key(table, tab, show):
    table.to_a_roll()
    tab.add_init_script(RECORD_ALERTS)
    show(table)
    table.reply_for(10)  # a success, whose events leave nothing to decide
    expect(tab).to_have_title(re.compile("^● demo"))
    assert tab.evaluate("alerts") == ["tone", "tone", "The next post is ready"]
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#now")).to_contain_text("Waiting")
    assert "10 ≦ 70" in table.posts[-1].body and table.seen.turn == 2


def test_a_double_click_does_not_go_on_to_the_next_action(table, show):
    table.until(lambda seen: seen.phase == "decision" and seen.question.key == "answer")
    tab, posts = show(table), table.posts
    box = tab.locator("#accept").bounding_box()
    tab.mouse.move(box["x"] + box["width"] - 10, box["y"] + 10)
    for clicks in (1, 2):
        tab.mouse.down(click_count=clicks)
        tab.mouse.up(click_count=clicks)
        expect(tab.locator("#approve")).to_be_visible()
    tab.get_by_role("button", name="Read now").click()  # queued behind anything that the click began
    expect(tab.locator("[aria-busy]")).to_have_count(0)
    assert table.posts == posts


def test_typing_and_an_open_conversion_outlast_an_update(table, show):
    table.to_a_roll()
    tab = show(table)
    box = tab.locator(EDITOR)
    box.fill("朝だ。")
    keyboard = tab.context.new_cdp_session(tab)
    keyboard.send("Input.imeSetComposition", {"text": "かね", "selectionStart": 2, "selectionEnd": 2})
    table.board.fail("challenge")
    table.send("poll")
    expect(tab.locator("#trouble")).to_be_visible()
    table.reply_for(10)
    expect(tab.locator(".replies .counted")).to_be_visible()
    keyboard.send("Input.insertText", {"text": "鐘"})
    expect(box).to_have_value(re.compile("10 ≦ 70.*\n朝だ。鐘\n.*【情報収集】", re.S))
    expect(tab.locator("#preview")).to_contain_text("朝だ。鐘")
    expect(tab.locator("#trouble")).to_be_hidden()


def test_what_is_typed_before_the_script_has_loaded_is_saved(table, tab, show):
    table.to_a_roll()
    script = hold(tab, "**/editor.js")
    show(table, wait_until="commit")
    tab.locator(EDITOR).fill("待ちきれない")
    script().continue_()
    expect(tab.locator("#preview")).to_contain_text("待ちきれない")


def test_a_story_that_could_not_be_saved_is_saved_once_it_can_be(table, show):
    table.to_a_roll()
    tab = show(table)
    tab.route("**/draft", lambda route: route.abort(), times=1)
    tab.locator(EDITOR).fill("二度目で届く")
    expect(tab.locator("#preview")).to_contain_text("二度目で届く")


def test_what_is_typed_while_the_approval_is_on_its_way_begins_the_next_post(table, show):
    table.to_a_roll()
    tab = show(table)
    approval = hold(tab, "**/approve")
    box = tab.locator(EDITOR)
    box.fill("間に合った")
    tab.keyboard.press("Control+Enter")
    held = approval()
    tab.keyboard.insert_text("\n遅れて書いた続き")
    held.continue_()
    expect(box).to_have_value("遅れて書いた続き")
    assert table.posts[-1].body == "間に合った"


def test_in_half_a_screen_no_line_of_a_story_is_hidden_and_aa_does_not_wrap(table, show):
    tab = show(table)
    tab.set_viewport_size({"width": 640, "height": 800})
    box = tab.locator(EDITOR)
    for story, scrolls in (("長い話。" * 40, False), (f"{ART}　　{'＝' * 80}", True)):
        box.fill(story)
        overflow = tab.locator(".writing").evaluate(
            "b => [b.scrollWidth > b.clientWidth, b.scrollHeight > b.clientHeight]"
        )
        assert overflow == [scrolls, False]
    assert tab.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_a_story_outlasts_the_result_that_it_was_written_for(table, show):
    table.to_a_roll()
    number = table.hear("50")
    tab = show(table)
    tab.locator(EDITOR).press("Control+Home")
    tab.keyboard.insert_text("渾身の一文\n")
    table.submit("rule", number=number, void="1")
    expect(tab.locator(EDITOR)).to_have_value(re.compile(r"^渾身の一文\s*$"))


def test_aa_goes_in_at_the_cursor_by_keyboard_alone(table, show):
    shelf.shelve(table.home, [("定番.mlt", [shelf.Page("犬", "U^ω^\nU"), shelf.Page("モナー", ART)])])
    table.to_a_roll()
    tab = show(table)
    box = tab.locator(EDITOR)
    box.fill("前後")
    tab.keyboard.press("ArrowLeft")
    expect(tab.locator("#do-discard")).to_be_visible()
    for _ in range(2):
        tab.keyboard.press("Shift+Tab")
    expect(tab.get_by_role("button", name="Insert AA")).to_have_css("outline-style", "solid")
    tab.keyboard.press("Enter")
    tab.keyboard.insert_text("もなー")
    expect(tab.locator("#shelf figure")).to_have_count(1)
    expect(tab.locator("#shelf figure")).to_contain_text("モナー")
    tab.get_by_role("button", name="Insert", exact=True).press("Enter")
    expect(box).to_have_value(f"前\n{ART}\n後")
    expect(box).to_be_focused()


def test_a_round_of_combat_on_a_map_laid_out_by_clicking(seat, show):
    table = seat("satasupe")
    table.until(lambda seen: seen.state.kind == "血戦" and seen.phase == "decision")
    tab, state = show(table), table.seen.state
    main, diorama = tab.locator("main"), state.diorama
    free = next(
        c for c in diorama.cells() if not (diorama.at(c) or diorama.at(c, "東") or state.occupants(c))
    )
    cell = tab.locator(f"[data-cell={free}]")
    cell.click()
    expect(tab.locator("#scene h2")).to_contain_text(f"from {free}")
    tab.get_by_label("A click on the map").select_option("cell:障害物")
    cell.click()
    expect(tab.locator(EDITOR)).to_have_value(re.compile(f"【マス・{free}】を【障害物】"))
    expect(tab.locator("[aria-busy]")).to_have_count(0)
    tab.get_by_label("A click on the map").select_option("edge:壁")
    box = cell.bounding_box()
    cell.click(position={"x": box["width"] - 4, "y": box["height"] / 2})
    expect(tab.locator(f"[data-cell={free.beside('東')}]")).to_have_class("blocked")

    while table.seen.state.round == 1:
        seen = table.seen
        expect(main).to_have_attribute("data-serial", str(seen.serial))
        if seen.phase == "waiting":
            expect(tab.locator(".piece.acting")).to_have_count(1)
            table.hear(seen.menu.suggestion, f"player {seen.serial}")
        else:
            tab.locator("#now .primary").click()
            expect(main).not_to_have_attribute("data-serial", str(seen.serial))
            expect(tab.locator("[aria-busy]")).to_have_count(0)
    expect(tab.locator("#round")).to_have_text("2")
    assert any("#" in post.body and "成功" in post.body for post in table.posts[-8:])
