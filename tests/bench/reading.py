"""How fast threads are read and polled, each beside its baseline."""

import gc
import html
import re
import time
import tracemalloc
from functools import partial

from gm_assist.boards.address import parse_address
from gm_assist.boards.client import Client
from gm_assist.boards.sources import parse_thread
from gm_assist.boards.web import Web
from gm_assist.practice.board import PracticeBoard

TAG = re.compile(r"<[^>]*>")
ROUNDS = 9
PICTURE = "\n".join(["　　　 ／￣￣＼　　（ ●）（●）　　ﾄﾞﾝ!! <やる夫> ～①"] * 8)
REPLIES = [
    "42",
    ">>{n}\n北へ行く",
    "乙です！ 次も楽しみ",
    "ksk",
    "７７でお願いします",
    "これは…😀",
    "安価なら下",
]
FORMATS = {"dat": ("dat", "cp932", 3), "shitaraba": ("rawmode", "euc_jp", 4)}


def fill(board, posts, gm_every=8):
    """One post in `gm_every` is the GM's, with AA and a trip of its own."""
    url = board.create_thread("【安価】計測", PICTURE, "GM#opening")
    for n in range(1, posts):
        if n % gm_every:
            board.post(url, REPLIES[n % 7].format(n=n), who=str(n % 30))
        else:
            board.post(url, f"{PICTURE}\n37＋21＝58 ≦ 70 成功\n>>{n + 2}", f"GM#k{n}", "gm")
    return url


def bare_loop(data, encoding, body):
    return [
        html.unescape(TAG.sub("", line.split("<>")[body].replace("<br>", "\n")))
        for line in data.decode(encoding, "replace").split("\n")[:-1]
    ]


def fastest(*jobs, rounds=ROUNDS, clock=time.perf_counter):
    """Each job's best time in ms. They take turns, so that a busy machine slows them alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            gc.collect()
            start = clock()
            job()
            best[index] = min(best[index], (clock() - start) * 1000)
    return best


def peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def ratio(work, figure, baseline, unit, target):
    shown = f"{figure:.1f} {unit} against {baseline:.1f} {unit}: {figure / baseline:.2f}×"
    return work, shown, f"≤ {target}×", figure <= baseline * target


class CountingWeb(Web):
    def __init__(self):
        super().__init__(None, 20)
        self.bodies = []

    def _exchange(self, *arguments):
        answer = super()._exchange(*arguments)
        self.bodies.append(len(answer.body))
        return answer


def reading_rows(protocol, chatter, small, large):
    name, encoding, body = FORMATS[protocol]
    read_small, read_large = partial(parse_thread, small), partial(parse_thread, large)
    mixed, short = (
        fastest(partial(parse_thread, data), partial(bare_loop, data, encoding, body))
        for data in (small, chatter)
    )
    # Ten small reads last as long as one large, so both are interrupted as often.
    long, ten_short = fastest(read_large, lambda: [len(read_small().posts) for _ in range(10)])
    memory = peak_megabytes(read_large), peak_megabytes(read_small)
    return [
        ratio(f"read 1,000 posts of {name}, against a bare loop", *mixed, "ms", 5),
        ratio(f"read 1,000 short replies of {name}, against a bare loop", *short, "ms", 5),
        ratio(f"read 10,000 posts of {name}, against 1,000: time", long, ten_short / 10, "ms", 11),
        ratio(f"read 10,000 posts of {name}, against 1,000: memory", *memory, "MB", 11),
    ]


def polling_rows(protocol, long_url, short_url):
    name = FORMATS[protocol][0]
    with Client() as client:
        web = client._web = CountingWeb()
        addresses = parse_address(long_url), parse_address(short_url)
        polls = [partial(client.fetch, address, client.fetch(address).cursor) for address in addresses]
        late, early = fastest(*polls)
        web.bodies.clear()
        polls[0]()
    cost = f"{len(web.bodies)} request, {sum(web.bodies):,} bytes"
    met = len(web.bodies) == 1 and sum(web.bodies) < 2000
    return [
        (f"an empty poll of {name} at post 10,000", cost, "1 request, < 2 KB", met),
        ratio(f"an empty poll of {name} at post 10,000, against post 100", late, early, "ms", 1.5),
    ]


def measure() -> list[tuple[str, str, str, bool]]:
    """Rows of the work, its figure beside the baseline, the target, and whether that is met."""
    rows = []
    for protocol in FORMATS:
        with PracticeBoard(protocol, cap=20_000) as board:
            short, small, large = (fill(board, posts) for posts in (100, 1000, 10_000))
            rows += reading_rows(protocol, *map(board.raw, (fill(board, 1000, gm_every=1000), small, large)))
            rows += polling_rows(protocol, large, short)
    return rows
