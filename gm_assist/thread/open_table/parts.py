"""One reply that answers several menus, as `2B` does."""

import re
from dataclasses import dataclass

from gm_assist.messages import message
from gm_assist.thread.reading import Option, Reading
from gm_assist.thread.replies import read_choice
from gm_assist.thread.replies.body import normal, spoken

_CIRCLED = {0x2460 + index: str(index + 1) for index in range(20)}
_BETWEEN = re.compile(r"ksk|加速|安価なら|当たったら|お願いします|おねがい|よろしく|かな|[\W_はがをとでの]")


@dataclass(frozen=True, slots=True)
class Part:
    index: int  # which of the menus is this ask's
    menus: tuple[tuple[Option, ...], ...]
    subjects: tuple[str, ...]


def read_part(body: str, part: Part) -> Reading:
    names = [
        {_plain(name): option.label for option in menu for name in (option.mark, option.label) if name}
        for menu in part.menus
    ]
    mine, options = names[part.index], part.menus[part.index]
    pattern = re.compile("|".join(map(re.escape, sorted(set().union(*names), key=len, reverse=True))))
    text = rest = _plain(spoken(body))
    subjects = [_plain(subject) for subject in part.subjects]
    for subject in subjects:
        if not any(subject in name for menu in names for name in menu):
            rest = rest.replace(subject, " ")
    said = pattern.findall(rest)
    if said and not _BETWEEN.sub("", pattern.sub("", rest)):
        # A mark that two menus share goes by its place: in the order asked, or that of the subjects named.
        order = sorted(range(len(names)), key=lambda index: text.find(subjects[index]))
        if len(said) == len(names) and all(name in names[at] for name, at in zip(said, order, strict=True)):
            return Reading("value", mine[said[order.index(part.index)]])
        owners = [[menu for menu in names if name in menu] for name in said]
        if all(len(owner) == 1 for owner in owners) and len({id(owner[0]) for owner in owners}) == len(names):
            labels = {mine[name] for name in said if name in mine}
            if len(labels) == 1 and len(said) <= 2 * len(names):
                return Reading("value", labels.pop())
    elif all(read_choice(body, menu).kind == "none" for menu in part.menus) and not _has_marks(said):
        return read_choice(body, options)
    # Every part holds on a doubtful reply, or the questions would be settled by different people.
    candidates = tuple(dict.fromkeys(mine[name] for name in said if name in mine))
    return Reading("ambiguous", candidates=candidates, reason=message("open_table.unclear_part"))


def _has_marks(said: list[str]) -> bool:
    return len(set(said)) > 1


def _plain(text: str) -> str:
    return normal(text).translate(_CIRCLED)
