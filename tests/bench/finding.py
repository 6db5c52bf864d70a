"""How fast the asks and dice in a GM's own post are found, which happens as the GM types."""

import time
from functools import partial

from gm_assist.thread.open_table import find_asks, pending_dice
from tests.bench.reading import fastest

POST = 4096  # bytes of CP932, as a board counts them
PICTURE = "　　 ／:::::::ィ斧ミ､ヽ 三7 ､＿ノ⌒ヽ　|:::::| r'´ 1 l　ﾊ （ ●）（●） u ＼ 一ｰ-､　　　{}\n"
MENU = ["さて、どこへ行くお？", "1.北の森へ行く", "2.港で船を探す", "3.塔に登る", "↓1～5で多数決"]
TABLE = ["釣果　直下コンマ＋10", "01-30 ボウズ", "31-60 小物", "61以上 大物", "ゾロ目は大成功"]
DICE = ["天気は【1D3】", "1.晴れ", "2.雨", "3.雪【1D100】センチ"]
# Each is repeated to fill the post.
USUAL = {
    "AA and a menu": "".join(map(PICTURE.format, [""] * 40 + MENU)),
    "AA and a table": "".join(map(PICTURE.format, [""] * 40 + TABLE)),
    "AA and dice": "".join(map(PICTURE.format, [""] * 40 + DICE)),
    "prose": "一行は地下2階へ降りた。残りの食料は3日分で、松明はあと2本しかない。\n",
}
CROWDED = [
    *("\n".join(lines) + "\n" for lines in (MENU, TABLE, DICE)),
    *("↓1\n", "↓1 ", ">>200 ", "1.森\n", "1.森 ", "・森\n", "01-50 森\n", "多数決\n", "コンマ", "どちら、"),
    *("【1D6】", "【1D6】\n", "【", "{", "{好感度}", "1", "1,", "(", "森と", "／", "　", "\n"),
]


def filled(unit, size):
    """Whole units, so that ten times the size is ten times the work."""
    return unit * max(1, POST // len(unit.encode("cp932"))) * (size // POST)


def read(text):
    return find_asks(text, 100, {"好感度": 1}), pending_dice(text)


def timed(unit):
    jobs = (partial(read, filled(unit, size)) for size in (POST, 10 * POST))
    return fastest(*jobs, rounds=7, clock=time.process_time)


def measure():
    usual = {name: timed(unit) for name, unit in USUAL.items()}
    crowded = {unit: timed(unit) for unit in CROWDED}
    for name, (short, _) in usual.items():
        yield f"find the asks in 4 KB of {name}", f"{short:.1f} ms", "< 20 ms", short < 20
    worst = max(short for short, _ in crowded.values())
    yield (
        "find the asks in 4 KB of one ask, row or sign repeated",
        f"{worst:.1f} ms at worst",
        "< 20 ms",
        worst < 20,
    )
    growth = max(long / short for short, long in (usual | crowded).values())
    yield "find the asks in 40 KB, against 4 KB", f"{growth:.1f}× at worst", "≤ 13×", growth <= 13
