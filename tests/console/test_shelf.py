import sqlite3
from contextlib import closing
from hashlib import sha256
from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from gm_assist.campaign import shelf
from gm_assist.campaign.aa_files import LARGEST_FILE
from gm_assist.campaign.home import Home
from gm_assist.campaign.shelf import MOST_PAGES, read_collection
from gm_assist.messages import UserError

CAT, TEA = "　 ∧＿∧  \n （ ´∀｀）♥😀", "　 旦~\n<b>&copy=2"
MLT = f"【ネコ　通常】\n[SPLIT]\n{CAT}\n[SPLIT]\n(´・ω・`)\n[SPLIT]\nお茶\n[SPLIT]\n{TEA}\n[SPLIT]\n"
AST = f"[AA][ネコ[1]]\n{CAT}\n[AA][]\n{TEA}\n"


def saved(text, encoding="cp932", newline="\r\n"):
    return text.replace("\n", newline).encode(encoding, "xmlcharrefreplace")


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\n", "\r"])
def test_both_formats_read_the_same_however_saved(encoding, newline):
    mlt, ast = (
        [page[:2] for page in read_collection(saved(text, encoding, newline), "a")] for text in (MLT, AST)
    )
    assert mlt == [("【ネコ　通常】", CAT), ("【ネコ　通常】", "(´・ω・`)"), ("お茶", TEA)]
    assert ast == [("ネコ[1]", CAT), ("", TEA)]


def test_a_surrogate_pair_of_references_is_one_character():
    assert read_collection(b"&#55357;&#56832;\r\n&#x2665;", "a")[0].art == "😀\n♥"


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
        read_collection(data, "a.mlt")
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


def titles(*pages):
    """A digit stands for a picture."""
    text = "\n[SPLIT]\n".join(f"{CAT}{page}" if page.isdigit() else page for page in pages)
    return {page.art.removeprefix(CAT): page.title for page in read_collection(saved(text), "a")}


@pytest.mark.parametrize(
    "front",
    [
        ["ネコ", "最終更新日 2020/01/02"],
        ["【ネコ】", "最終更新日：２０２０年１月２日"],
        ["ネコ\n\n2020.1.2 更新"],
        ["最終更新日 2020/01/02"],
    ],
)
def test_a_title_and_a_date_are_no_pictures_and_headings_nest(front):
    found = titles(*front, "【通常】", "1", "【怒り】", "【激怒】", "2", "3", "【笑い】", "4", "【未整理】")
    assert found == {"1": "【通常】", "2": "【怒り】 › 【激怒】", "3": "【怒り】 › 【激怒】", "4": "【笑い】"}


def test_an_outer_heading_lasts_until_its_like():
    assert titles("■怒り", "【激怒】", "1", "【不満】", "2", "■笑い", "3") == {
        "1": "■怒り › 【激怒】",
        "2": "■怒り › 【不満】",
        "3": "■笑い",
    }
    tiers = titles("【怒り】", "【激怒】", "1", "【不満】", "2", "【笑い】", "【微笑】", "3")
    assert (tiers["2"], tiers["3"]) == ("【怒り】 › 【不満】", "【笑い】 › 【微笑】")


def test_words_that_head_nothing_are_kept():
    assert list(titles("乙です", "【ぬるぽ】")) == ["乙です", "【ぬるぽ】"]


def test_a_search_finds_pages_by_the_collections_title_and_every_heading(tmp_path):
    pages = ["モナー", "最終更新日 2020/01/02", "【通常】", TEA, "【怒り】", "【激怒】", CAT]
    home = Home(tmp_path)
    shelf.shelve(home, [("a.mlt", read_collection(saved("\n[SPLIT]\n".join(pages)), "a.mlt"))])
    wanted = {"怒り": [CAT], "激怒": [CAT], "もなー": [TEA, CAT], "更新": []}
    assert {word: [page.art for page in shelf.search(home, word, 0, 9)[0]] for word in wanted} == wanted


def test_the_first_releases_shelf_opens_whole_and_takes_faces(tmp_path):
    digest = sha256(f"[Page(title='お茶', art={TEA!r}, file='')]".encode()).hexdigest()
    with closing(sqlite3.connect(tmp_path / "shelf.sqlite")) as db, db:
        db.execute(
            "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT, digest TEXT, UNIQUE (name, digest))"
        )
        db.execute("CREATE TABLE pages (file INTEGER, title TEXT, words TEXT, art TEXT)")
        db.execute("INSERT INTO files VALUES (1, '茶', ?)", (digest,))
        db.execute("INSERT INTO pages VALUES (1, 'お茶', '茶お茶', ?)", (TEA,))
    home = Home(tmp_path)
    shelf.shelve(home, [("茶.mlt", read_collection(saved(f"お茶\n[SPLIT]\n{TEA}"), "茶.mlt"))])
    assert shelf.search(home, "お茶", 0, 9) == ([(1, "お茶", TEA, "茶")], 1)
    shelf.name_face(home, 1, "ネコ", "一服")
    assert shelf.faces(home) == {"ネコ:一服": TEA}


def test_a_face_is_named_replaced_and_outlasts_its_file(table):
    def shown():
        page = BeautifulSoup(table.submit("/shelf/faces/all")["html"], "lxml")
        return {face.b.text: face.select_one(".aa").text for face in page("figure")}

    table.send("/shelf", files=[(BytesIO(saved(AST)), "a.ast")])
    assert table.send("/shelf/faces", page=1, character="ネコ", look="a:b")["field"] == "look"
    assert table.send("/shelf/faces", page=9, character="ネコ", look="通常")["error"]
    table.submit("/shelf/faces", page=2, character="ﾈｺ", look="通常")
    table.submit("/shelf/faces", page=1, character="ネコ", look="通常")
    table.submit("/shelf/remove", file=1)
    assert shown() == {"{ネコ:通常}": CAT}
    table.submit("/shelf/faces/remove", face="ネコ:通常")
    assert shown() == {}
