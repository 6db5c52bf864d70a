"""Each parser with a sound input, and seeded ways of pumping that input: one slice of it, many times over."""

from contextlib import suppress
from pathlib import Path
from random import Random

from gm_assist.audit import audit
from gm_assist.boards.address import parse_address
from gm_assist.boards.indexes import parse_settings
from gm_assist.boards.sources import parse_threads
from gm_assist.campaign.shelf import read_collection
from gm_assist.messages import UserError
from gm_assist.rules.dice import parse_roll
from gm_assist.scenarios import build_game
from gm_assist.scenarios.files import parse_scenario
from gm_assist.scenarios.sheets.importing import import_text
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.post import Post, Thread
from gm_assist.thread.reading import Option
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.v2.grammar import read_post
from gm_assist.thread.replies import read_choice, read_number, read_text
from tests.harness import CAVE

DATE = "2026/01/01(木) 21:00:00"
SHEETS = Path(__file__).parents[1] / "scenarios" / "samples"
BODY = '<a href="../1">&gt;&gt;1</a> 乙 &#128512; <br> 　37で'
REPLY = ">>12 乙です！ 成功率70%なら…じゃあ３７で（筋か耐）\n＞引用 http://a.example/1 「逃げる」"
RECORD_2 = (
    "※>>6は「35」と読みます\n>>6「35」　37＋35＝72 ＞ 65　失敗！　表 21＋35→6　#37abcdefghijklmnop21 abcd\n"
    "D6[1,2]《犬》\n※【a】を【b】\n※▽にします（c）\n【題】↓1～3で多数決\n1【筋】　2【耐】\n※署名 0.ab"
)
RECORD_1 = (
    "▼判定1のキー　#37abcdefghijklmnop21\n▼採用　>>7「35」（レス7・2026/01/10 21:02:33・ID:abc）\n"
    "▼出目　37＋35＝72 ＞ 65 失敗\n▼GMの変更1【a】→【b】　理由：c\n◇進行度+2\n▽【外郭】\n▼署名　2.a.b"
)


def thread(text):
    return parse_threads(text.encode())


def by_hand(body):
    posts = [("qAaTAfO4U.", "gm", "成功率70% ↓1"), (None, "a", "21"), (None, "gm", body)]
    return audit(
        [Thread("題", [Post(n, "名", trip, who, DATE, text) for n, (trip, who, text) in enumerate(posts, 1)])]
    )


PARSERS = {
    "dat": (thread, f"名</b> ◆abcdefghij <b><>sage<>{DATE} ID:abc<> {BODY} <>題\n"),
    "rawmode": (thread, f"1<><font color=#FF0000>名★</font><>sage<>{DATE}<>{BODY}<>題<>abc\n"),
    "page": (thread, f"<title>題</title><dl><dt>1 ：<font><b>名</b></font>：{DATE} ID:abc<dd>{BODY}</dl>"),
    "copied text": (thread, f"1 ：名 ◆abcdefghij：{DATE} ID:abc\n　37で\n\n2: 名 {DATE} ID:def\nksk\n"),
    "comma dat": (thread, f"名,sage,{DATE},{BODY}＠｀&amp,題\n"),
    "summary article": (
        thread,
        f"1: 名 {DATE} ID:a\nx\n9: 名 {DATE} ID:b\ny\n1: 名 2026/01/02(金) 21:00:00 ID:c\nz\n",
    ),
    "animanch page": (
        thread,
        '<h1 id="threadTitle">題</h1><li id="res1"><b class="resname">名</b>'
        f'<i class="resposted">{DATE}</i>'
        f'<div class="resbody"><p>{BODY}</p><blockquote>a</blockquote></div></li>',
    ),
    "animanch text": (thread, f"題\n1名{DATE[2:]}報告\n37\n>>2\n21{DATE[2:]}報告\n>>1\n"),
    "URL": (parse_address, "http://a.example:8080/bbs/test/read.cgi/anka/1700000000/l50?bbs=a&key=1"),
    "board settings": (
        parse_settings,
        "題\nBBS_LINE_NUMBER=12 \r\nBBS_RES_MAX=1000\n",
    ),
    "number": (lambda text: read_number(text, 1, 100, 20), REPLY),
    "choice": (lambda text: read_choice(text, [Option("筋"), Option("耐"), Option("逃げる")]), REPLY),
    "free text": (read_text, REPLY),
    "anchor": (parse_anchor, "使う能力を ↓1～5で多数決（22:30まで、同数なら決選投票）"),
    "record 1": (lambda text: list(record_1.items_in(record_1.fixed_lines(text))), RECORD_1),
    "record 2": (read_post, RECORD_2),
    "thread run by hand": (
        by_hand,
        "キーは「#42kqMzXwPtRbNvHsLdGy」でした。>>2 42＋21＝63 ≦ 70 成功！\n次は ↓1",
    ),
    "dice": (parse_roll, "x2 (2D6+1)*3-1D10/2U>=7 攻撃"),
    "scenario": (
        lambda text: build_game(parse_scenario(text.encode(), "a"), "a"),
        Path(CAVE).read_text("utf-8"),
    ),
    "sheet": (lambda text: import_text(text, "a"), (SHEETS / "service.json").read_text("utf-8")),
    "table": (lambda text: import_text(text, "a"), (SHEETS / "table.txt").read_text("utf-8")),
    "AA file": (
        lambda text: read_collection(text.encode(), "a.mlt"),
        "見出し\n[SPLIT]\n　∧＿∧&#9829;\n（´∀｀）\n[SPLIT]\n",
    ),
}


def pumps(name, count):
    """Functions that parse the input with their slice repeated so many times. A refusal is an answer too."""
    (parse, sample), random = PARSERS[name], Random(name)
    for _ in range(count):
        start = random.randrange(len(sample))
        end = start + random.choice([1, 1, 2, 3, 5, 8, 20])

        def pumped(times, start=start, end=end):
            with suppress(UserError):
                parse(sample[:start] + sample[start:end] * times + sample[end:])

        pumped.slice = sample[start:end]
        yield pumped
