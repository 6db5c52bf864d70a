"""How fast a post of AA or of repeated signs is read for an answer, and how that grows with its length."""

import time
from functools import partial

from gm_assist.thread.reading import Option
from gm_assist.thread.replies import at_named_post, read_choice, read_number, read_text
from tests.bench.reading import fastest, ratio

LONG_POST = 2000  # characters, about what a board takes
PICTURES = [
    "　　 ／二二ヽ三7 ､＿ノ⌒ヽ　 |:::::| r'´ 1 l　ﾊ （ ●）（●） u ＼ 一ｰ-､\n",
    "　 ∧＿∧　　／￣￣￣\n　（　´∀｀）＜　どうする 3\n　（　　つ　）　＼＿＿＿\n　 ｜ ｜ ｜\n",
    "　　 ／￣＼ &lt;二二&gt; 7 ｜:::｜ ヽ＿ノ <br> ",
]
SIGNS = [
    *"(ｗﾞ━に筋>&\n",
    *["一二三", "1 ", "１！", "7/", "(・3・)", "筋、", ">>1 ", "ksk\n", "ざわ…\n", "健太2、", "＿人人人＿\n"],
]


def choosing(labels):
    return partial(read_choice, options=[Option(label) for label in labels.split()])


def named(read, body):
    return at_named_post(body, read(body))


READERS = {
    "a number": partial(read_number, lo=1, hi=100),
    "a stat": choosing("筋 耐 器 知 運 魅/恐"),
    "a name or an action": choosing("佐藤健太 アレクサンドラ 扉を開ける 引き返す"),
    "a stat, at a named post": partial(named, choosing("筋 耐 器 知 運 魅/恐")),
    "free text": read_text,
}


def times(read, units, length):
    posts = [(unit * length)[:length] for unit in units]
    return fastest(*(partial(read, post) for post in posts), rounds=5, clock=time.process_time)


def measure() -> list[tuple[str, str, str, bool]]:
    rows = []
    for name, read in READERS.items():
        picture, signs = (max(times(read, units, LONG_POST)) for units in (PICTURES, SIGNS))
        shown = f"at worst {picture:.2f} ms for AA, {signs:.2f} ms for signs"
        rows.append((f"read {LONG_POST:,} characters for {name}", shown, "< 1 ms", max(picture, signs) < 1))
        short, long = (sum(times(read, PICTURES + SIGNS, LONG_POST * scale)) for scale in (1, 10))
        rows.append(ratio("all those posts, ten times as long", long, short, "ms", 12))
    return rows
