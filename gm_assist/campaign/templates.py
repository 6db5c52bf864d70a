"""The GM's own wording: one file of templates for every campaign, and one for each."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from gm_assist.boards.charset import decode
from gm_assist.campaign.storing.backup import write_private
from gm_assist.campaign.storing.store import Store
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.anchors import parse_anchor
from gm_assist.thread.moves import Ask, Cite, Settle, Sum
from gm_assist.thread.posting import Wording
from gm_assist.thread.reading import Option
from gm_assist.thread.record.v2.grammar import read_post
from gm_assist.thread.record.v2.signing import signed_form
from gm_assist.thread.words import PLACEHOLDER, Template, Words, parse_templates
from gm_assist.wording import shipped

LONGEST = 1024**2  # bytes
STATUS = "ステータス"  # a placeholder that any text may use, as it may a face
# A campaign's own file may choose the set beneath it, in what is otherwise a comment.
_SET_WORDS = {"quiet": "すっきり", "full": "詳しく"}
_SET_LINE = re.compile(rf"^# 基本[:：][ 　]*({'|'.join(_SET_WORDS.values())})[ 　]*\r?$\n?", re.MULTILINE)


def templates_path(root: Path, campaign: str | None = None) -> Path:
    return root / "campaigns" / f"{campaign}.templates.txt" if campaign else root / "templates.txt"


def read_templates_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LONGEST + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise UserError("campaign.storage", path=path, cause=error.strerror) from error
    if len(data) > LONGEST:
        raise UserError("campaign.too_long", most=LONGEST)
    return decode(data)


class PackedTemplates(BaseModel):
    """A campaign's own file, as it travels in a backup."""

    text: str


def pack_templates(store: Store, path: Path) -> None:
    with suppress(UserError), store.transaction():  # an unreadable file must not cost the whole backup
        store.save(PackedTemplates(text=read_templates_text(path)))


def unpack_templates(store: Store, path: Path) -> None:
    """A file that is still there outlived its campaign, and is no older than the backup."""
    try:
        text = store.load(PackedTemplates).text
    except UserError:  # a backup from before there were templates
        return
    if text and not path.exists():
        write_private(path, text.encode())


def checked(text: str, base: Mapping[str, Template]) -> dict[str, Template]:
    """`base` with the GM's templates in it. Raises UserError, with the line, for one that cannot be used."""
    templates, own = dict(base), parse_templates(text)
    for number, line in enumerate(() if own else text.splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            raise UserError("templates.no_heading", line=number)
    for name, template in own.items():
        if name not in base:
            raise UserError("templates.unknown", line=template.line, name=name)
        samples = shipped()[name].samples
        for number, line in enumerate(template.text.split("\n"), template.line + 1):
            for hole in PLACEHOLDER.findall(line):
                if hole not in (*samples, STATUS) and not set(hole) & set(":："):
                    known = " ".join(f"{{{each}}}" for each in samples) or "-"
                    raise UserError("templates.placeholder", line=number, name=f"{{{hole}}}", known=known)
        templates[name] = template
        if not all(_holds_record(Words(templates), name)):
            raise UserError("templates.record", line=template.line, name=name, usual=shipped()[name].text)
    return templates


def in_file(path: Path, base: Mapping[str, Template]) -> dict[str, Template]:
    try:
        return checked(read_templates_text(path), base)
    except UserError as error:
        raise UserError("templates.in_file", path=path, why=error.message) from error


def check_one(name: str, body: str, base: Mapping[str, Template]) -> None:
    """A refusal counts lines from the body's first."""
    for number, line in enumerate(body.splitlines(), 1):
        if line.startswith("# ") or parse_templates(line):
            raise UserError("templates.not_wording", line=number)
    try:
        checked(f"[{name}]\n{body}", base)
    except UserError as error:
        values = dict(error.message.values)
        raise UserError(error.message.key, **values | {"line": max(1, values["line"] - 1)}) from error


def with_template(text: str, name: str, body: str | None) -> str:
    """The file with one template replaced, added or, with no body, taken out. Comments stay."""
    lines, found = text.splitlines(), parse_templates(text)
    start = found[name].line - 1 if name in found else len(lines)
    end = min((each.line - 1 for each in found.values() if each.line - 1 > start), default=len(lines))
    section = [] if body is None else [f"[{name}]", body, ""]
    comments = [line for line in lines[start:end] if line.startswith("# ")]
    return "".join(f"{line}\n" for line in (*lines[:start], *section, *comments, *lines[end:]))


def set_named_in(text: str) -> str | None:
    found = _SET_LINE.search(text)
    return found and next(name for name, word in _SET_WORDS.items() if word == found[1])


def naming_set(text: str, name: str) -> str:
    return f"# 基本：{_SET_WORDS[name]}\n{_SET_LINE.sub('', text)}"


def _holds_record(words: Words, name: str) -> Iterator[bool]:
    """Samples of all that the record reads, worded and read back."""

    def forms(lines: list[str]) -> list[str]:
        """A face or the status is not filled in on a line of the record, so there it spoils the form."""
        unfilled = [line for line in lines if PLACEHOLDER.search(line) and any(read_post(line))]
        return [*(signed_form(found.item) for found in read_post("\n".join(lines))), *unfilled]

    wording, key = Wording(words), "17vPYJReyMfJamAIbU57"
    options = Option("筋", mark="1", note="残り2回"), Option("器", mark="2")
    anchors = (parse_anchor(text).text for text in ("↓1", "↓1 コンマ", "↓1 板のダイス"))
    rolls = (Ask("情報収集", anchor, "roll", (65,)) for anchor in anchors)
    for ask in *rolls, Ask("能力", "↓1", "choice", options=options):
        yield all(forms(wording.ask(ask, free)) == [signed_form(ask)] for free in (False, True))
    for total, sign, verdict in ("17+20=37", "≦", "成功"), ("17+20=37", ">", "失敗"):
        roll, working = Settle("20", (Cite(4, 0, "20"),), key=key, mark="abcd"), Sum(total, sign, 65, verdict)
        yield forms(wording.result(roll, [working])) == [signed_form(roll), signed_form(working)]
    pick = Settle("筋", (Cite(4, 0, "筋"),), mark="abcd")
    yield forms(wording.result(pick, [])) == [signed_form(pick)]
    yield forms(wording.pick("器", "敵の能力", [])) == ["pick\t器"]
    samples = shipped()[name].samples
    usual = forms(shipped()[name].filled(samples).split("\n"))
    yield bool(usual) or not forms(words.templates[name].filled(samples).split("\n"))


class Templates:
    """One campaign's, read again whenever a file changes."""

    def __init__(self, root: Path, campaign: str, play: PlayRules) -> None:
        self._paths, self._play = (templates_path(root), templates_path(root, campaign)), play
        self._read: tuple[str, Words] | None = None

    def stamp(self) -> str:
        stats = (path.stat() for path in self._paths if path.is_file())
        return " ".join(f"{stat.st_mtime_ns}:{stat.st_size}" for stat in stats)

    def usual(self) -> Words:
        return Words(shipped(self._play.templates), self._play.odds == "public")

    def words(self) -> Words:
        if not self._read or self._read[0] != self.stamp():
            stamp, chosen = self.stamp(), None
            with suppress(UserError):  # named below, with its file
                chosen = set_named_in(read_templates_text(self._paths[-1]))
            templates = shipped(chosen or self._play.templates)
            for path in self._paths:
                templates = in_file(path, templates)
            self._read = stamp, Words(templates, self.usual().odds)
        return self._read[1]
