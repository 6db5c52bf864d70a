from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign.shelf import LARGEST_FILE, MOST_PAGES, read_pages
from gm_assist.messages import UserError

CAT, TEA = "　 ∧＿∧  \n （ ´∀｀）♥😀", "　 旦~\n<b>&copy=2"
MLT = f"【ネコ　通常】\n[SPLIT]\n{CAT}\n[SPLIT]\n(´・ω・`)\n[SPLIT]\nお茶\n[SPLIT]\n{TEA}\n[SPLIT]\n"
AST = f"[AA][ネコ[1]]\n{CAT}\n[AA][]\n{TEA}\n"


def saved(text, encoding="cp932", newline="\r\n"):
    return text.replace("\n", newline).encode(encoding, "xmlcharrefreplace")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\n", "\r"])
def test_both_formats_read_the_same_however_saved(encoding, newline):
    mlt, ast = ([page[:2] for page in read_pages(saved(text, encoding, newline), "a")] for text in (MLT, AST))
    assert mlt == [("【ネコ　通常】", CAT), ("【ネコ　通常】", "(´・ω・`)"), ("お茶", TEA)]
    assert ast == [("ネコ[1]", CAT), ("", TEA)]


def test_a_surrogate_pair_of_references_is_one_character():
    assert read_pages(b"&#55357;&#56832;\r\n&#x2665;", "a")[0].art == "😀\n♥"


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"\r\n[SPLIT]\r\n", "shelf.empty_file"),
        (b"PK\x03\x04\x00\x00", "shelf.not_text"),
        (b"a\n[SPLIT]\n" * (MOST_PAGES + 1), "shelf.too_many_pages"),
        (b" " * (LARGEST_FILE + 1), "boards.too_large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(data, key):
    with pytest.raises(UserError) as refusal:
        read_pages(data, "a.mlt")
    assert refusal.value.message.key == key


def test_files_are_imported_searched_and_removed(table):
    def add(*files):
        return table.send("/shelf", files=[(BytesIO(data), name) for name, data in files])

    def found(query):
        page = BeautifulSoup(table.submit("/shelf/search", query=query)["html"], "lxml")
        return [art.text for art in page.select(".aa")]

    assert add(("動物.mlt", saved(MLT)), ("空.mlt", b""))["field"] == "files" and found("") == []
    add(("動物.mlt", saved(MLT)))
    add(("動物.mlt", saved(MLT, "utf-8")), ("動物.ast", saved(AST)))
    assert len(found("")) == 5
    assert found("ねこ　1") == found("ﾈｺ[1") == [CAT]
    assert found("動物 お茶") == [TEA] and found("%") == []
    table.submit("/shelf/remove", file=table.page("/shelf").select_one("[name=file]")["value"])
    assert len(found("")) == 2
