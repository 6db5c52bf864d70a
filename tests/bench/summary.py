"""How long the まとめ of a long campaign takes to write."""

from datetime import datetime, timedelta

from gm_assist.reports.summary import Check, Entry, Summary, SummaryThread, summary_page
from gm_assist.thread.post import Post
from tests.bench.reading import fastest

POSTS = 2000
ROW = "　　　 　 　/: : :/: : :|: : :ﾊ: : : :ヽ: : :＼　　 |: : :|　　"


def entry(number):
    """Every post is the GM's, with 28 lines of AA of its own, as is usual in a やる夫 thread."""
    time = datetime(2026, 1, 1, 20) + timedelta(days=number // 80, seconds=40 * (number % 80))
    body = "\n".join(
        [*(f"{'　' * (row % 5)}{ROW}{number}歩" for row in range(28)), "", f">>{number - 1} 港へ"]
    )
    checks = [Check("情報収集", "17vPYJReyMfJamAI", "60ImFhuZH4vK", 17, 20, 37, 65, "成功", True)]
    post = Post(number % 1000 + 1, "GM", "60ImFhuZH4vK", "abcdefgh", f"{time:%Y/%m/%d %H:%M:%S}", body)
    return Entry(post, "gm", number // 20 + 1, checks if number % 4 == 0 else ())


def long_summary():
    threads = [
        SummaryThread("計測", [entry(number) for number in range(first, first + 1000)])
        for first in range(0, POSTS, 1000)
    ]
    return Summary("計測", threads, ["第100ターン　外郭 ■■■□□"])


def measure() -> list[tuple[str, str, str, bool]]:
    summary = long_summary()
    seconds = fastest(lambda: summary_page(summary), rounds=3)[0] / 1000
    size = len(summary_page(summary).encode()) / 2**20
    return [(f"a まとめ of {POSTS:,} posts of AA", f"{seconds:.1f} s, {size:.0f} MB", "< 5 s", seconds < 5)]
