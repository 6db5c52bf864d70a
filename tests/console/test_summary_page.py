"""The まとめ in Chromium."""

import pytest

from gm_assist.reports.summary import Check, Entry, Summary, SummaryThread, summary_page
from gm_assist.thread.post import Post

WIDE = "\n".join([f"　／{'￣' * 50}＼", f"　＼{'＿' * 50}／"])
STROKE = "document.querySelector('.aa text').getBoundingClientRect().right"


@pytest.mark.parametrize(("screen", "shrunk"), [(1280, False), (390, True)])
def test_a_picture_is_full_size_or_fits_the_screen_and_a_check_is_a_tap_away(tab, screen, shrunk):
    post = Post(1, "GM", None, None, "2026/03/01 21:00:00", f"{WIDE}\n\n{'長い話。' * 99}{'w' * 300}")
    entry = Entry(post, "gm", 1, [Check("情報収集", "17vPYJ", "60ImFhuZH4vK", 17, 20, 37, 65, "成功")])
    tab.set_viewport_size({"width": screen, "height": 800})
    tab.set_content(summary_page(Summary("題", [SummaryThread("スレ", [entry])])))

    picture = tab.locator(".aa")
    assert (picture.bounding_box()["width"] < int(picture.get_attribute("width"))) == shrunk
    assert tab.evaluate("document.documentElement.scrollWidth") <= screen
    assert screen / 2 < tab.evaluate(STROKE) < screen
    assert not tab.get_by_text("#17vPYJ").is_visible()
    tab.click(".check summary")
    assert tab.get_by_text("#17vPYJ").is_visible()
