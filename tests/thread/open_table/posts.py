"""Labelled posts, and what the finder makes of each. Run as a module, it scores the files."""

import tomllib
from collections import Counter
from pathlib import Path

from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.open_table import find_asks, roll_text
from gm_assist.thread.open_table.lists import OPEN

AFTER = 100
COUNTERS = {"好感度": 12}
FILES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))
    for path in sorted(Path(__file__).parent.glob("*.toml"))
}


def described(ask, with_subject):
    """As a label is written: without what the ask leaves at its default."""
    ends = {OPEN: "", -OPEN: ""}
    said = {
        "kind": ask.kind,
        "anchor": ask.anchor,
        "subject": with_subject and ask.subject,
        "options": [option.label for option in ask.options],
        "bounds": ask.bounds != (1, 100) and list(ask.bounds),
        "rate": ask.rate,
        "target": ask.target,
        "modifier": ask.modifier,
        "rows": [f"{ends.get(r.low, r.low)}-{ends.get(r.high, r.high)} {r.label}".strip() for r in ask.rows],
        "specials": [special.label for special in ask.specials],
        "default": ask.default,
        "part": ask.part and ask.part.index + 1,
    }
    return {name: value for name, value in said.items() if value}


def labelled(post):
    asks = [ask | {"anchor": parse_anchor(ask["anchor"], AFTER).text} for ask in post.get("asks", [])]
    return {"asks": asks, "rolled": post.get("rolled", []), "problems": [], "doubt": post.get("doubt", False)}


def understood(post):
    found = find_asks(post["text"], AFTER, COUNTERS)
    with_subject = any("subject" in ask for ask in post.get("asks", []))
    faces = iter(post.get("faces", []))
    _, rolls = roll_text(post["text"], lambda sides: next(faces), COUNTERS)
    return {
        "asks": [described(ask, with_subject) for ask in found.asks],
        "rolled": [[roll.total, roll.row] if roll.row else [roll.total] for roll in rolls],
        "problems": [problem.message.key for problem in found.problems],
        "doubt": bool(found.doubts),
    }


def grade(post):
    got, wanted = understood(post), labelled(post)
    if got == wanted:
        return "right"
    if got["doubt"] or got["problems"]:
        return "put to the GM"
    return "silently wrong"


if __name__ == "__main__":
    for name, posts in FILES.items():
        print(name, dict(Counter(map(grade, posts.values()))))
        for title, post in posts.items():
            if grade(post) != "right":
                print(f"  {title}: {grade(post)}: {understood(post)}")
