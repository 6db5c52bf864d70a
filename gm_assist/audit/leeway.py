"""Whether a result could be honest under another reply reader than today's.

The reader is free to change, so only two things are held against the GM: a value that is nowhere in its
reply, and a plain answer that was passed over.
"""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from gm_assist.thread.answering import plain_reading
from gm_assist.thread.key_numbers import numbers_in
from gm_assist.thread.moves import Settle
from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import spoken
from gm_assist.thread.settling import Case
from gm_assist.thread.text import fold, spaced, without_brackets

_MOST_FILLERS = 30
_NOTHING = Reading("none")
_TELLING = re.compile("[一-龥々]|[ァ-ヺーa-z]{2}|[ぁ-ゖ]{3}")  # the least of a name that says something


def same(one: object, other: object) -> bool:
    return fold(without_brackets(str(one))) == fold(without_brackets(str(other)))


class Leeway:
    def __init__(self, case: Case, excused: Collection[Post], named: Sequence[Option] | None) -> None:
        """`excused` posts may have been another's to take. `named` has the game's aliases, if it is known."""
        self.case, self.ask, self._excused, self._named = case, case.ask, excused, named

    def plain(self, post: Post) -> Reading | None:
        reading = plain_reading(self.ask, post)
        if reading is None or post in self._excused:
            return None
        today = self.case.read(post)
        is_refused = today.kind != "value" and (
            today.reason or self.ask.own
        )  # by the game, or as half an answer
        return None if self.ask.kind == "choice" and is_refused else reading

    def holds(self, post: Post, value: str) -> bool:
        """Whether the value is anywhere in the reply."""
        if (plain := plain_reading(self.ask, post)) and plain.kind == "value":
            is_only_marked = any(o.label == o.mark for o in self.ask.options)  # its label could not be found
            return is_only_marked or same(plain.value, value)
        today, text = self.case.read(post), spaced(spoken(post.body)).lower()
        if any(same(each, value) for each in (today.value, *today.candidates, self.ask.default or None)):
            return True
        if self.ask.kind == "text":
            return set(fold(value).lower()) <= set(text)
        if self.ask.kind != "choice":
            written = {int(run) or 100 * (run == "00") for run in re.findall("[0-9]{1,9}", text)}
            return self.case.typed(value) in written | {
                n.value for n in numbers_in(re.sub("[0-9]", " ", text))
            }
        options = [
            o for o in (*self.ask.options, *(self._named or ())) if fold(value).startswith(fold(o.label))
        ]
        names = (spaced(name).lower() for name in (value, *(alias for o in options for alias in o.aliases)))
        return (
            self._named is None  # without the game, nobody can say what else it calls an option
            or any(
                o.mark and re.search(f"(?<![0-9a-z]){re.escape(o.mark.lower())}(?![0-9a-z])", text)
                for o in options
            )
            or any(part in text for name in names for part in re.findall(f"(?=({_TELLING.pattern}))", name))
        )

    def might_answer(self, post: Post) -> bool:
        if self.ask.kind == "choice":
            return any(self.holds(post, option.label) for option in self.ask.options)
        return self.ask.kind == "text" or bool(numbers_in(spoken(post.body)))

    def allows(self, move: Settle, taken: Mapping[Post, str]) -> bool:
        """For a result that cites every reply. Those that only filled a place above them are not cited."""
        from_body = self.case.anchor.source == "body"
        ruled = {self.case.window.find(ruling.reply) for ruling in move.rulings}
        if from_body and not all(post in ruled or self.holds(post, value) for post, value in taken.items()):
            return False
        others = [post for post in self.case.window.posts if post not in taken]
        fillers = [post for post in others if from_body and not self.plain(post) and self.might_answer(post)]

        def gives_it(filling: Collection[Post]) -> bool:
            def read(post: Post, reading: Reading) -> Reading:
                if not from_body:
                    return _NOTHING if post in self._excused and post not in taken else reading
                if post in taken or post in filling:
                    return Reading("value", self.case.typed(taken.get(post, move.value)))
                return self.plain(post) or _NOTHING

            case = replace(self.case, doubt=read, claimed=(), rivals=())
            counted = case.resolution.counted
            return (
                case.resolution.state == "settled"
                and [post for post, _ in counted] == list(taken)
                and all(same(value, taken[post]) for post, value in counted)
                and same(case.settlement().value, move.value)
            )

        return any(gives_it(fillers[:count]) for count in range(min(len(fillers), _MOST_FILLERS) + 1))

    def is_all_plain(self, last: Post) -> bool:
        posts = (post for post in self.case.window.posts if post.number <= last.number)
        return all(self.case.is_gm(post) or self.plain(post) or not self.might_answer(post) for post in posts)

    def allows_tally(self, move: Settle, last: Post) -> bool:
        """Each option has at least its plain votes, and at most those and the replies that mention it."""
        ruled = {self.case.window.find(ruling.reply) for ruling in move.rulings}
        posts = [post for post in self.case.window.posts if post.number <= last.number]
        unclear = [
            post for post in posts if post in ruled or (not self.plain(post) and self.might_answer(post))
        ]
        ids = {post.id for post in unclear}
        strict = replace(self.case, doubt=lambda post, _: self.plain(post) or _NOTHING)
        plain = [
            (post, fold(str(value)))
            for post, value in strict.resolution.counted
            if post not in unclear and post.number <= last.number
        ]
        least = Counter(value for post, value in plain if post.id not in ids)
        most = Counter(value for _, value in plain)
        tally = {fold(value): votes for value, votes in move.tally}
        return tally.get(fold(move.value)) == max(tally.values()) and all(
            least[value]
            <= tally.get(value, 0)
            <= most[value] + sum(p in ruled or self.holds(p, value) for p in unclear)
            for value in {*tally, *least}
        )
