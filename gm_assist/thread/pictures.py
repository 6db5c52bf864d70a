"""AA in a post: where each picture starts and stops, and the spaces that hold it in shape.

AA is drawn for ＭＳ Ｐゴシック at 16 px, so widths here are in its pixels.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, pairwise, repeat
from typing import NamedTuple

_NARROW = {
    0: "\u200b",
    1: "\u200a",
    2: "\u2009",
    3: "',.:;il\u2006",
    4: "!Ij{|}Ｉｉｊｌﾞﾟ\u2005",
    5: " ()[]_fｆｔ\xa0\u2004",
    6: "rtｒ",
    7: "^`gksxz~｡｢｣､･ﾄﾐ",
    8: '"#$%*+-/0123456789<=>?\\abcdehnopquv¨´¶‐‘’“”†‡〈〉《》「」『』【】〔〕゛゜・（）：；［］＾｀'
    "ｖｘｙｚ｛｝ｧｨｩｪｫｬｭｮｯｰﾉﾋﾒﾖﾘ\u2002",
    9: "EFJLTYZyくａｃｅｇｓｦｲｶｸｺｼｿﾀﾂﾇﾌﾗﾚﾛﾜﾝ",
    10: "&ABDHKNPRSUVXwぅィトョＦＪＴＸＹＺｂｄｈｋｎｏｐｑｕｱｳｴｵｷｹｽｾﾁﾃﾅﾆﾈﾊﾍﾎﾏﾓﾕ",
    11: "@CGOQW　、。うゞドノミ，．０１２３４５６７８９ＡＥＬＰＶｻﾑﾔﾙ",
    12: "MmぁぇさしじとょりゝァゥェタッヒメヨリヮヵヶヽヾＣＤＧＨＫＮＲＳＵｗ",
    13: "ぃぉぐこっもらイォカクコソヌフャュラヲＢＯＱ",
    14: "えきぎござちぢてでどなまゃゅよるろゎをアエゴシジスゾツテビピブプマモレロン",
    15: "あいおけすそぞただつづにひびぴんウオガキギグケゲズセダチヂヅデナニネヘベペホボポユワヴーＭｍ",
}
_FULL, _HALF_SPACE, _FULL_SPACE = 16, 5, 11
_WIDTHS = {sign: pixels for pixels, signs in _NARROW.items() for sign in signs} | {"\t": 8 * _HALF_SPACE}

_UPRIGHT = r"|｜│┃/／\\＼ヽ丿"
# Signs that prose has little use for. Dashes, and the box lines that serve as dashes, are not among them.
_STROKE = re.compile(rf"[{_UPRIGHT}_＿￣‾⌒´｀`^＾¨ヾゝゞ∧∨∩∪⊂⊃∀Ддﾉ乂从彡┌-▟:;]|[,'\"]{{2}}")
_LETTER = r"[^\W_ilIjrxvotfｉｌｊｒｘｖｏωДдﾉノ丿人乂从彡ミﾐニﾆ二三ハﾊヘへﾍくトﾄイｲーｰ一ヽヾゝゞﾟﾞ]"
_WORD = re.compile(rf"{_LETTER}{{2}}|\d")
_NOT_DRAWN = re.compile(r"h?ttps?://[!-~]+|(?<=[^\W_])\s?[/／|｜]\s?(?=[^\W_])")  # a URL; HP 3/5
_FINE_INDENT = re.compile(r"\.?\s*　 　")  # spaces of both widths in turn place a stroke to the pixel
_OUTLINE = re.compile(r"[(（)）<＜〈{}.,､'\"!]")
_GAP = re.compile(r"\s\s")
_CELL = "■□◆◇●○◎▲△▼▽★☆＿＃#．.・×＋※〓←↑→↓⬛⬜🟥-🟫"
_LABEL = r"[0-9A-Za-z０-９Ａ-Ｚａ-ｚ]"
_ROW = re.compile(rf"(?:{_LABEL}{{1,2}}\s?)?((?:[{_CELL}一-龠@＠A-ZＡ-Ｚ] ?){{3,}})(\s{_LABEL}{{1,2}})?")
_MARGIN = re.compile(r"\s\s|\s?(?:[一二三四五六七八九十＿]{3}|\S[=＝])")  # speech; a map's columns, or legend
_EATEN = re.compile(r"\t+|^ +|  +")
_FRAGMENT = 2  # lines: a moon or a shadow, which is no picture by itself
_WIDEST_SEAM = 4  # lines with nothing drawn, inside one picture
_MOST_BESIDE = 6  # lines of speech above or below a picture
_TALLEST = 60  # lines, past which fragments are taken for pictures of their own


class Piece(NamedTuple):
    start: int
    stop: int
    is_picture: bool


def width(line: str) -> int:
    return sum(map(_WIDTHS.get, line, repeat(_FULL)))


def places(line: str) -> list[int]:
    """Where each character starts, as far as the first that the font lacks, whose width is unknown."""
    try:
        re.sub(r"[\xa0\u2002-\u2006\u2009-\u200b]", " ", line).encode("cp932")
    except UnicodeEncodeError as error:
        line = line[: error.start + 1]
    return [0, *accumulate(map(_WIDTHS.get, line[:-1], repeat(_FULL)))]


def is_picture_line(line: str) -> bool:
    """Something is drawn on it, with or without speech beside."""
    line = _NOT_DRAWN.sub("0", line.rstrip())
    if _FINE_INDENT.match(line) or _is_map_row(line.lstrip()):
        return True
    spaced, strokes, leading = bool(_GAP.search(line)), 0, True
    for chunk in line.split():
        drawn = len(_STROKE.findall(chunk))
        if _WORD.search(chunk) and (drawn < 4 or 2 * drawn < len(chunk) or chunk[0].isalnum()):
            leading = False
            continue
        strokes += drawn
        if strokes >= (2 - spaced if leading else 3) and (leading or spaced):
            return True
    return _is_drawn_in_words(line)


def _is_map_row(line: str) -> bool:
    if not (row := _ROW.fullmatch(line)):
        return False
    cells = row[1].replace(" ", "")
    letters = sum(map(str.isalpha, cells))
    if letters == len(cells):  # 森森森山山
        return len(cells) > 3 and not cells.isascii() and 5 * len(set(cells)) <= 3 * len(cells)
    if row[2] or row.start(1):
        return True
    # 外郭■■■□□ is a gauge, 朝→昼 is a phrase, and a row of dots is a pause.
    return bool(cells.strip("・.．")) and not cells[:2].isalpha() and 2 * letters < len(cells)


def _is_drawn_in_words(line: str) -> bool:
    """Placed by spaces alone. With a number in it, it is more likely a menu in columns."""
    words = line.lstrip()
    return (
        words != line
        and sum(map(str.isspace, line)) >= 10
        and bool(re.search(r"\s{3}", words))
        and not any(map(str.isdigit, words))
    )


def pieces(lines: Sequence[str], fits: Callable[[str], bool] | None = None) -> list[Piece]:
    """Pictures, paragraphs of prose, and the runs of blank lines between them, covering every line in order.

    Nothing tells for certain a gap inside a picture from a gap between two. Given `fits`, drawings that
    stand close together are one picture whenever a post can hold them all.
    """
    found: list[Piece] = []
    for picture in _pictures(lines, fits):
        found += _prose(lines, found[-1].stop if found else 0, picture.start)
        found.append(Piece(picture.start, picture.stop, True))
    return found + _prose(lines, found[-1].stop if found else 0, len(lines))


def _is_blank(line: str) -> bool:
    return line.strip() in ("", ".")  # a lone dot keeps a board from dropping the line


def _prose(lines: Sequence[str], start: int, stop: int) -> list[Piece]:
    runs = (list(run) for _, run in groupby(range(start, stop), lambda at: _is_blank(lines[at])))
    return [Piece(run[0], run[-1] + 1, False) for run in runs]


def _pictures(lines: Sequence[str], fits: Callable[[str], bool] | None) -> Iterator[range]:
    def held(start: int, stop: int) -> bool:
        return fits is None or fits("\n".join(lines[start:stop]))

    def parted(drawings: list[range], seam: int) -> Iterator[range]:
        """What no post holds is parted at its widest gaps first."""
        for group in _within(seam, drawings, lines):
            if len(group) == 1 or (fits and held(group[0].start, group[-1].stop)):
                yield range(group[0].start, group[-1].stop)
            elif fits and seam > 1:
                yield from parted(group, seam - 1)
            else:
                yield from by_shape(*group)

    def by_shape(picture: range, *others: range) -> Iterator[range]:
        for below in others:
            both = range(picture.start, below.stop)
            small = min(len(picture), len(below)) <= _FRAGMENT and len(both) <= _TALLEST
            runs_on = below.start - picture.stop == 1 and _runs_on(lines[picture[-1]], lines[below[0]])
            if runs_on or (small and held(both.start, both.stop)):
                picture = both
            else:
                yield picture
                picture = below
        yield picture

    return parted(list(_drawings(lines)), _WIDEST_SEAM)


def _within(seam: int, drawings: list[range], lines: Sequence[str]) -> list[list[range]]:
    """Groups with no gap wider than `seam` lines. Words in a gap count as one line more."""
    groups = [drawings[:1]] if drawings else []
    for above, below in pairwise(drawings):
        gap = lines[above.stop : below.start]
        if len(gap) + (not all(map(_is_blank, gap))) > seam:
            groups.append([])
        groups[-1].append(below)
    return groups


def _drawings(lines: Sequence[str]) -> Iterator[range]:
    """Unbroken runs of drawn lines, with the indented or wordless lines among and around them."""
    drawn = [is_picture_line(line) for line in lines]
    for kept, numbers in groupby(range(len(lines)), lambda at: drawn[at] or _may_be_drawn(lines[at])):
        run = list(numbers)
        if kept and (core := [at for at in run if drawn[at]]):
            yield range(max(run[0], core[0] - _MOST_BESIDE), min(run[-1], core[-1] + _MOST_BESIDE) + 1)


def _may_be_drawn(line: str) -> bool:
    if _is_blank(line):
        return False
    first = line.split(maxsplit=1)[0]
    outlined = not _WORD.search(first) and (_OUTLINE.match(first) or _STROKE.search(first))
    return bool(outlined or _MARGIN.match(line) or not _WORD.search(line))


def _runs_on(above: str, below: str) -> bool:
    """An outline that goes on under a gap. The top of a new picture is flat, and so is a frame's foot."""
    if re.search(r"[_＿￣‾─━―-]{2}|[∧Λ┌┏]", below) or re.search("[└┗]", above):
        return False
    edges = [width(line[: len(line) - len(line.lstrip(" 　."))]) for line in (above, below)]
    return abs(edges[0] - edges[1]) <= 2 * _FULL and bool(re.search(f"[{_UPRIGHT}(（]", below))


def eaten_spaces(text: str) -> list[tuple[int, int, int]]:
    """Line, start and stop, all from 0, of each run that a board would drop or shorten.

    Those are half-width spaces that start a line or stand together, and tabs. At a line's end none matters.
    """
    return [
        (number, *run.span())
        for number, line in enumerate(text.split("\n"))
        for run in _EATEN.finditer(line.rstrip())
    ]


def mend_spaces(text: str) -> str:
    """Spells each gap that a board would eat in spaces that it keeps, to the nearest width there is."""
    return "\n".join(map(_mended, text.split("\n")))


def _mended(line: str) -> str:
    owed = 0  # pixels by which the gaps so far fell short, so that errors do not add up along the line

    def respell(gap: re.Match[str]) -> str:
        nonlocal owed
        leading = gap.start() == 0
        if not ("  " in gap[0] or "\t" in gap[0] or (leading and gap[0][0] == " ")):
            return gap[0]
        wanted = width(gap[0]) + owed
        spaces = _spaces(wanted, leading)
        owed = wanted - width(spaces)
        return spaces

    drawn = line.rstrip()
    return re.sub("[ 　\t]+", respell, drawn) + line[len(drawn) :]


@lru_cache(maxsize=1024)
def _spaces(pixels: int, leading: bool) -> str:
    """Each half-width space follows a full-width one, or else the sign before the gap."""

    def with_halves(halves: int) -> str:
        first = int(halves > 0 and not leading)
        fulls = max(halves - first, round((pixels - halves * _HALF_SPACE) / _FULL_SPACE), 0)
        return " " * first + "　 " * (halves - first) + "　" * (fulls - halves + first)

    # Eleven half-width spaces are as wide as five full-width ones, so more of them never help.
    options = [spaces for halves in range(_FULL_SPACE) if (spaces := with_halves(halves)) or leading]
    return min(options, key=lambda spaces: abs(width(spaces) - pixels))
