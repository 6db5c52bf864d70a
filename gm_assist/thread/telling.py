"""What one move gives rise to: lines for the thread, and facts and results for the store."""

from dataclasses import dataclass

from gm_assist.rules.engine import Chance, Dice, Percent, passes
from gm_assist.rules.play import PlayRules
from gm_assist.thread.record.forms import Line, as_story, is_fixed
from gm_assist.thread.record.lines import Faces
from gm_assist.thread.rolls import Seed, Stream, hidden_number
from gm_assist.thread.run import Told
from gm_assist.thread.text import GAME_MARK
from gm_assist.wording import shipped_words

_FACES_WIDTH = 90  # characters
# A fixed line may quote a player. In full width, which folds the same, it holds no command for the board.
_INERT = str.maketrans("!&<", "！＆＜")


@dataclass(frozen=True, slots=True)
class Result:
    """A settled percentile roll."""

    number: int
    subject: str
    key: str
    hidden: int
    reply: int
    value: int
    total: int
    rate: int
    success: bool


class Telling:
    def __init__(self, play: PlayRules) -> None:
        self._play = play
        self._lines: list[Line | str] = []
        self._faces: tuple[Stream, int] | None = None  # the last line of dice, and whose it is
        self.facts: list[object] = []
        self.results: list[Result] = []

    @property
    def lines(self) -> list[str]:
        return [text.translate(_INERT) if is_fixed(text) else text for text in map(str, self._lines)]

    def say(self, *lines: Line | str) -> None:
        """A game's text may hold line breaks, and whatever a scenario's author wrote."""
        for line in lines:
            if isinstance(line, Line):
                self._lines.append(line)
            elif line.startswith(GAME_MARK):
                self._lines.append(" ".join(line.splitlines()))
            else:
                self._lines.extend(map(as_story, line.split("\n")))

    def tell(self, told: Told) -> None:
        for voice, fact in told:
            self.facts.append(fact)
            self.say(*voice.tell(fact, shipped_words()))

    def roll(self, seed: Seed, stream: Stream, question: Chance, subject: str) -> int | tuple[int, ...]:
        """Answer a question of chance, showing the working."""
        if isinstance(question, Dice):
            return tuple(self._die(stream, question.sides) for _ in range(question.count))
        if isinstance(question, Percent):
            total, line = seed.percent(self._play, rate := question.rate)
            hidden, value = hidden_number(seed.key, self._play), seed.number or 0
            self.results.append(
                Result(
                    seed.roll, subject, seed.key, hidden, seed.reply, value, total, rate, passes(total, rate)
                )
            )
            self.say(line)
            return total
        if 100 % question.rows:
            return self._die(stream, question.rows) - 1
        row, working = seed.row(self._play, question.rows)
        self.say(working)
        return row

    def _die(self, stream: Stream, sides: int) -> int:
        """Dice of one size share a line, so that a whole exchange of fire takes one or two."""
        face = stream.below(sides) + 1
        if self._faces and self._faces[0] is stream:
            last = self._lines[self._faces[1]]
            if isinstance(last, Faces) and last.sides == sides and len(last.faces) < _FACES_WIDTH:
                self._lines[self._faces[1]] = Faces(sides, f"{last.faces},{face}")
                return face
        self._faces = stream, len(self._lines)
        self.say(Faces(sides, str(face)))
        return face
