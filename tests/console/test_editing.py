"""The draft's editor and the page around it, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from gm_assist.campaign import shelf
from gm_assist.campaign.sending import outbox

EDITOR = "#draft-text textarea"


def holding(text):
    return re.compile(re.escape(text))


@pytest.fixture
def rolled(table):
    table.to_a_roll()
    table.reply_for(10)
    return table


def test_a_story_outlasts_a_reload_in_mid_word_an_undo_and_a_stop(rolled, show):
    rolled.submit("override", field="リトライ回数", value="2")
    tab = show(rolled)
    tab.locator(EDITOR).press("Control+Home")
    tab.keyboard.insert_text("消えない話")
    tab.reload()
    expect(tab.locator(EDITOR)).to_have_value(holding("消えない話\n"))
    tab.locator("#open-undo").click()
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(EDITOR)).not_to_have_value(holding("リトライ"))
    tab.get_by_role("button", name="Stop for the night").click()
    expect(tab.locator(EDITOR)).to_have_value(holding("今回はここまで"))
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#now")).to_contain_text("Stopped for the night")
    assert rolled.posts[-1].body.count("消えない話") == 1


def test_two_tabs_come_to_the_same_text(rolled, show):
    first = show(rolled)
    second = first.context.new_page()
    second.goto(first.url)
    for tab, key, text in ((first, "Control+Home", "上の話"), (second, "Control+End", "下の話")):
        tab.locator(EDITOR).press(key)
        tab.keyboard.insert_text(text)
    for tab in (first, second):
        expect(tab.locator(EDITOR)).to_have_value(re.compile("^上の話\n.*\n下の話$", re.S))
    second.close()


def test_a_line_too_long_is_refused_in_view_and_kept(free, show):
    tab, story = show(free), "前置き\n" * 60 + "長" * 3000
    tab.locator(EDITOR).fill(story)
    expect(tab.locator(".note-problem")).to_have_count(1)
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#draft .problem")).to_be_in_viewport()
    expect(tab.locator("#draft .problem")).to_contain_text("61")
    expect(tab.locator(EDITOR)).to_have_value(story)
    tab.locator(EDITOR).fill("短くした")
    expect(tab.locator(".problem, .note-problem")).to_have_count(0)


def test_the_records_lines_are_marked_and_a_broken_one_is_put_back(rolled, show):
    tab, whole = show(rolled), rolled.draft
    expect(tab.locator(".backdrop .is-record")).to_have_text([holding("≦ 70"), holding("【情報収集】")])
    tab.locator(EDITOR).press("Control+Home")
    tab.keyboard.press("Delete")
    expect(tab.locator("#now")).to_contain_text("needs mending")
    tab.get_by_role("button", name="Put it back").click()
    expect(tab.locator(EDITOR)).to_have_value(whole)
    expect(tab.locator(".fault")).to_have_count(0)


@pytest.mark.parametrize("key", ["Control+Home", "Control+End"])
@pytest.mark.parametrize("by_ime", [False, True])
def test_typing_at_an_end_of_a_record_line_begins_a_line_of_its_own(rolled, show, key, by_ime):
    tab, whole = show(rolled), rolled.draft
    tab.locator(EDITOR).press(key)
    if by_ime:
        keyboard = tab.context.new_cdp_session(tab)
        keyboard.send("Input.imeSetComposition", {"text": "あさ", "selectionStart": 2, "selectionEnd": 2})
        keyboard.send("Input.insertText", {"text": "朝"})
    else:
        tab.keyboard.type("朝")
    tab.keyboard.type("だ")
    expect(tab.locator("#preview")).to_contain_text("朝だ")
    expect(tab.locator(EDITOR)).to_have_value(f"朝だ\n{whole}" if "Home" in key else f"{whole}\n朝だ")


def test_what_is_typed_as_a_result_arrives_goes_below_it(free, show):
    free.write("釣果 ↓1コンマ\n01-50 小物\n51-00 大物")
    free.submit("approve")
    tab = show(free)
    tab.locator(EDITOR).click()
    free.hear("ほい")
    result = free.draft
    expect(tab.locator(EDITOR)).to_have_value(result)
    tab.keyboard.type("釣れた")
    expect(tab.locator(EDITOR)).to_have_value(f"{result}\n釣れた")


def test_a_reply_does_not_reset_the_choice_in_an_open_dialog(table, show):
    table.to_a_roll()
    tab = show(table)
    tab.get_by_role("button", name="Pick another event").click()
    tab.locator("#event [type=radio][value='7']").check()
    table.reply_for(10)
    expect(tab.locator("#event legend")).to_contain_text("The draft rolled")
    expect(tab.locator("#event :checked")).to_have_value("7")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(EDITOR)).to_have_value(holding("GMの指定で7番"))


def test_a_refusal_is_said_once_and_goes_when_the_post_does(free, show):
    free.board.habits.authentication = True
    tab = show(free)
    tab.locator(EDITOR).fill("こんばんは")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#notice")).to_contain_text("314159")
    expect(tab.get_by_text("314159").filter(visible=True)).to_have_count(1)
    free.board.authenticate("314159")
    tab.get_by_role("button", name="Approve again").click()
    expect(tab.locator("#last-post")).to_contain_text("こんばんは")
    expect(tab.locator("#notice, .problem, #toast:visible")).to_have_count(0)


def test_a_file_mended_on_disk_is_asked_for_again(free, show, tmp_path):
    (path := tmp_path / "今夜.mlt").write_bytes(b"\0\0\0")
    tab = show(free, "/c/demo/queue")
    tab.get_by_role("button", name="Add pages").click()
    files, add = tab.locator("[name=files]"), tab.locator("#add .primary")
    files.set_input_files(path)
    add.click()
    expect(files).to_have_accessible_description(holding("今夜.mlt"))
    path.write_text("一枚目\n[SPLIT]\n二枚目", encoding="cp932")
    add.click()
    expect(files).to_have_accessible_description(holding("saved again"))
    files.set_input_files(path)
    add.click()
    expect(tab.locator(".page .aa")).to_have_text(["一枚目", "二枚目"])


def test_notes_stand_beside_their_lines_unless_a_picture_needs_the_room(free, show):
    tab = show(free)
    stroke = tab.locator(EDITOR).evaluate(
        """box => Object.assign(document.createElement("canvas").getContext("2d"),
                                {font: getComputedStyle(box).font}).measureText("￣").width"""
    )  # pixels, in whichever font this machine has
    for art, is_beside in (("", True), (f"　　／{'￣' * round(720 / stroke)}＼\n", False)):
        tab.locator(EDITOR).fill(f"{art}前置き\n\n1. 港\n2. 森\n↓1")
        expect(tab.locator(".note-ask .place")).to_contain_text("Lines 4" if art else "Lines 3")
        note, line = (tab.locator(each).first.bounding_box() for each in (".note-ask", ".is-ask"))
        assert (abs(note["y"] - line["y"]) < 4) == is_beside
        assert tab.locator(".writing").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_one_key_sends_each_page_and_a_post_can_go_between(free, show):
    shelf.shelve(free.home, [("顔.mlt", [shelf.Page("モナー", "（　´∀｀）")])])
    shelf.name_face(free.home, 1, "モナー", "笑顔")
    free.submit("queue/add", text="一\n[SPLIT]\n二\n[SPLIT]\n三\n[SPLIT]\n四")
    tab = show(free)
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(EDITOR)).to_have_value("二")
    tab.get_by_role("button", name="Write a post first").click()
    tab.locator("#ad-lib textarea").fill("支援感謝")
    tab.keyboard.press("Control+Enter")
    expect(tab.locator(EDITOR)).to_have_value("支援感謝")
    tab.locator(EDITOR).press("Control+End")
    tab.get_by_role("button", name="Insert AA").click()
    tab.get_by_role("button", name="モナー:笑顔").click()
    expect(tab.locator("#preview")).to_contain_text("´∀｀")
    tab.locator("[name=interval]").fill("1")
    tab.keyboard.press("Enter")
    expect(tab.locator("#now")).to_contain_text("1 s apart")
    outbox.deliver(free.campaign)
    expect(tab.locator("#now")).to_contain_text("Write the next post")
    assert [post.body for post in free.posts[2:]] == ["一", "支援感謝\n（　´∀｀）", "二", "三", "四"]
