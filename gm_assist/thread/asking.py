"""The lines that put a question to the players."""

from collections.abc import Iterable
from dataclasses import replace

from gm_assist.rules.allowance import allowance
from gm_assist.rules.engine import Chance, Choose
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import Anchor, check_anchor, parse_anchor
from gm_assist.thread.game import Menu
from gm_assist.thread.record.forms import Line
from gm_assist.thread.record.lines import Anchored, Options, Stakes, Topic
from gm_assist.thread.record.moves import term, without_brackets

SOURCES = {"trip": "body", "trip_comma": "body", "comma_doubles": "comma"}  # the rest go by their own names
_INVITATIONS = {
    "body": "1～100の数字をどうぞ",
    # The command itself is not spelt out, since the board would roll it in the GM's own post.
    "board_dice": "板のダイスで100面を1つ振ってください",
}
_OPTIONS_WIDTH = 44  # characters; about what a thread reader shows without wrapping


def source_of(play: PlayRules) -> str:
    return SOURCES.get(play.chance, play.chance)


def default_anchor(play: PlayRules, question: Chance | Choose) -> str:
    general = "choice" if isinstance(question, Choose) else "roll"
    anchors: dict[str, str] = dict(play.anchors.items())
    return anchors.get(question.key) or anchors.get(general, "↓1")


def anchor_for(text: str, play: PlayRules, menu: Menu | None, after: int = 0) -> Anchor:
    """`menu` is None for a roll, whose source is the campaign's and not the anchor's to choose."""
    anchor = parse_anchor(text, after)
    if menu is None:
        anchor = replace(anchor, source=source_of(play))  # type: ignore[arg-type]
    check_anchor(anchor, "number" if menu is None else "choice" if menu.options else "text")
    return anchor


def roll_terms(roll: int, subject: str, question: Chance, anchor: Anchor, play: PlayRules) -> list[Line]:
    rates = allowance(question, play.pace == "classic").rates
    odds = "／".join(f"{rate}％" for rate in rates)
    label = {0: "", 1: "成功率"}.get(len(rates), "成功率は表の出目の順に ")
    invitation = _INVITATIONS.get(anchor.source, "何か一言どうぞ")
    return [Stakes(roll, without_brackets(subject), label + odds), Anchored(anchor.text, invitation)]


def choice_terms(subject: str, menu: Menu, anchor: Anchor) -> list[Line]:
    entries = (
        f"{option.mark or position}{term(option.label)}{without_brackets(option.note)}"
        for position, option in enumerate(menu.options, 1)
    )
    if not menu.options:
        invitation = "自由にどうぞ"
    else:
        invitation = "番号か、やりたいことをどうぞ" if menu.free else "番号か名前でどうぞ"
    return [
        Topic(without_brackets(subject)),
        *map(Options, _rows(entries)),
        Anchored(anchor.text, invitation),
    ]


def _rows(entries: Iterable[str]) -> list[str]:
    rows: list[str] = []
    for entry in entries:
        if rows and len(rows[-1] + entry) < _OPTIONS_WIDTH:
            rows[-1] += f"／{entry}"
        else:
            rows.append(entry)
    return rows
