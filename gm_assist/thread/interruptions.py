"""What may break into a game's step at any question, by the name that the record gives it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Percent, Question, Step, ask
from gm_assist.thread.game import Game, Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice, read_text
from gm_assist.thread.text import fold
from gm_assist.thread.words import Words

BATTLE = "戦闘"


@dataclass(frozen=True, slots=True)
class Bare:
    """Speaks, in place of the game, for a question that is none of the game's."""

    title: str

    def tell(self, fact: Any, words: Words) -> list[str]:
        from gm_assist.thread.dice import tell_roll

        return tell_roll(fact, words)

    def subject(self, question: Question) -> str:
        return self.title

    def prompt(self, state: object, question: Question, words: Words) -> list[str]:
        return []

    def menu(self, state: object, question: Choose | Decide) -> Menu:
        return Menu(tuple(map(Option, question.options)), free=not question.options)

    def read(self, state: object, question: Choose, post: Post) -> Reading:
        options = self.menu(state, question).options
        return read_choice(post.body, options) if options else read_text(post.body)

    def answer(self, state: object, question: Choose | Decide, text: str) -> object:
        if question.options and fold(text) not in map(fold, question.options):
            raise UserError("play.no_such_option", text=text, options="、".join(question.options))
        return text


Voice: TypeAlias = Game[Any] | Bare
Interruption: TypeAlias = Callable[[Game[Any], Any, str, str], tuple[Voice, Step[None]]]


def rate_in(text: str) -> int:
    found = re.fullmatch(r"([0-9]{1,3})%?", fold(text))
    if not found or int(found[1]) > 100:
        raise UserError("play.bad_rate", text=text)
    return int(found[1])


def labels_in(text: str) -> list[str]:
    return [label.strip() for label in re.split(r"[、,，]", text) if label.strip()]


def rolling(expression: str, game: str) -> Step[None]:
    from gm_assist.rules.dice import parse_roll

    yield (yield from parse_roll(expression, "satasupe" if game == "satasupe" else "dicebot").roll())


def _checking(rate: str) -> Step[None]:
    yield from ask(lambda: Percent("one_off", rate_in(rate)))


def _choosing(topic: str, labels: Sequence[str]) -> Step[None]:
    yield from ask(lambda: Choose(topic, labels))


INTERRUPTIONS: dict[str, Interruption] = {
    BATTLE: lambda game, state, subject, detail: (game, game.battle(state, subject, detail)),
    # Only record 1 has these. They are now the GM's own asks, which leave the game alone.
    "判定": lambda game, state, subject, detail: (Bare(subject), _checking(detail)),
    "投票": lambda game, state, subject, detail: (Bare(subject), _choosing("vote", labels_in(detail))),
    "自由安価": lambda game, state, subject, detail: (Bare(subject), _choosing("free_text", [])),
    "ダイス": lambda game, state, subject, detail: (Bare(subject), rolling(detail, game.name)),
}
