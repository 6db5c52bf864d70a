"""After each refusal, the buttons that the page offers get the post out, once."""

import pytest

from gm_assist.campaign.sending import outbox

STORY = "夜が更けた。"


def refused(table, text=STORY):
    table.write(text)
    assert "error" in table.press("#next", "Approve and post Ctrl+Enter")
    assert text in table.draft


def times_posted(table, text=STORY):
    return sum(text in post.body for url in table.board.urls() for post in table.board.posts(url))


def test_a_check_for_a_person_offers_only_posting_by_hand(free):
    free.board.fail("challenge", on="write")
    refused(free)
    assert free.shown("#now strong") == ["It was not posted. The draft is kept"]
    assert free.shown("#notice button") == ["Copy and paste", "×"]
    free.press("#notice", "Copy and paste")
    name, *_, body = (
        each.get("value") or each.text.strip() for each in free.page().select(".copyable [readonly]")
    )
    free.board.post(free.url, body, name, who="gm")
    free.poll()
    assert (free.seen.phase, times_posted(free), free.shown("#notice")) == ("idle", 1, [])


def test_an_authentication_code_comes_with_its_page(free):
    free.board.habits.authentication = True
    refused(free)
    assert free.page().select_one("#notice a")["href"] == "/".join([*free.url.split("/")[:3], "auth-code"])
    assert "314159" in free.shown("#notice")[0] and free.board.authenticate("314159")
    free.press("#notice", "Approve again")
    assert (times_posted(free), free.shown("#notice")) == (1, [])


def test_a_refused_word_in_a_key_is_spelled_another_way(table):
    table.to_a_roll()
    table.reply_for(10)
    table.board.habits.refused_words = [table.draft.partition("#")[2][4:10]]
    refused(table)
    table.press("#notice", "Approve again")
    assert times_posted(table) == 1 and table.audit().verdict == "verified"


def test_a_post_held_for_others_says_so_and_goes_when_they_post(free):
    free.board.habits.in_a_row = (2, 2)
    refused(free)
    assert free.shown("#now strong") == ["Held until someone else posts"]
    assert "支援" in free.shown("#notice")[0] and not free.shown("#notice button")
    free.hear("支援")
    outbox.deliver(free.campaign)
    assert (times_posted(free), free.shown("#notice")) == (1, [])


@pytest.mark.parametrize("way", ["stop", "archive", "drop"])
def test_a_closed_thread_leads_to_the_next(free, way):
    getattr(free.board, way)(free.url)
    free.write(STORY)
    for _ in range(3):
        if not times_posted(free):
            free.send("approve")
    assert (times_posted(free), len(free.seen.places)) == (1, 2)


def test_a_request_for_the_next_thread_is_shown_before_it_is_approved(free):
    free.board.habits.thread_quota = 5
    free.submit("move", title="港町 その2")
    refused(free)
    request = free.page().select_one("#request").text
    free.submit("approve")
    assert free.posts[-1].body == request and not times_posted(free)
    url = free.board.create_thread("港町 その2", "代行です", who="reader")
    assert free.shown("#now strong") == ["Waiting for a reader to start “港町 その2”."]
    free.press("#accept-form")
    assert free.page().select_one("#candidates a")["href"] == url
    free.press("#accept-form")
    free.submit("approve")
    assert (times_posted(free), free.seen.places[-1].url) == (1, url)


def test_a_board_that_takes_no_post_is_played_by_copy_and_paste(seat):
    table = seat("free", "animanch")

    def post_by_hand():
        assert table.shown("#next button") == ["Copy and paste Ctrl+Enter"]
        table.press("#next")
        table.board.post(table.url, table.page().select_one(".copyable textarea").text.strip(), who="gm")

    def paste():
        table.submit("paste", posts=table.board.raw(table.url).decode())

    post_by_hand()
    paste()
    table.write("1. 港\n2. 森\n↓1")
    post_by_hand()
    table.say("森で")
    paste()
    assert "「森」" in table.draft and table.shown(".replies .counted .body") == ["森で"]


def test_a_notice_can_be_closed(free):
    free.board.fail("challenge", on="write")
    refused(free)
    free.press("#notice", "×")
    assert not free.shown("#notice") and free.shown("#now strong") == ["The next post is ready"]
