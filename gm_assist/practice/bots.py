"""Players for the practice board, who chat and type their answers as people do."""

import time
from datetime import datetime
from random import Random

from gm_assist.practice.board import PracticeBoard
from gm_assist.thread.game import Menu
from gm_assist.thread.post import JAPAN

_PLAYERS = "abcdefgh"
_CHATTER = (
    "wktk", "ksk", "支援", "頼むぞ……", "安価下", "これは胃が痛い",
    "成功率70%でも外す時は外すからな", "ファンブルだけはやめてくれ", "今北", "いい流れ",
    ">>1乙", "残り何ターンだっけ", "(｀・ω・´)", "一応警戒しとこう", "風呂入ってる間に進んでた",
)  # fmt: skip
_PHRASES = (
    "{}",
    "{}",
    "{}",
    "{}で",
    "じゃあ{}",
    "{}！",
    "安価なら{}",
    "{}でお願いします",
    "ほい {}",
    "うーん……{}",
)
_WIDE = str.maketrans("0123456789", "０１２３４５６７８９")


class Evening:
    """The board's clock. Unless in real time, it moves only as the bots think, so a seed repeats exactly."""

    def __init__(self, in_real_time: bool = False) -> None:
        self._in_real_time = in_real_time
        self.time = datetime(2026, 1, 10, 21, tzinfo=JAPAN).timestamp()

    def __call__(self) -> float:
        return time.time() if self._in_real_time else self.time


class Bots:
    def __init__(self, board: PracticeBoard, seed: int, evening: Evening) -> None:
        self._board, self._evening = board, evening
        self._random = Random(seed)

    def reply(
        self, url: str, menu: Menu | None, board_dice: bool = False, bounds: tuple[int, int] = (1, 100)
    ) -> None:
        """Perhaps some talk, then an answer: a choice from `menu`, or without one a number."""
        while self._random.random() < 0.3:
            self._post(url, self._random.choice(_CHATTER))
        self._post(url, self._choice(menu) if menu else "!1d100" if board_dice else self._number(bounds))

    def _post(self, url: str, body: str) -> None:
        self._evening.time += self._random.uniform(5, 70)
        self._board.post(url, body, who=self._random.choice(_PLAYERS))

    def _number(self, bounds: tuple[int, int]) -> str:
        number = str(self._random.randint(*bounds))
        if self._random.random() < 0.03:
            return f"{number}か{self._random.randint(*bounds)}"  # one for the GM to rule on
        return self._random.choice(_PHRASES).format(
            number.translate(_WIDE) if self._random.random() < 0.3 else number
        )

    def _choice(self, menu: Menu) -> str:
        if menu.suggestion and self._random.random() < 0.85:
            return self._random.choice(_PHRASES[:6]).format(menu.suggestion)
        return str(self._random.randint(1, len(menu.options))) if menu.options else "様子を見る"
