"""The wording of a one-off roll."""

import re

from gm_assist.rules.dice import Result
from gm_assist.rules.dice.commands import Faces, Outcome, Picked, Pooled, Total
from gm_assist.rules.dice.satasupe import CheckResult, TemperResult
from gm_assist.thread.words import Words

# Boards limit a line. It breaks at a space where there is one, so that no face is cut in two.
_LINE = re.compile(r".{1,90}(?:\s|$)|.{1,90}")
# A board would make a link of >>1 or >1, and the record has uses for brackets.
_INERT = str.maketrans("【】《》<>&", "〔〕〈〉＜＞＆")


def tell_roll(result: Result, words: Words) -> list[str]:
    roll = result.roll
    notation = roll.notation.replace("<=", "≦").replace(">=", "≧").translate(_INERT)
    numbered = roll.repeats is not None
    rows = "\n".join(
        " ".join([*[f"{number}回目"] * numbered, *_outcome(outcome)])
        for number, outcome in enumerate(result.outcomes, 1)
    )
    lines = words.lines("共通/ダイスの結果", 式=notation, コメント=roll.comment.translate(_INERT), 出目=rows)
    return [piece.rstrip() for line in lines for piece in _LINE.findall(line)]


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
            return ["→", *(option.translate(_INERT) for option in outcome.picked)]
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
    return [f"[{', '.join(map(str, faces))}]" for faces in throws]
