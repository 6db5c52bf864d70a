"""A campaign's log, in Japanese like its posts. It holds what readers have seen, so no unrevealed key."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.drafting.placeholders import status_lines
from gm_assist.campaign.summary import summary_of
from gm_assist.campaign.view import journal
from gm_assist.reports.summary import summary_page
from gm_assist.scenarios import write_bundle
from gm_assist.thread.hashing import rules_fingerprint
from gm_assist.thread.post import Post
from gm_assist.thread.rolls import Result

_COLUMNS = ("ターン", "判定", "内容", "キー", "酉の数字", "採用レス", "安価の数字", "出目", "成功率", "結果")


def _cells(turn: int, roll: Result) -> list[int | str]:
    """The brackets and the # keep a spreadsheet from reading a subject or a key as a formula or a date."""
    numbers = roll.hidden, roll.reply, roll.value, roll.total, roll.rate
    return [
        turn,
        roll.number,
        f"【{roll.subject}】",
        f"#{roll.key}" if roll.key else "",
        *("" if number is None else number for number in numbers),
        roll.verdict,
    ]


def _rolls(campaign: Campaign) -> list[list[int | str]]:
    return [_cells(entry.turn, roll) for entry in journal(campaign) for roll in entry.results]


def _threads(campaign: Campaign) -> Iterator[tuple[str, str, list[Post]]]:
    """Each thread's title, URL and posts of ours, as the board shows them: with the GM's own story."""
    with campaign.transaction() as tx:
        places, ours = tx.progress.places, tx.store.ours()
    for index, place in enumerate(places):
        yield place.title or f"スレ{index + 1}", place.url, [at.post for at in ours if at.thread == index]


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
    """A row for each move. What was said of it starts with a mark, so that cell too is only ever text."""
    writer = csv.writer(sheet := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow([*_COLUMNS, "記録"])
    for entry in journal(campaign):
        if record := "\n".join(filter(str.strip, entry.lines)):
            record = record if record[0] in "▼▽◇※【" else f"▼{record}"
            rolls = [_cells(entry.turn, roll) for roll in entry.results]
            writer.writerows([*row, record] for row in rolls or [[entry.turn, *[""] * (len(_COLUMNS) - 1)]])
    return sheet.getvalue()


def _status_sheet(campaign: Campaign) -> str:
    """For the wiki."""
    with campaign.transaction() as tx:
        referee = campaign.looking_at(tx.published)
        lines = [referee.game.title, *status_lines(tx, referee)]
    return "".join(f" {row}\n" for line in lines for row in line.split("\n"))


def _scenarios(campaign: Campaign) -> str:
    """Every one that was played under, and none that is not out yet."""
    with campaign.transaction() as tx:
        used = dict.fromkeys(
            [tx.setup.scenario, *(position.scenario for position in list(tx.positions())[::-1])]
        )
        scenarios = {rules_fingerprint(data): data for data in map(campaign.library.data, reversed(used))}
    return write_bundle(list(scenarios.values())[::-1]).decode()


class Format(NamedTuple):
    write: Callable[[Campaign], str]
    suffix: str
    mimetype: str
    encoding: str = "utf-8"


FORMATS = {
    "markdown": Format(_markdown, "md", "text/markdown"),
    "wiki": Format(_wiki, "txt", "text/plain"),
    "csv": Format(_csv, "csv", "text/csv", "utf-8-sig"),  # without the BOM, Japanese Excel reads cp932
    "html": Format(lambda campaign: summary_page(summary_of(campaign)), "html", "text/html"),
    "status": Format(_status_sheet, "txt", "text/plain"),
    "scenarios": Format(_scenarios, "toml", "application/toml"),
}


def export(campaign: Campaign, name: str) -> bytes:
    return FORMATS[name].write(campaign).encode(FORMATS[name].encoding, "replace")
