import json
from collections import Counter

import pytest

from gm_assist.thread.reading import Option
from gm_assist.thread.replies import read_choice, read_number
from tests.thread.replies.cases import HERE, grade, listed, reader

TRAPS = json.loads((HERE / "traps.json").read_text(encoding="utf-8"))
REAL_TALK = json.loads((HERE / "real-talk.json").read_text(encoding="utf-8"))


def outcome(reading):
    return str(reading.value) if reading.kind == "value" else reading.kind


def allowed(value, unaided):
    return {str(value)} if unaided else {str(value), "ambiguous"}


def read(body, options):
    return outcome(read_choice(body, options) if options else read_number(body, 1, 100))


@pytest.mark.parametrize("case", TRAPS["number"], ids=lambda case: case["id"])
def test_number_traps(case):
    assert read(case["body"], None) in allowed(case["value"], case["auto"])


@pytest.mark.parametrize("case", TRAPS["choice"], ids=lambda case: case["id"])
def test_choice_traps(case):
    labels = TRAPS["option_sets"][case["options"]]
    options = [Option(label, mark=mark if mark.isalpha() else "") for mark, label in labels.items()]
    assert read(case["body"], options) in allowed(labels.get(case["value"], case["value"]), case["auto"])


@pytest.mark.parametrize("ask", ["votes", "menu", "stats", "number_1_to_100"])
def test_real_talk(ask):
    options = [Option(label) for label in REAL_TALK[ask].get("options", ())]
    replies = REAL_TALK[ask].get("replies", REAL_TALK[ask])
    expected = {body: "ambiguous" if value == "gm" else str(value) for body, value in replies.items()}
    assert {body: read(body, options) for body in replies} == expected


@pytest.mark.parametrize("name", ["numbers.txt", "choices.txt", "menus.txt"])
def test_listed_replies(name):
    cases = list(listed(name))
    assert len(cases) > 150
    assert [
        (body, label, got)
        for body, read, label in cases
        if (got := grade(body, read, label)) != "right" and not (got == "asked" and label.endswith("?"))
    ] == []


@pytest.mark.parametrize("name", [f"fresh-{number}.txt" for number in range(1, 7)])
def test_fresh_replies_are_mostly_right_and_never_wrong_or_dropped(name):
    grades = Counter(grade(*case) for case in listed(name))
    assert grades["wrong"] == grades["dropped"] == 0
    assert grades["right"] >= 0.85 * grades.total()


@pytest.mark.parametrize(
    ("ask", "most_taken"), [("1-100", 11), ("筋,耐,器,知,運,魅/恐", 3), ("扉を開ける,引き返す,様子を見る", 0)]
)
def test_real_chatter_is_seldom_taken_or_put_to_the_gm(outside, ask, most_taken):
    """These posts all hold a numeral or a stat's kanji. 331 of them stand for 2% of all chatter."""
    lines = (outside / "cases" / "chatter.jsonl").read_text(encoding="utf-8").splitlines()
    read = reader(ask)
    kinds = Counter(read(json.loads(line)).kind for line in lines)
    assert kinds["value"] <= most_taken
    assert kinds["ambiguous"] <= 331
