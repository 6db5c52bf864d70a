import pytest

from gm_assist.campaign.aa_files import MOST_QUEUED, read_pages, split_pages
from gm_assist.messages import UserError

PAGES = ["第一話", "\n\n　 ∧＿∧  \n\n （ ´∀｀）♥😀 ①　[SPLIT]", "どうする？ ↓1 &copy=2"]
MLT = "".join(f"{page}\n[SPLIT]\n" for page in PAGES)
AST = "".join(f"[AA][題{number}]\n{page}\n" for number, page in enumerate(PAGES))


@pytest.mark.parametrize("text", [MLT, AST], ids=["mlt", "ast"])
@pytest.mark.parametrize("encoding", ["cp932", "cp51932", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\r\n", "\n", "\r", "\r\r\n"])
def test_each_page_comes_unchanged_however_it_was_saved(text, encoding, newline):
    text = text.replace("\n", newline)
    assert read_pages(text.encode(encoding, "xmlcharrefreplace"), "a") == split_pages(text) == PAGES


@pytest.mark.parametrize("mark", ["[split]", "［ＳＰＬＩＴ］", "　[SPLIT] ", "[SPLIT]\n　\n[SPLIT]"])
def test_the_mark_may_be_typed_loosely(mark):
    assert split_pages(f"朝\n{mark}\n夜") == ["朝", "夜"]


def test_the_limit_is_exact():
    assert len(split_pages("[SPLIT]\n" + "あ\n[SPLIT]\n" * MOST_QUEUED)) == MOST_QUEUED


@pytest.mark.parametrize(
    ("data", "key"),
    [
        (b"a\n[SPLIT]\n" * MOST_QUEUED + b"a", "too_many_pages"),
        (b"[SPLIT]\n" * 3 * MOST_QUEUED + b"a", "too_many_pages"),
        (b" \n[SPLIT]\n", "empty_file"),
        ("朝\n[SPLIT]\n".encode("utf-16-le"), "not_text"),
        (rb"{\rtf1 a}", "not_text"),
        ("朝\n昼\n夜".encode()[:-1], "spoiled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_queued_is_refused_with_its_cause(data, key):
    with pytest.raises(UserError) as refusal:
        read_pages(data, "a.mlt")
    assert refusal.value.message.key == f"shelf.{key}"
