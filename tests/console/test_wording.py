import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from gm_assist.campaign import shelf
from gm_assist.campaign.templates import check_one, templates_path
from gm_assist.wording import SETS, shipped
from tests.test_manual import blocks

ASK = "共通/案内・数字"


def words(table, key=ASK):
    return table.campaign.templates.words().templates[key].text


def test_a_campaigns_wording_stands_over_everyones_and_either_can_be_taken_back(table):
    table.submit("/templates/one", template=ASK, text="1～100でどうぞ")
    assert "1～100でどうぞ" in table.draft
    table.submit("templates/one", template=ASK, text="　1～100ですわ\r\n")
    assert words(table) == "　1～100ですわ" and words(table) in table.draft
    table.submit("templates/one", template=ASK, use="usual")
    assert words(table) == "1～100でどうぞ"
    table.finish()


def test_a_campaign_changes_sets_in_mid_play_and_still_audits(table):
    table.submit("templates/one", template=ASK, text="1～100ですわ")
    table.to_a_roll()
    for name in ("full", "quiet", "full"):
        table.submit("templates/set", set=name)
        assert words(table, "ダンジョン/状況") == shipped(name)["ダンジョン/状況"].text
        assert table.page("/c/demo/templates").select_one("[aria-pressed=true]")["value"] == name
    assert words(table) == "1～100ですわ"
    table.finish()


@pytest.mark.parametrize(("name", "base"), [(one, other) for one in SETS for other in SETS])
def test_any_shipped_wording_may_be_used_over_either_set(name, base):
    for key, template in shipped(name).items():
        check_one(key, template.text, shipped(base))


@pytest.mark.parametrize("scope", ["/templates/one", "templates/one", "templates/one?show=1"])
@pytest.mark.parametrize(
    ("key", "text", "said"),
    [
        ("共通/判定", "{式}　{成否}\n{なまえ}", "Line 2: {なまえ}"),
        ("共通/安価", "【{題目}】どうぞ", "record needs"),
        ("共通/判定", "{式}　{成否}！{ミナ:笑}", "record needs"),
        ("共通/開始", "始めます\n# 注意", "Line 2"),
        ("共通/開始", "[共通/判定]", "Line 1"),
    ],
)
def test_a_wording_that_cannot_be_used_is_refused_with_its_line(table, scope, key, text, said):
    answer = table.send(scope, template=key, text=text)
    assert answer["field"] == "text" and said in answer["error"]
    assert list(table.home.root.rglob("*templates.txt")) == []


def test_saving_one_keeps_the_rest_of_a_file_from_notepad(table):
    text = f"覚え書き\r\n[{ASK}]\r\n古い\r\n# 次は開始\r\n［共通／開始］\r\nさあ\r\n"
    (path := templates_path(table.home.root)).write_bytes(text.encode("cp932"))
    table.submit("/templates/one", template=ASK, text="新しい")
    assert path.read_text("utf-8") == f"覚え書き\n[{ASK}]\n新しい\n\n# 次は開始\n［共通／開始］\nさあ\n"


@pytest.mark.parametrize(("text", "said"), [("\n見出しなし", "Line 2"), ("\n\n[共通/ない]\nx", "Line 3")])
def test_a_faulty_file_opens_as_text_and_an_old_tab_overwrites_nothing(table, text, said):
    templates_path(table.home.root, "demo").write_text(text, encoding="utf-8")
    page = table.page("/c/demo/templates")
    assert said in page.select_one("#fault").text
    version = page.select_one("[name=version]")["value"]
    preview = table.submit("templates/file?show=1", text="[共通/判定]\n<b>{式}　{成否}")["html"]
    assert "<b>17＋20" in BeautifulSoup(preview, "lxml").text
    table.submit("templates/file", version=version, text=f"[{ASK}]\n一")
    assert "Another tab" in table.send("templates/file", version=version, text=f"[{ASK}]\n二")["error"]
    assert words(table) == "一"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
def test_the_manuals_file_works_as_notepad_saves_it(table, encoding):
    (example,) = blocks("templates.md", "text")
    templates_path(table.home.root, "demo").write_bytes(example.replace("\n", "\r\n").encode(encoding))
    assert words(table, "共通/判定") == "{式}　{成否}ですわ！"
    assert words(table, "ダンジョン/状況") == shipped("full")["ダンジョン/状況"].text


def test_any_wording_may_call_up_the_status_and_a_face(table):
    shelf.shelve(table.home, [("猫.mlt", shelf.read_collection("　 ∧＿∧\n（　´∀｀）".encode(), "猫.mlt"))])
    shelf.name_face(table.home, shelf.search(table.home, "", 0, 1)[0][0].id, "ミナ", "笑")
    table.to_a_roll()
    table.submit(
        "templates/one", template="共通/結果", text=shipped()["共通/結果"].text + "\n{ミナ:笑}\n{ステータス}"
    )
    table.reply("50")
    (post,) = table.seen.draft.parts
    assert "（　´∀｀）" in post.body and "{" not in post.body
    table.finish()


def test_a_wording_is_found_previewed_and_saved_in_the_browser(table, show):
    tab = show(table, "/c/demo/templates")
    tab.get_by_label("Find a wording").fill("成否")
    tab.keyboard.press("Enter")
    tab.get_by_role("button", name="Change 共通/判定", exact=True).click()
    tab.get_by_label("Wording", exact=True).fill("{式}　{成否}{語尾}")
    expect(tab.locator(".problem")).to_contain_text("Line 1: {語尾}")
    tab.get_by_label("Wording", exact=True).fill("{式}　{成否}ですわ")
    expect(tab.locator("#sample")).to_have_text("17＋20＝37≦65　成功ですわ")
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("details:has-text('Changed by you')")).to_contain_text("成功ですわ")
    assert words(table, "共通/判定") == "{式}　{成否}ですわ"
