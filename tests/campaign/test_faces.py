import pytest

from gm_assist.campaign.faces import face_key, insert_faces
from gm_assist.messages import UserError

ANGRY = "　∧∧\n(#ﾟДﾟ){ギコ:笑}\\1"
FACES = {"ギコ:怒り": ANGRY, "ギコ:笑": "(,,ﾟ∀ﾟ)", "ギコ:2": "(ﾟ-ﾟ)"}


@pytest.mark.parametrize("call", ["{ギコ:怒り}", "｛ギコ：怒り｝", "{ ｷﾞｺ ： 怒り }　"])
def test_a_call_in_either_width_becomes_the_picture(call):
    assert insert_faces(f"朝。\n{call}\n\n夜。", FACES) == (f"朝。\n{ANGRY}\n\n夜。", [])


def test_words_beside_a_call_do_not_bend_the_picture():
    assert insert_faces("そして{ギコ:怒り}ゴルァ", FACES).text == f"そして\n{ANGRY}\nゴルァ"
    assert insert_faces("　{ギコ:怒り}", FACES).text == "　" + ANGRY.replace("\n", "\n　")
    assert insert_faces("よし{ギコ:笑}行くぞ{ギコ:２}", FACES).text == "よし(,,ﾟ∀ﾟ)行くぞ(ﾟ-ﾟ)"


def test_an_unknown_face_stays_and_is_reported_by_the_line_it_was_typed_on():
    assert insert_faces("{ギコ:怒り}\n\n｛ギコ：泣き｝{しぃ:笑}\n{ギコ:3}", FACES) == (
        f"{ANGRY}\n\n｛ギコ：泣き｝{{しぃ:笑}}\n{{ギコ:3}}",
        [(3, "ギコ:泣き"), (3, "しぃ:笑"), (4, "ギコ:3")],
    )


@pytest.mark.parametrize("line", ["　　|　{ﾐ:ﾐ}　|", "{: : :}", "{.:.}", "開始は{22:30}", "{名前}"])
def test_braces_in_a_picture_or_a_time_are_no_call(line):
    assert insert_faces(line, FACES) == (line, [])


def test_faces_cannot_swell_a_text_without_end():
    with pytest.raises(UserError, match="too_many_faces"):
        insert_faces("{a:b}\n" * 10_000, {"a:b": "|\n" * 5_000})


@pytest.mark.parametrize("name", ["", "a:b", "｛", "…", "あ" * 31])
def test_a_name_that_could_not_be_called_is_refused(name):
    with pytest.raises(UserError, match="bad_face_name"):
        face_key(name, "怒り")
