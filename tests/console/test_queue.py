from io import BytesIO

import pytest

from gm_assist.campaign import shelf
from gm_assist.campaign.sending import outbox

QUEUE = "/c/demo/queue"
ART = "　 ∧＿∧\n　（　´∀｀）\n　（　　　　）"


def load(table, *pages):
    table.submit("queue/add", text="\n[SPLIT]\n".join(pages))


def listed(table, which=""):
    return [page.text for page in table.page(f"{QUEUE}?which={which}").select(".page .aa")]


def card(table, text):
    return "#" + next(page["id"] for page in table.page(QUEUE).select(".page") if text in page.text)


def wait_out_the_pace(table):
    with table.campaign.transaction() as tx:
        tx.progress.pace.next_post = 0
    outbox.deliver(table.campaign, patient=False)


def sent(table):
    return [post.body for post in table.posts[2:]]


@pytest.mark.parametrize("encoding", ["cp932", "utf-8-sig", "utf-16"])
def test_a_file_is_loaded_a_page_a_post(free, encoding):
    data = f"{ART}\n[SPLIT]\n二枚目\n".replace("\n", "\r\n").encode(encoding)
    assert free.send("queue/add", files=(BytesIO(b"PK\x03\x04\0\0"), "a.mlt"))["field"] == "files"
    free.submit("queue/add", files=(BytesIO(data), "今夜.mlt"))
    assert listed(free) == [ART, "二枚目"]
    free.submit("approve")
    assert (sent(free), free.draft) == ([ART], "二枚目")


def test_pages_are_moved_edited_inserted_dropped_and_brought_back(free):
    load(free, "甲", "乙", "丙")
    free.press(card(free, "丙"), "↑", QUEUE)
    free.submit("queue/change", page=card(free, "乙")[6:], text="乙の改稿")
    free.submit("queue/add", before=card(free, "甲")[6:], text="前口上")
    free.press(card(free, "甲"), "Drop", QUEUE)
    assert (listed(free), listed(free, "unused")) == (["前口上", "丙", "乙の改稿"], ["甲"])
    assert free.draft == "前口上"
    free.press(".page", None, f"{QUEUE}?which=unused")
    assert "甲" in listed(free)
    assert free.send("queue/move", page=card(free, "丙")[6:], to="9")["field"] == "to"


def test_a_page_edited_in_the_draft_is_edited_in_the_queue(free):
    load(free, "甲", "乙")
    free.write("枕")
    assert listed(free) == ["枕\n甲", "乙"]


def test_checking_all_finds_each_page_that_needs_a_look_and_each_is_mended_there(free):
    tall = "\n".join([ART] * 20)
    load(free, *["無事"] * 25, tall, " ∧  ∧\n( ﾟДﾟ)   ずれる", "紅茶と珈琲のどちら？ ↓1")
    faulty = f"{QUEUE}?which=faulty"
    assert [heading.split()[0] for heading in free.shown(".page h2", faulty)] == ["26", "27", "28"]
    assert "lines" in free.shown(".note-problem", faulty)[0]
    free.press(".page .banner", None, faulty)
    free.press(".note-doubt", "That is right", faulty)
    assert listed(free, "faulty") == [tall]


def test_a_face_is_offered_for_the_draft_and_shown_in_the_queue(free):
    shelf.shelve(free.home, [("定番.mlt", [shelf.Page("モナー", ART)])])
    free.submit("/shelf/faces", page=1, character="モナー", look="笑顔")
    assert 'data-insert="{モナー:笑顔}"' in free.submit("/shelf/search", query="笑顔", inserting="1")["html"]
    load(free, "{モナー:笑顔}\nやあ")
    assert listed(free) == [f"{ART}\nやあ"]
    free.submit("approve")
    assert sent(free) == [f"{ART}\nやあ"]


def test_a_run_keeps_its_pace_pauses_resumes_and_stops(free):
    load(free, "一", "二", "三", "四")
    assert free.press("#pace", interval="早く")["field"] == "interval"
    free.press("#pace", interval="４０")
    outbox.deliver(free.campaign, patient=False)
    assert sent(free) == ["一"]
    free.press("#run", "Pause")
    wait_out_the_pace(free)
    assert sent(free) == ["一"]
    free.press("#run", "Go on")
    wait_out_the_pace(free)
    free.press("#run", "Stop")
    wait_out_the_pace(free)
    assert (sent(free), free.draft) == (["一", "二"], "三")


@pytest.mark.parametrize("change", ["typing", "adding", "editing", "restoring"])
def test_a_run_pauses_for_words_that_it_was_not_approved_with(free, change):
    load(free, "没", "一", "二")
    free.press(card(free, "没"), "Drop", QUEUE)
    free.press("#pace", interval="40")
    if change == "typing":
        free.write("書きかけ")
    elif change == "adding":
        load(free, "明日の分")
    elif change == "editing":
        free.submit("queue/change", page=card(free, "二")[6:], text="改稿")
    else:
        free.press(".page", None, f"{QUEUE}?which=unused")
    wait_out_the_pace(free)
    assert sent(free) == ["一"] and free.shown("#now strong") == ["The run is paused"]


def test_a_run_stops_at_an_ask_and_the_chosen_options_page_comes_next(free):
    load(free, "朝。", "1. 港\n2. 森\n↓1", "[選択肢:港]\n潮の香り。", "[選択肢:森]\n木漏れ日。", "夜。")
    free.press("#pace", interval="40")
    for _ in range(3):
        wait_out_the_pace(free)
    assert len(sent(free)) == 2 and not free.seen.run
    assert free.shown(".order li")[1:] == ["If “港” 潮の香り。", "If “森” 木漏れ日。", "夜。"]
    free.hear("2")
    free.until(lambda seen: seen.phase == "idle")
    assert sent(free)[-2:] == ["木漏れ日。", "夜。"] and listed(free, "unused") == ["潮の香り。"]
