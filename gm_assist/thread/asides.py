"""One-offs that the GM may call for at any moment. They speak for themselves, in place of the game."""

import re
from dataclasses import dataclass

from gm_assist.messages import UserError
from gm_assist.rules.engine import Choose, Decide, Percent, Question, Step, ask
from gm_assist.thread.game import Menu
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice, read_text
from gm_assist.thread.text import fold

CHECK, VOTE, TEXT, DICE, BATTLE = SORTS = "判定", "投票", "自由安価", "ダイス", "戦闘"
MOST_OPTIONS = 20


@dataclass(frozen=True, slots=True)
class OneOff:
    sort: str
    title: str
    detail: str  # a check's rate, a vote's options or a dice expression
    game: str

    def step(self) -> Step[None]:
        if self.sort == CHECK:
            yield from ask(lambda: Percent("one_off", self._rate()))
        elif self.sort == DICE:
            from gm_assist.rules.dice import parse_roll

            yield (
                yield from parse_roll(
                    self.detail, "satasupe" if self.game == "satasupe" else "dicebot"
                ).roll()
            )
        elif self.sort in (VOTE, TEXT):
            yield from ask(lambda: Choose("vote" if self.sort == VOTE else "free_text", self._labels()))
        else:
            raise UserError("play.unknown_aside", sort=self.sort)

    def _rate(self) -> int:
        found = re.fullmatch(r"([0-9]{1,3})%?", fold(self.detail))
        if not found or int(found[1]) > 100:
            raise UserError("play.bad_rate", text=self.detail)
        return int(found[1])

    def _labels(self) -> list[str]:
        if self.sort == TEXT:
            return []
        labels = [label.strip() for label in re.split(r"[、,，]", self.detail) if label.strip()]
        if not 2 <= len(labels) <= MOST_OPTIONS or len(set(map(fold, labels))) < len(labels):
            raise UserError("play.bad_options", most=MOST_OPTIONS)
        return labels

    def tell(self, fact: object, words: object) -> list[str]:
        from gm_assist.thread.dice import tell_roll

        return tell_roll(fact)  # type: ignore[arg-type]

    def subject(self, question: Question) -> str:
        return self.title

    def prompt(self, state: object, question: Question, words: object) -> list[str]:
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
