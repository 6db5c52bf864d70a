"""The wording of a one-off roll."""

from textwrap import wrap

from gm_assist.rules.dice import Result
from gm_assist.rules.dice.commands import Faces, Outcome, Picked, Pooled, Total
from gm_assist.rules.dice.satasupe import CheckResult, TemperResult
from gm_assist.thread.text import GAME_MARK

WIDTH = 90
_TERM_WIDTH = 60
# A board would make a link of >>1 or >1, and the audit takes 【】 for the ends of a term.
_INERT = str.maketrans("【】<>&", "〔〕＜＞＆")


def tell_roll(result: Result) -> list[str]:
    """The command, every die and the outcome as fixed lines; the GM's comment as story."""
    roll = result.roll
    head = ["ダイス", *_terms(roll.notation.replace("<=", "≦").replace(">=", "≧"))]
    comment = [f"（{line}）" for line in wrap(roll.comment, WIDTH)]
    if roll.repeats is None:
        return comment + _lines([*head, *_outcome(result.outcomes[0])])
    lines = _lines([*head, f"を{roll.repeats}回"])
    for number, outcome in enumerate(result.outcomes, 1):
        lines += _lines([f"{number}回目", *_outcome(outcome)])
    return comment + lines


def _outcome(outcome: Outcome) -> list[str]:
    match outcome:
        case Total():
            verdict = {None: "", True: "　成功", False: "　失敗"}[outcome.success]
            return [*_faces(outcome.throws), f"→ {outcome.total}{verdict}"]
        case Pooled(successes=None, highest=None):
            return _faces(outcome.throws)
        case Pooled(successes=None):
            return [*_faces(outcome.throws), f"→ 最大{outcome.highest}、合計{outcome.total}"]
        case Pooled():
            return [*_faces(outcome.throws), f"→ 成功数{outcome.successes}"]
        case Picked():
            return ["→", *(term for option in outcome.picked for term in _terms(option))]
        case CheckResult():
            return _check(outcome)
        case TemperResult():
            change = f"　性業値{outcome.value_change:+}" if outcome.value_change else ""
            return [*_faces((outcome.dice,)), f"→ {outcome.total}【{outcome.result}】{change}"]


def _check(check: CheckResult) -> list[str]:
    terms = f"難易度{check.effective_difficulty}、ファンブル率{check.effective_fumble_rate}"
    if check.auto_fail:
        return [terms, "→ 自動失敗"]
    mark = "【ファンブル】" if check.fumble else "【必殺】" if check.hissatsu_usable else ""
    return [terms, *_faces(check.rolls), f"→ 成功度{check.success_level}{mark}"]


def _faces(throws: tuple[Faces, ...]) -> list[str]:
    shown = (f"[{', '.join(map(str, faces))}]" for faces in throws)
    return [piece.replace(" ", "") for text in shown for piece in wrap(text, _TERM_WIDTH)]


def _terms(text: str) -> list[str]:
    return [f"【{piece}】" for piece in wrap(text.translate(_INERT), _TERM_WIDTH, break_on_hyphens=False)]


def _lines(pieces: list[str]) -> list[str]:
    lines = [GAME_MARK + pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) > WIDTH:
            lines.append(GAME_MARK + piece)
        else:
            joined = (
                lines[-1].endswith(("】", ",")) or piece.startswith("【") or piece[0] + lines[-1][-1] == "[]"
            )
            lines[-1] += piece if joined else f" {piece}"
    return lines
