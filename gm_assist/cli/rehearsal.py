"""A campaign on the practice board: the demo, through the same poller, client and outbox as a live game."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from gm_assist.boards.address import parse_address
from gm_assist.campaign import poller
from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.config import Board, Config, Gm
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.doing.decisions import decide
from gm_assist.campaign.doing.writing import write
from gm_assist.campaign.home import Home
from gm_assist.campaign.profiles import profile_for, save_profile
from gm_assist.campaign.sending import outbox
from gm_assist.campaign.view import View, view
from gm_assist.messages import UserError
from gm_assist.practice.board import PracticeBoard
from gm_assist.practice.bots import Bots, Evening
from gm_assist.scenarios import read_scenario
from gm_assist.thread.game import Menu
from gm_assist.thread.post import Post

CONFIG = Config(gm=Gm(trip_key="practice-gm"), board=Board(post_interval=0, poll_interval=1))
_THINKING = 2.5  # seconds that the bots take over a reply, when a person is watching
_MOST_STEPS = 5000
_FREE_EVENING = Path(__file__).parents[1] / "practice" / "evening.txt"


@dataclass
class Stage:
    board: PracticeBoard
    bots: Bots
    home: Home
    campaign: Campaign

    @property
    def url(self) -> str:
        return self.board.urls()[-1]

    def answer(self, seen: View) -> None:
        if not (waiting := seen.waiting):
            return
        ask, url = waiting.ask, seen.places[-1].url
        if ask.own and ask.kind in ("choice", "text"):
            self.bots.reply(url, Menu(ask.options))
        else:
            dice = self.campaign.setup.play.chance == "board_dice"
            self.bots.reply(url, None if ask.own else seen.menu, board_dice=dice, bounds=ask.bounds)

    def step(self) -> bool:
        """Do the next thing, as a GM who accepts every suggestion. False once nothing is left to do."""
        seen = view(self.campaign)
        if seen.phase == "draft":
            outbox.approve(self.campaign, seen.serial)
            outbox.deliver(self.campaign)
        elif seen.phase == "decision":
            decide(self.campaign, seen.serial)
        elif seen.phase not in ("finished", "idle"):
            if seen.phase == "waiting":
                self.answer(seen)
            poller.poll(self.campaign)
        return seen.phase not in ("finished", "idle")

    def play_out(self) -> Iterator[Post]:
        """The posts, as they are made."""
        shown: dict[str, int] = {}
        for _ in range(_MOST_STEPS):
            if not self.step():
                return
            for url in self.board.urls()[-2:]:
                posts = self.board.posts(url)
                yield from posts[shown.get(url, 0) :]
                shown[url] = len(posts)
        raise UserError("cli.demo_endless", steps=_MOST_STEPS)

    @contextmanager
    def bots_playing(self) -> Iterator[None]:
        stop = threading.Event()

        def play() -> None:
            while not stop.wait(_THINKING):
                if (seen := view(self.campaign)).phase == "waiting":
                    self.answer(seen)

        players = threading.Thread(target=play, daemon=True)
        players.start()
        try:
            yield
        finally:
            stop.set()
            players.join()

    def save_threads(self, folder: Path) -> None:
        suffix = "txt" if "/bbs/" in self.url else "dat"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for number, url in enumerate(self.board.urls(), 1):
                (folder / f"thread-{number}.{suffix}").write_bytes(self.board.raw(url))
        except OSError as error:
            raise UserError("campaign.storage", path=folder, cause=error.strerror) from error


def stage_on(
    board: PracticeBoard, bots: Bots, home: Home, scenario: str, seed: int, settings: Mapping[str, str]
) -> Stage:
    data = read_scenario(scenario)
    url = board.create_thread(
        f"【安価】{data.get('title', '')}"[:20], "安価とトリップで進めるスレです。まもなく始めます", "GM"
    )
    name = Path(scenario).name  # a seed gives the same dice wherever the file is kept
    secret = sha256(f"practice {seed} {url.split('/')[3]} {name} {dict(settings)}".encode()).digest()
    if profile_for(home, address := parse_address(url)).trip_length == 10:
        settings = {"play.hidden": "digest", **settings}
    if board.habits.dice and address.protocol == "dat":
        save_profile(home, address, profile_for(home, address).model_copy(update={"has_dice": True}))
    return Stage(board, bots, home, create(home, "demo", Plan(url, data, scenario, settings, secret=secret)))


def usual_board(scenario: str) -> str:
    """The free game's evening rolls on コンマ, which したらば lacks."""
    return "dat" if scenario == "free" else "shitaraba"


@contextmanager
def staged(
    scenario: str, protocol: str, seed: int, settings: Mapping[str, str], in_real_time: bool
) -> Iterator[Stage]:
    """In a home of its own, so that the GM's real campaigns are never polled or touched."""
    evening = Evening(in_real_time)
    with (
        TemporaryDirectory(prefix="gm-assist-demo-") as folder,
        PracticeBoard(protocol, seed=seed, clock=evening) as board,
        Home(Path(folder), CONFIG) as home,
    ):
        stage = stage_on(board, Bots(board, seed, evening), home, scenario, seed, settings)
        if scenario == "free":
            pages = _FREE_EVENING.read_text(encoding="utf-8")
            write(stage.campaign, pages if protocol == "dat" else pages.replace("のコンマ", "　1～100"))
        yield stage


def as_text(post: Post) -> str:
    trip = f" ◆{post.trip}" if post.trip else ""
    return f"{post.number} ：{post.name}{trip}：{post.date} ID:{post.id}\n{post.body}\n"
