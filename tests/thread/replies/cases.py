"""Case lists, and how the reader scores on one: `python -m tests.thread.replies.cases fresh-2.txt`.

`= a,b` gives a menu, `= 0)a,2)b` one with marks, `= 1-10` a range, and `= *` free text. `[a]` gives the
reading of the replies below it: a value, `none`, or `ask` for the GM. With `?` the reader may ask instead.
` ¦ ` parts replies, and ⏎ is a line break.
"""

import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from gm_assist.thread.reading import Option
from gm_assist.thread.replies import at_named_post, read_choice, read_number, read_text

HERE = Path(__file__).parent


def outcome(reading):
    return str(reading.value) if reading.kind == "value" else reading.kind.replace("ambiguous", "ask")


def reader(ask):
    if ask == "*":
        return read_text
    if bounds := re.fullmatch(r"(\d+)-(\d+)", ask):
        return partial(read_number, lo=int(bounds[1]), hi=int(bounds[2]))
    parts = (each.rpartition(")") for each in ask.split(","))
    return partial(read_choice, options=[Option(label, mark=mark) for mark, _, label in parts])


def listed(name):
    """Each reply, with its reader and its label."""
    read, label = reader("1-100"), ""
    for line in (HERE / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("= "):
            read = reader(line[2:])
        elif line.startswith("["):
            label = line[1:-1]
        elif not line.startswith("# "):
            yield from ((body.replace("⏎", "\n"), read, label) for body in line.split(" ¦ "))


def grade(body, read, label):
    reading = read(body)
    got = outcome(reading)
    if got == label.removesuffix("?"):
        return "right"
    if got == "none":
        is_asked = getattr(read, "func", None) is read_choice and at_named_post(body, reading).kind != "none"
        return "asked if named" if is_asked else "dropped"
    return "asked" if got == "ask" else "wrong"


if __name__ == "__main__":
    graded = [(grade(*case), case[0], case[2]) for case in listed(sys.argv[1])]
    print(*(row for row in sorted(graded) if row[0] != "right"), sep="\n")
    print(len(graded), Counter(row[0] for row in graded))
