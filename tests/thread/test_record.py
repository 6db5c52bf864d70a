import pytest
from gm_assist.thread.layout import paginate
from gm_assist.thread.record.forms import as_story
from gm_assist.thread.record.moves import moves_in
from gm_assist.thread.record.signing import tagged
from hypothesis import given
from hypothesis import strategies as st

from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.thread.record import lines as kinds
from gm_assist.thread.record.house import announce, announced

RULES = st.builds(
    PlayRules,
    **{
        name: st.integers(0, 1440) if field.annotation is int else st.from_type(field.annotation)
        for name, field in PlayRules.model_fields.items()
        if name != "anchors"
    },
)
FRAGMENTS = st.sampled_from(
    ["▼", "▽", "◇", "署名", "採用", "判定", "【", "】", "「", "（レス", "・ID:", "）", "1", ".", "\n", ">>"]
)
NOISE = st.lists(FRAGMENTS | st.text(max_size=3), max_size=40).map("".join)


@given(RULES)
def test_every_house_rule_reads_back_from_its_announcement(play):
    assert announced(kinds.fixed_lines("\n".join(map(str, announce(play))))) == play


@given(NOISE)
def test_no_story_can_pass_for_a_fixed_line(text):
    assert kinds.fixed_lines("\n".join(map(as_story, text.split("\n")))) == []


@given(NOISE)
def test_any_post_can_be_read(text):
    lines, claim = kinds.fixed_lines(text), tagged(text)
    assert all(index < len(lines) for index, _ in moves_in(lines))
    assert claim is None or [*claim.lines, claim.tag] == lines


def test_a_long_line_is_wrapped_and_reads_back_whole():
    line = kinds.Amended(1, "表", "あ1" * 200, "理由")
    (body,) = paginate([str(line)], lambda text: max(map(len, text.split("\n"))) <= 125, most=1)
    assert kinds.fixed_lines(body) == [line]


def three_lines(text):
    return text.count("\n") < 3 and "長" not in text


def test_a_group_moves_whole_to_the_next_post_unless_it_fits_none():
    assert paginate(["a", "b", ["c", "d"]], three_lines, 9) == ["a\nb", "c\nd"]
    assert paginate(["a", "b", ["c", "d", "e", "f"]], three_lines, 9) == ["a\nb\nc", "d\ne\nf"]
    with pytest.raises(UserError, match="line_too_long"):
        paginate(["a", ["長"]], three_lines, 9)
