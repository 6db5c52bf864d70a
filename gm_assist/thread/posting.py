"""A move and its outcome as lines of a post: the GM's templates, around the parts that the record needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gm_assist.rules.engine import Decide
from gm_assist.thread import moves
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.moves import Ask, Die, Move, Reused, Settle, Working
from gm_assist.thread.open_table import OwnAsk
from gm_assist.thread.reading import Option
from gm_assist.thread.record.v2 import writing
from gm_assist.thread.record.v2.grammar import value_in_working
from gm_assist.thread.record.v2.writing import inert, quote, wrapped
from gm_assist.thread.referee import Outcome, Referee
from gm_assist.thread.run import Fact
from gm_assist.thread.text import fold, without_brackets
from gm_assist.thread.words import Words

_OPTIONS_WIDTH = 44  # characters; about what a thread reader shows without wrapping
_MOST_DICE_INLINE = 8
_NOT_A_PICK = str.maketrans("《》", "〈〉")
_ENDINGS = {"cleared": "共通/終幕・クリア", "game_over": "共通/終幕・ゲームオーバー"}


@dataclass(frozen=True, slots=True)
class Wording:
    words: Words
    recorded: bool = True
    thread: int = 0  # that the post is for
    spelling: int = 0  # how often a word filter has refused our random text

    def move(self, move: Move, outcome: Outcome, referee: Referee, subject: str = "") -> list[str]:
        """`referee` stands after the move. `subject` is of the question before it."""
        game, state = referee.game, referee.run.state
        # Ahead of a pick, the scenario's own 《》 would be taken for it.
        careful = self.recorded and (isinstance(referee.question, Decide) or isinstance(move, moves.Decided))
        told = self._told(outcome.events, careful)
        match move:
            case moves.Begin(follows=""):
                opening = [
                    line.translate(_NOT_A_PICK if careful else {}) for line in game.introduce(self.words)
                ]
                return [*(opening or self.words.lines("共通/開始")), *self._begin(move), *self._lines(told)]
            case moves.Begin():
                return [*self.words.lines("共通/記録の切替"), *self._begin(move)]
            case Ask(own=True):
                return wrapped(writing.spell_own_ask(move))
            case Ask():
                assert referee.question
                prompt, menu = referee.run.voice.prompt(state, referee.question, self.words), referee.menu()
                return [*prompt, *self.ask(move, bool(menu and menu.free))]
            case Settle():
                lines = self.result(move, told)
            case moves.Decided():
                lines = self.pick(move.answer, subject, self._lines(told))
            case moves.Paused():
                lines = [*game.sheet(state, self.words), *self._note(move)]
            case moves.Host() if not self.recorded:
                lines = []
            case _:
                rulings = self._rulings(move) if isinstance(move, moves.Cancel) else []
                lines = [*rulings, *self._note(move), *self._lines(told)]
        return lines

    def ending(self, outcome: str) -> list[str]:
        return self.words.lines(_ENDINGS[outcome])

    def _begin(self, move: moves.Begin) -> list[str]:
        lines = writing.spell_begin(move, self.spelling) if self.recorded else []
        return [
            piece for line in lines for piece in wrapped(line, 128 if line.startswith("※公開鍵") else 100)
        ]

    def _note(self, move: Move) -> list[str]:
        line = writing.spell_note(move, self.spelling)
        return wrapped(line if self.recorded else line.partition("　#")[0].partition("　指紋")[0])

    def _rulings(self, move: moves.Closing) -> list[str]:
        return [piece for line in writing.spell_rulings(move.rulings, self.thread) for piece in wrapped(line)]

    def _told(self, events: Sequence[Working | Fact], careful: bool) -> list[Working | str]:
        told: list[Working | str] = []
        for event in events:
            if isinstance(event, Fact):
                lines = (
                    line for text in event.voice.tell(event.fact, self.words) for line in text.split("\n")
                )
                told += [line.translate(_NOT_A_PICK) if careful else line for line in lines]
            elif self.recorded or not isinstance(event, Die):
                told.append(event)
        return told

    def _lines(self, told: Sequence[Working | str]) -> list[str]:
        """The dice of one seed stand together, ahead of what is told of them."""
        lines: list[str] = []
        dice_at, dice = 0, list[Die]()
        for each in (*told, None):
            if isinstance(each, Die):
                dice.append(each)
                continue
            if each is None or isinstance(each, Reused):
                lines[dice_at:dice_at] = writing.spell_dice(dice)
                dice_at, dice = len(lines) + 1, []
            if each is not None:
                lines.append(each if isinstance(each, str) else self.working(each))
        return lines

    def working(self, working: Working) -> str:
        spelt = writing.spell_working(working)
        if isinstance(working, moves.Sum) and working.verdict:
            return self.words("共通/判定", 式=spelt, 成否=working.verdict)
        return spelt

    def result(self, move: Settle, told: Sequence[Working | str]) -> list[str]:
        """What is rolled before anything is told shares the result's line."""
        first = next((at for at, each in enumerate(told) if isinstance(each, str | Reused)), len(told))
        few_dice = first == len(told) or not any(isinstance(each, Reused) for each in told)
        dice = [each for each in told if isinstance(each, Die)]
        inline = dice if few_dice and len(dice) <= _MOST_DICE_INLINE else []
        rolled = [self.working(each) for each in told[:first] if not isinstance(each, str | Die)]
        rest = [e for at, e in enumerate(told) if (not inline if isinstance(e, Die) else at >= first)]
        key = " ".join(filter(None, (move.key, move.mark))) if self.recorded else ""
        line = self.words(
            "共通/結果",
            レス=self._replies(move),
            答え=self._answer(move, "　".join(rolled)),
            出目="　".join([*rolled, *writing.spell_dice(inline)]),
            キー=key and f"#{writing.respelt(key.replace(' ', ''), self.spelling) if self.spelling else key}",
        )
        pieces = (
            piece for text in line.split("\n") for piece in (wrapped(text, 120) if "#" in text else [text])
        )
        return [*self._rulings(move), *pieces, *self._lines(rest)]

    def _replies(self, move: Settle) -> str:
        name = f"【{inert(move.ask)}】" if move.ask else ""
        cites = [writing.spell_cite(cite, self.thread) for cite in move.taken]
        if move.tally or move.count > len(cites):
            is_summed = sum(votes for _, votes in move.tally) == move.count
            return f"{name}{cites[-1]}まで{'' if is_summed else f'計{move.count}件'}で"
        if [cite.value for cite in move.taken] == [move.value]:
            return name + cites[0]
        return name + "".join(text + quote(cite.value) for text, cite in zip(cites, move.taken, strict=True))

    def _answer(self, move: Settle, rolled: str) -> str:
        comma = f"＋コンマ{move.comma}" if move.comma is not None and "コンマ" not in rolled else ""
        if move.tally:
            votes = "".join(f"{quote(value)}{votes}票" for value, votes in move.tally)
            return f"{quote(move.value)}に決定（{votes}）{comma}"
        values = [cite.value for cite in move.taken]
        if values == [move.value]:
            return (quote(move.value) if value_in_working(fold(rolled)) != move.value else "") + comma
        return "" if "、".join(values) == move.value else f"→{quote(move.value)}{comma}"

    def pick(self, answer: str, subject: str, told: list[str]) -> list[str]:
        """Where the game goes on to name it, that sentence carries it."""
        named, picked = f"【{answer}】", f"《{inert(answer)}》"
        for at, line in enumerate(told):
            if named in line:
                return [*told[:at], line.replace(named, picked, 1), *told[at + 1 :]]
        lines = self.words.lines("共通/GMの決定", 題目=subject, 選択=picked)
        return [*(piece for line in lines for piece in wrapped(line)), *told]

    def ask(self, ask: Ask, free: bool = False) -> list[str]:
        if ask.kind == "choice":
            invitation = "選択か自由" if free else "選択"
        else:
            invitation = {"body": "数字", "board_dice": "板のダイス"}.get(
                parse_anchor(ask.anchor).source, "一言"
            )
        head = self.words.lines(
            "共通/安価",
            題目=ask.subject,
            成功率="／".join(f"{rate}％" for rate in ask.rates),
            安価=ask.anchor,
            案内=self.words(f"共通/案内・{invitation}"),
        )
        return [line.rstrip() for line in (*head, *self._rows(ask.options))]

    def _rows(self, options: Sequence[Option]) -> Iterator[str]:
        row = ""
        for option in options:
            notes = {"備考": without_brackets(option.note), "勝率": option.odds if self.words.odds else ""}
            entry = self.words("共通/選択肢", 番号=option.mark, 名前=option.label, **notes)
            if row and len(row + entry) >= _OPTIONS_WIDTH:
                yield row
                row = ""
            row += f"　{entry}" if row else entry
        yield from filter(None, [row])

    def own_outcome(self, own: OwnAsk, rolled: int) -> list[str]:
        """What the GM's table makes of a number. A secret counter's amount stays out of it."""
        outcome = own.outcome(rolled)
        said = outcome.label or {True: "成功", False: "失敗", None: ""}[outcome.success]
        working = (
            f"{own.face(rolled)}{own.modifier:+}={outcome.value}" if own.modifier and not own.secret else ""
        )
        if said and "comma" in parse_anchor(own.anchor).source:  # the number is not the one that was typed
            working = f"コンマ{working or format(rolled % 100, '02')}"
        if not (said or working):
            return []
        return self.words.lines(
            "共通/安価の結果",
            題目=own.subject,
            値="？？？" if own.secret else outcome.value,
            補正=working.translate(str.maketrans("+-=", "＋－＝")),
            結果=inert(said).translate(_NOT_A_PICK) or outcome.value,
            差="" if outcome.margin is None or own.secret else f"{outcome.margin:+}",
        )
