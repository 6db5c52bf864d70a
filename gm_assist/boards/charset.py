"""The boards' code pages: cp932, and Microsoft's EUC-JP, which Python lacks and this module registers."""

import codecs
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product

ENCODINGS = {"shitaraba": "cp51932", "dat": "cp932"}  # of the frozen fixtures' threads

_MICROSOFT_FORMS = dict(zip("〜‖−¢£¬", "～∥－￠￡￢", strict=True))
_JAPANESE_FIELD = re.compile(rb"[\x80-\xff][^<>\n]*")


def decode(data: bytes, encodings: Sequence[str] = ("utf-8", "cp51932", "cp932")) -> str:
    """Asks about several fields, not the whole, so that a stray byte in one post spoils no other."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    data, marked = EncodingDetector.strip_byte_order_mark(data)
    fields = {found[0] for found in islice(_JAPANESE_FIELD.finditer(data), 40)}
    votes = Counter(UnicodeDammit(field, list(encodings)).original_encoding for field in fields)
    return data.decode(marked or max(encodings, key=votes.__getitem__), "replace")


def encode(text: str, encoding: str) -> bytes:
    """As a browser fills in a form: a character that would not read back the same becomes `&#N;`."""
    if encoding == "utf-8":
        return text.encode(errors="replace")
    return codecs.charmap_encode(text, "xmlcharrefreplace", _code_page(encoding))[0]


def without_references(text: str) -> str:
    """The text, less the characters that either code page lacks."""
    signs = (_MICROSOFT_FORMS.get(sign, sign) for sign in text)
    return "".join(
        sign
        for sign in signs
        if sign.isascii() or all(ord(sign) in _code_page(page) for page in ("cp932", "cp51932"))
    )


@cache
def _code_page(encoding: str) -> dict[int, bytes]:
    if encoding == "euc_jp":
        cells = _code_page("cp51932").items()
        return {code: cell for code, cell in cells if cell.decode("euc_jp", "replace") == chr(code)}
    if encoding == "cp932":  # without rows ED and EE, whose kanji browsers take from FA–FC
        pairs = product([*range(0x81, 0xA0), *range(0xE0, 0xEB), *range(0xFA, 0xFD)], range(0x40, 0xFD))
    else:
        pairs = product([0x8E, *range(0xA1, 0xFF)], range(0xA1, 0xFF))
    page: dict[int, bytes] = {}
    for cell in map(bytes, [*product([*range(0x80), *range(0xA1, 0xE0)]), *pairs]):
        with suppress(UnicodeDecodeError):
            page.setdefault(ord(cell.decode(encoding)), cell)
    return page


def _same_cell_in_cp932(errors: str, error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    pair = error.object[error.start : error.start + 2]
    whole = len(pair) == 2 and all(0xA1 <= byte <= 0xFE for byte in pair)
    if whole:
        lead, trail = divmod((pair[0] - 0xA1) * 94 + pair[1] - 0xA1, 188)
        cell = bytes([lead + (0x81 if lead < 31 else 0xC1), trail + (0x40 if trail < 63 else 0x41)])
        with suppress(UnicodeDecodeError):
            return cell.decode("cp932"), error.start + 2
    if errors == "strict":
        raise error
    return "\ufffd", error.start + (2 if whole else 1)


def _decode_cp51932(data: bytes, errors: str = "strict") -> tuple[str, int]:
    # Other tools write ～ in JIS X 0212, which Python would read as an ASCII tilde.
    text = bytes(data).replace(b"\x8f\xa2\xb7", b"\xa1\xc1").decode("euc_jp", f"cp51932-{errors}")
    for standard, microsoft in _MICROSOFT_FORMS.items():
        text = text.replace(standard, microsoft)
    return text, len(data)


def _encode_cp51932(text: str, errors: str = "strict") -> tuple[bytes, int]:
    return codecs.charmap_encode(text, errors, _code_page("cp51932"))


codecs.register_error("cp51932-strict", partial(_same_cell_in_cp932, "strict"))
codecs.register_error("cp51932-replace", partial(_same_cell_in_cp932, "replace"))
codecs.register({"cp51932": codecs.CodecInfo(_encode_cp51932, _decode_cp51932, name="cp51932")}.get)  # type: ignore[arg-type]
