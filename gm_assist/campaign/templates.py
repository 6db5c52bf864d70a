"""The GM's own wording: one file of templates for every campaign, and one for each."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from gm_assist.boards.charset import decode
from gm_assist.campaign.storing.backup import write_private
from gm_assist.campaign.storing.store import Store
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.moves import Ask, Cite, Settle, Sum
from gm_assist.thread.posting import Wording
from gm_assist.thread.reading import Option
from gm_assist.thread.record.v2.grammar import read_post
from gm_assist.thread.record.v2.signing import signed_form
from gm_assist.thread.words import PLACEHOLDER, Template, Words, parse_templates
from gm_assist.wording import shipped

LONGEST = 1024**2  # bytes
STATUS = "ステータス"  # a placeholder that any text may use, as it may a face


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
    if not own and any(line.strip() and not line.startswith("#") for line in text.splitlines()):
        raise UserError("templates.no_heading")
    for name, template in own.items():
        if name not in base:
            raise UserError("templates.unknown", line=template.line, name=name)
        samples = shipped()[name].samples
        for number, line in enumerate(template.text.split("\n"), template.line + 1):
            for hole in PLACEHOLDER.findall(line):
                if hole not in (*samples, STATUS) and not set(hole) & set(":："):
                    known = " ".join(f"{{{each}}}" for each in samples) or "-"
                    raise UserError("templates.placeholder", line=number, name=hole, known=known)
        templates[name] = template
        if not all(_holds_record(Words(templates), name)):
            raise UserError("templates.record", line=template.line, name=name, usual=shipped()[name].text)
    return templates


def _holds_record(words: Words, name: str) -> Iterator[bool]:
    """Samples of all that the record reads, worded and read back."""

    def forms(lines: list[str]) -> list[str]:
        return [signed_form(found.item) for found in read_post("\n".join(lines))]

    wording, key = Wording(words), "17vPYJReyMfJamAIbU57"
    options = Option("筋", mark="1", note="残り2回"), Option("器", mark="2")
    dice = Ask("罠", "↓1のコンマ", "roll", (50,))
    for ask in Ask("情報収集", "↓1", "roll", (65,)), dice, Ask("能力", "↓1", "choice", options=options):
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
            stamp, templates = self.stamp(), self.usual().templates
            for path in self._paths:
                try:
                    templates = checked(read_templates_text(path), templates)
                except UserError as error:
                    raise UserError("templates.in_file", path=path, why=error.message) from error
            self._read = stamp, Words(templates, self.usual().odds)
        return self._read[1]
