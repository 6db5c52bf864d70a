"""A campaign's log, in Japanese like its posts. It holds what readers have seen, so no unrevealed key."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.view import journal
from gm_assist.thread.post import Post
from gm_assist.thread.record.forms import is_fixed
from gm_assist.thread.telling import Result

_COLUMNS = ("ターン", "判定", "内容", "キー", "酉の数字", "採用レス", "安価の数字", "出目", "成功率", "結果")


def _cells(turn: int, roll: Result) -> list[int | str]:
    """The brackets and the # keep a spreadsheet from reading a subject or a key as a formula or a date."""
    numbers = roll.hidden, roll.reply, roll.value, roll.total, roll.rate
    return [
        turn,
        roll.number,
        f"【{roll.subject}】",
        f"#{roll.key}",
        *numbers,
        "成功" if roll.success else "失敗",
    ]


def _rolls(campaign: Campaign) -> list[list[int | str]]:
    return [_cells(entry.turn, roll) for entry in journal(campaign) for roll in entry.results]


def _threads(campaign: Campaign) -> Iterator[tuple[str, str, list[Post]]]:
    """Each thread's title, URL and posts of ours, as the board shows them: with the GM's own story."""
    with campaign.desk() as desk:
        places = desk.progress.places
        ours = [first for tag in range(desk.progress.posted) for first in desk.store.ours(tag + 1)[:1]]
    for index, place in enumerate(places):
        yield place.title or f"スレ{index + 1}", place.url, [post for thread, post in ours if thread == index]


def _heading(post: Post) -> str:
    return f"{post.number}　{post.name}{f' ◆{post.trip}' if post.trip else ''}　{post.date}"


def _markdown(campaign: Campaign) -> str:
    def text(value: object) -> str:
        return re.sub(r"[\\`*_\[\]<>#|~&$]", r"\\\g<0>", " ".join(str(value).splitlines()))

    lines = [f"# {text(campaign.game.title)}", "", "## 判定", ""]
    for row in (_COLUMNS, ["---"] * len(_COLUMNS), *_rolls(campaign)):
        lines.append(f"| {' | '.join(map(text, row))} |")
    for title, url, posts in _threads(campaign):
        lines += ["", f"## {text(title)}", "", f"<{url}>"]
        for post in posts:
            fence = "`" * (1 + max(map(len, re.findall("`+", post.body + " ``"))))
            lines += ["", f"### {text(_heading(post))}", "", fence, post.body, fence]
    return "\n".join(lines) + "\n"


def _wiki(campaign: Campaign) -> str:
    """PukiWiki's notation, in which a line that starts with a space is shown as it stands."""

    def text(value: object) -> str:
        return re.sub(r"[!-,:-@\[-`{-~\r\n]", lambda sign: f"&#{ord(sign[0])};", str(value))

    lines = [f"* {text(campaign.game.title)}", "", "** 判定", f"|{'|'.join(_COLUMNS)}|h"]
    lines += [f"|{'|'.join(map(text, row))}|" for row in _rolls(campaign)]
    for title, url, posts in _threads(campaign):
        lines += ["", f"** {text(title)}", url]
        for post in posts:
            lines += ["", f"*** {text(_heading(post))}", *(f" {line}" for line in post.body.splitlines())]
    return "\n".join(lines) + "\n"


def _csv(campaign: Campaign) -> str:
    """A row for each move. Its record starts with a fixed line's mark, so that cell too is only ever text."""
    writer = csv.writer(sheet := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_COLUMNS, "記録"])
    for entry in journal(campaign):
        if record := "\n".join(filter(is_fixed, entry.lines)):
            rolls = [_cells(entry.turn, roll) for roll in entry.results]
            writer.writerows([*row, record] for row in rolls or [[entry.turn, *[""] * (len(_COLUMNS) - 1)]])
    return sheet.getvalue()


class Format(NamedTuple):
    write: Callable[[Campaign], str]
    suffix: str
    mimetype: str
    encoding: str = "utf-8"


FORMATS = {
    "markdown": Format(_markdown, "md", "text/markdown"),
    "wiki": Format(_wiki, "txt", "text/plain"),
    "csv": Format(_csv, "csv", "text/csv", "utf-8-sig"),  # without the BOM, Japanese Excel reads cp932
}


def export(campaign: Campaign, name: str) -> bytes:
    return FORMATS[name].write(campaign).encode(FORMATS[name].encoding, "replace")
