"""The ask that puts a game's question to the players."""

from dataclasses import replace
from typing import Literal

from gm_assist.rules.engine import Chance, Choose
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import Anchor, check_anchor, parse_anchor
from gm_assist.thread.rolls import source_of


def default_anchor(play: PlayRules, topic: str, is_roll: bool) -> str:
    anchors: dict[str, str] = dict(play.anchors.items())
    return anchors.get(topic) or anchors.get("roll" if is_roll else "choice", "↓1")


def kind_of(question: Chance | Choose) -> Literal["roll", "choice", "text"]:
    if isinstance(question, Choose):
        return "text" if question.key == "free_text" else "choice"
    return "roll"


def anchor_for(text: str, play: PlayRules, kind: Literal["roll", "choice", "text"], after: int = 0) -> Anchor:
    """A roll's source is the campaign's, and not the anchor's to choose."""
    anchor = parse_anchor(text, after)
    if kind == "roll":
        anchor = replace(anchor, source=source_of(play))  # type: ignore[arg-type]
    check_anchor(anchor, "number" if kind == "roll" else kind)
    return anchor
