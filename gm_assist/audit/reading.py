"""How replies to a choice are read when the scenario, and so the game's own reader, is not at hand."""

from collections.abc import Callable

from gm_assist.thread.post import Post
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.record.lines import Seal, Taken
from gm_assist.thread.record.moves import Ask, Group
from gm_assist.thread.replies import is_plain, read_choice, read_text
from gm_assist.thread.settling import Window


def reader_by_labels(ask: Ask, end: Group, window: Window) -> Callable[[Post], Reading]:
    """A bare number or label is judged. For the rest the GM's word is taken, unless it decides dice."""
    options = [Option(label) for label in ask.labels]
    taken = {window.find(cite): cite.value for cite in end.all(Taken)}

    def read(post: Post) -> Reading:
        if not options:
            return read_text(post.body)
        if is_plain(post.body) and (reading := read_choice(post.body, options)).kind == "value":
            return reading
        if post in taken:
            return Reading("value", taken[post])
        might_act = ask.one(Seal) and read_text(post.body).kind != "none"
        return Reading("ambiguous" if might_act else "none")

    return read
