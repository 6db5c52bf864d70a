"""A place in a sheet's JSON. People type the values, so a number may be `３`, `"3"`, blank or null."""

import re
import unicodedata
from dataclasses import dataclass, field

from gm_assist.messages import Message, message

LONGEST_NAME = 20
LONGEST_PROSE = 1000
MOST_ROWS = 100

_BLANKS = ("", "-", "ー", "―", "なし", "無し")
# The signs that a scenario's names cannot hold.
_NAME_SAFE = str.maketrans("【】「」<>＜＞:：/／、,，", "〔〕『』〈〉〈〉・・・・・・・")


@dataclass(slots=True)
class Remarks:
    problems: list[Message] = field(default_factory=list)  # any of these refuses the sheet
    notes: list[Message] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Cell:
    value: object
    place: str
    remarks: Remarks

    def at(self, path: str) -> "Cell":
        cell = self
        for key in path.split("."):
            if cell.value and not isinstance(cell.value, dict):
                cell.refuse(message("sheets.want_object"))
            value = cell.value.get(key) if isinstance(cell.value, dict) else None
            cell = Cell(value, f"{cell.place}.{key}".lstrip("."), self.remarks)
        return cell

    def rows(self) -> list["Cell"]:
        if self.value and not (isinstance(self.value, list) and len(self.value) <= MOST_ROWS):
            self.refuse(message("sheets.want_list", most=MOST_ROWS))
            return []
        rows = self.value if isinstance(self.value, list) else []
        return [Cell(row, f"{self.place}[{index}]", self.remarks) for index, row in enumerate(rows)]

    def text(self, longest: int = LONGEST_PROSE) -> str:
        """On one line."""
        if isinstance(self.value, dict | list):
            self.refuse(message("sheets.want_text"))
            return ""
        words = unicodedata.normalize("NFC", "" if self.value is None else str(self.value)).split()
        text = "".join(filter(str.isprintable, " ".join(words))).strip()
        if len(text) > longest:
            self.note(message("sheets.shortened", longest=longest))
        return text[:longest].strip()

    def plain(self) -> str:
        """In half-width, and empty where it only says "none"."""
        text = unicodedata.normalize("NFKC", self.text()).replace("−", "-").strip()
        return "" if text in _BLANKS else text

    def name(self) -> str:
        written = self.text(LONGEST_NAME)
        if (name := written.translate(_NAME_SAFE)) != written:
            self.note(message("sheets.renamed", name=name))
        return name

    def names(self) -> list[str]:
        # 必殺 11 and 必殺(11) are one feature, 必殺11.
        joined = re.sub(r" ?[(:]? ?([0-9]+)\)?", r"\1", self.plain())
        words = dict.fromkeys(re.findall(r"[^ 、。,/・【】「」]+", joined))
        return [Cell(word, self.place, self.remarks).name() for word in words]

    def whole(self) -> int | None:
        found = re.fullmatch(r"([+-]?[0-9]{1,9})(?:\.0+)?", self.plain())
        return int(found[1]) if found else None

    def number(self) -> int | None:
        """None only where it is blank."""
        if (number := self.whole()) is None and self.plain():
            self.refuse(message("sheets.want_number", value=self.text()[:40]))
        return number

    def refuse(self, problem: Message) -> None:
        self.remarks.problems.append(message("sheets.at", place=self.place, remark=problem))

    def note(self, note: Message) -> None:
        self.remarks.notes.append(message("sheets.at", place=self.place, remark=note))
