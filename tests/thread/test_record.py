from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.rules.play import PlayRules
from gm_assist.thread import moves
from gm_assist.thread.moves import Ask, Cite, Ruling
from gm_assist.thread.reading import Option
from gm_assist.thread.record.editions import record_1
from gm_assist.thread.record.house import announce, announced
from gm_assist.thread.record.v2.grammar import Checkpoint, Skipped, read_post
from gm_assist.thread.record.v2.signing import signed_form
from gm_assist.thread.record.v2.writing import (
    quotable,
    quote,
    spell_note,
    spell_own_ask,
    spell_rulings,
    spell_working,
    wrapped,
)
from gm_assist.thread.rolls import Seed

KEY = "37kqMzXwPtRbNvHsLd64"
RULES = st.builds(
    PlayRules,
    **{
        name: st.integers(0, 1440) if field.annotation is int else st.from_type(field.annotation)
        for name, field in PlayRules.model_fields.items()
        if name not in ("anchors", "record", "odds", "templates")  # no reply or roll depends on these
    },
)
FRAGMENTS = st.sampled_from(
    [
        *"▼▽◇※【】「」《》（）#1.\n＋＝≦→％↓",
        "署名",
        "採用",
        "判定",
        "安価",
        "（レス",
        "・ID:",
        ">>4",
        "D6[",
        " abcd",
        KEY,
    ]
)
NOISE = st.lists(FRAGMENTS | st.text(max_size=3), max_size=40).map("".join)
NOTES = [
    moves.Cancel("理由", key=KEY),
    moves.Cancel(ask="名前"),
    moves.Cancel(tied=("右", "左"), key=KEY, ask="道"),
    moves.Amended("進行度", "3", "書き間違い（2回目）"),
    moves.Amended("表", "あ1 " * 200 + "あ", "理由"),
    moves.Interrupted("戦闘", "茨の猟犬", "+10"),
    moves.Revised("a+/b", "敵を追加"),
    moves.Upgraded(2),
    moves.Undone("誤操作"),
    moves.Paused(),
    moves.Resumed(),
    moves.Host("ab./cdefgh"),
    moves.Host(None),
    moves.Continued(1000),
    Skipped(2, "漏れたため"),
]
OWN_ASKS = [
    Ask("名前", "↓1", "text", own=True, default="ポチ"),
    Ask("年齢", "↓2", "number", own=True, bounds=(10, 80)),
    Ask("跳躍", "↓1", "roll", (40,), own=True),
    Ask("運", "↓1", "roll", own=True),
    Ask("威力", "↓1", "roll", own=True, dice="2D6+1"),
    Ask("道", "↓1", "choice", options=(Option("右", mark="1"), Option("左", mark="2")), own=True),
]


def items(*lines):
    return [found.item for found in read_post("\n".join(piece for line in lines for piece in wrapped(line)))]


@given(RULES)
def test_every_house_rule_reads_back_from_its_announcement(play):
    assert announced([announce(play)]) == play


@given(NOISE)
def test_any_post_can_be_read(text):
    lines = record_1.fixed_lines(text)
    assert all(first <= last < len(lines) for first, last, _ in record_1.items_in(lines))
    assert all(first <= last <= text.count("\n") for _, first, last in read_post(text))


@pytest.mark.parametrize("spelling", [0, 1, 2])
@pytest.mark.parametrize("note", NOTES, ids=lambda note: type(note).__name__)
def test_a_note_reads_back_however_it_is_wrapped_or_spaced(note, spelling):
    assert list(map(signed_form, items(spell_note(note, spelling)))) == [signed_form(note)]


def test_no_two_moves_are_signed_alike():
    assert len(set(map(signed_form, NOTES + OWN_ASKS))) == len(NOTES + OWN_ASKS)


@pytest.mark.parametrize("mark", [Checkpoint(0, "a+/b"), Checkpoint(2, "abcd", True, KEY)])
def test_a_checkpoint_reads_back(mark):
    assert items(spell_note(mark, mark.counter)) == [mark]


@pytest.mark.parametrize("ask", OWN_ASKS, ids=lambda ask: ask.subject)
def test_an_ask_of_the_gms_own_reads_back(ask):
    assert items(spell_own_ask(ask)) == [ask]


@pytest.mark.parametrize("chance", get_args(PlayRules.model_fields["chance"].annotation))
def test_every_sum_reads_back_with_its_value(chance):
    for value in range(10) if chance == "seconds" else range(1, 101):
        _, shown = Seed(1, KEY, str(value), (), comma=5).percent(PlayRules(chance=chance), 50)
        settle, working = items(f">>4　{spell_working(shown)}　{shown.verdict}！　#{KEY} abcd")
        assert (settle.value, working) == (str(value), shown)


def test_a_flood_of_rulings_is_one_line():
    rulings = tuple(Ruling("voided", Cite(number)) for number in (*range(5, 200), 300))
    (line,) = spell_rulings(rulings, 0)
    assert items(line, ">>301「右」　#abcd")[0].rulings == rulings


@given(NOISE)
def test_nothing_that_a_player_writes_can_pass_for_the_record(text):
    (settle,) = items(f">>4{quote(quotable(text))}　#abcd")
    assert (len(settle.taken), settle.taken[0].number, settle.key, settle.mark) == (1, 4, "", "abcd")


@pytest.mark.parametrize(
    "story",
    [
        "▼第2章",
        "◇◇◇",
        "▽",
        "※この物語はフィクションです",
        "【アルマ】が笑った",
        ">>4 ありがとう",
        "17＋20＝37 ≦ 65",
    ],
)
def test_ordinary_story_is_no_move(story):
    assert items(story) == []
