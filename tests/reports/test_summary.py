import pytest
from bs4 import BeautifulSoup

from gm_assist.reports.summary import Check, Entry, Summary, SummaryThread, summary_page
from gm_assist.thread.post import Post

CAT = "　 ∧＿∧\n　（　・ω・）　＜ >>1 お茶どうぞ\n　（ つ旦O\n　と＿)＿)"
ROLL = Check("情報収集", "17vPYJ", "60ImFhuZH4vK", 0, 20, 20, 65, "成功", True)


def entry(number, body="朝。", when="01 21:00", role="gm", turn=None, checks=()):
    return Entry(Post(number, "GM", None, None, f"2026/03/{when}:00", body, mail="#pass"), role, turn, checks)


def page(*threads, **others):
    summary = Summary("題", [SummaryThread("スレ", entries) for entries in threads], **others)
    return BeautifulSoup(summary_page(summary), "lxml")


def test_the_gms_silences_part_evenings_and_the_contents_reach_every_turn():
    first = [entry(1), entry(2, when="01 23:50", turn=1), entry(3, when="02 00:30", turn=2)]
    late_reply, undated = entry(4, when="02 19:55", role="counted", turn=2), entry(2, when="??", turn=3)
    shown = page([*first, late_reply], [entry(1, when="02 20:00", turn=2), undated], status=["第3ターン"])
    evenings = [[post["id"] for post in each("article")] for each in shown.select("[id^=evening]")]
    assert evenings == [["t1-1", "t1-2", "t1-3", "t1-4"], ["t2-1", "t2-2"]]
    reached = [shown.select_one(link["href"]) for link in shown.nav("a")]
    assert [" ".join((each.h2 or each).text.split()) for each in reached] == [
        *("第1夜 2026年3月1日", "第1ターン", "第2ターン"),
        *("第2夜 2026年3月2日", "第2ターン", "第3ターン"),
        "現在の状況",
    ]
    assert shown.select_one("#status .body").text == "第3ターン"


def test_a_link_stays_in_its_thread_and_only_to_a_post_on_the_page():
    shown = page([entry(1), entry(7)], [entry(1), entry(2, ">>1 ＞＞１ >>1-2 >>7 >>12 >>1000000")])
    links = [(link.text, link["href"]) for link in shown.select("#t2-2 .body a")]
    assert links == [(">>1", "#t2-1"), ("＞＞１", "#t2-1"), (">>1-2", "#t2-1")]


def test_a_picture_is_its_own_text_with_each_character_placed():
    body = page([entry(1, f"朝。\n\n{CAT}\n\n1. 森")]).select_one(".body")
    assert [prose.text for prose in body("p")] == ["朝。", "1. 森"]
    assert body.svg.text == CAT and body.svg.a["href"] == "#t1-1"
    assert body.svg.find("text")["x"] == "0 11 16 32 48"


def test_a_rolls_check_shows_what_it_has():
    dice = Check("命中", "abc", "xyz", None, None, 9, None, "成功度2")
    checks = page([entry(1, checks=[ROLL, dice])]).select("#t1-1 details")
    assert [[value.text for value in check("dd")] for check in checks] == [
        ["0", "20", "20", "65", "#17vPYJ", "◆60ImFhuZH4vK"],
        ["9", "#abc", "◆xyz"],
    ]
    assert [check.b.text for check in checks] == ["成功", "成功度2"]


@pytest.mark.parametrize("language", ["ja", "en"])
def test_nothing_that_anyone_typed_becomes_markup(language):
    typed = "\"'><script>x</script></svg><img src=x>&amp;{{ 1 }}"
    post = Post(1, typed, typed, typed, typed, f"{typed}\n\n{CAT}　{typed}", mail="#pass")
    entries = [Entry(post, "gm", 1, [Check(typed, typed, typed, 1, 2, 3, 4, typed)])]
    html = summary_page(Summary(typed, [SummaryThread(typed, entries, "javascript:x")], [typed], language))
    shown = BeautifulSoup(html, "lxml")
    assert shown.select("script, img, link, [src]") == [] and "#pass" not in html
    assert all(link["href"].startswith("#") for link in shown("a"))
    assert shown.body.text.count(typed) == 13


def test_a_campaign_with_no_posts_says_so():
    assert "まだ投稿がありません" in page([]).text
