import json

import pytest


@pytest.fixture
def anchor(cli, tmp_path):
    """Runs the command on a saved thread whose post 1 asks. A reply of `GM` is the GM's own 50."""

    def run(replies, *arguments, fraction=".27", asks="50"):
        lines = []
        for number, body in enumerate(["GM", *replies], 1):
            name, body = ("GM </b>◆abcdefghij <b>", asks) if body == "GM" else ("名無し", body)
            lines.append(
                f"{name}<><>2026/01/05(月) 22:00:{number:02}{fraction} ID:user{number:04}<> {body} <>\n"
            )
        path = tmp_path / "thread.dat"
        path.write_text("".join(lines), encoding="cp932")
        return cli("anchor", path, "--after", 1, *arguments)

    return run


def test_a_number(anchor):
    found = json.loads(
        anchor(["ksk", "GM", "5", "３７で"], "--rule", "↓2", "--number", "１～１００", "--json").stdout
    )
    assert (found["state"], found["value"], found["posts"]) == ("settled", 37, [5])
    assert [skip["number"] for skip in found["skipped"]] == [2, 3, 4]
    assert found["skipped"][1]["reason"] == "The GM's own post."


@pytest.mark.parametrize("rule", [">>3", ">>3-5で多数決"])
@pytest.mark.parametrize(("named", "state"), [("緑茶", "ambiguous"), ("ksk", "settled")])
def test_a_short_reply_at_a_named_post_is_held_for_the_gm(anchor, rule, named, state):
    replies = ["ほうじ茶", named, "紅茶", "紅茶"]
    found = json.loads(anchor(replies, "--rule", rule, "--choices", "紅茶,珈琲", "--json").stdout)
    assert (found["state"], found["skipped"][0]["number"]) == (state, 2)


def test_a_vote_is_shown_with_its_tally(anchor):
    shown = anchor(["筋力", "知で", "2"], "--rule", "下1-3 多数決", "--choices", "筋、知").stdout
    assert "Anchor: ↓1～3で多数決" in shown
    assert shown.endswith("Votes for 知: 2\nVotes for 筋: 1\nResult: 知\n")


@pytest.mark.parametrize(
    ("rule", "replies", "state", "value"),
    [
        ("↓2", ["5"], "waiting", None),
        ("↓2", ["30か70", "5"], "ambiguous", None),
        ("↓1～2から抽選", ["5", "6"], "ambiguous", None),
        ("↓1～2からGMが選ぶ", ["5", "6"], "ambiguous", None),
        ("↓1～2で多数決 同数なら決選投票", ["5", "6"], "ambiguous", None),
        ("↓1～2", ["5", "6"], "settled", None),
        ("↓1コンマ", ["ほい"], "settled", 27),
    ],
)
def test_states(anchor, rule, replies, state, value):
    found = json.loads(anchor(replies, "--rule", rule, "--number", "1-100", "--json").stdout)
    assert (found["state"], found["value"]) == (state, value)
    assert anchor(replies, "--rule", rule, "--number", "1-100").exit_code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--rule ↓1", "one of --number and --choices"),
        ("--rule ↓1 --number 1-9 --choices A,B", "one of --number and --choices"),
        ("--rule ↓1 --number 100-1", "smaller end first"),
        ("--rule ↓1 --choices A,ａ", "two or more different"),
        ("--rule 地下2階 --number 1-9", "not understood"),
        ("--rule ↓1～3の合計 --choices A,B", "gives a number"),
        ("--rule ↓1 --number 1-9 --after 9", "no post 9"),
        ("--rule ↓1コンマ --number 1-100", "no hundredths"),
    ],
)
def test_bad_input(anchor, arguments, cause):
    result = anchor(["5"], *arguments.split(), fraction="")
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_the_ask_is_taken_from_the_post(anchor):
    found = json.loads(anchor(["ksk", "港で"], "--json", asks="1.森 2.港<br>&gt;&gt;3").stdout)
    assert (found["state"], found["value"], found["options"]) == ("settled", "港", ["森", "港"])
    assert found["outcome"]["value"] == 2


def test_a_table_in_the_post_gives_its_row(anchor):
    shown = anchor(["ほい"], asks="直下コンマ＋10<br>01-30 ボウズ<br>31以上 大物").stdout
    assert shown.endswith("It comes to 37  大物\n")


def test_one_of_several_asks(anchor):
    asks, replies = "行動 ↓1　成否 ↓2コンマ", ["斬りかかる", "ほい"]
    assert "has 2 asks" in anchor(replies, asks=asks).stderr
    assert json.loads(anchor(replies, "--ask", 2, "--json", asks=asks).stdout)["value"] == 27


@pytest.mark.parametrize(
    ("asks", "arguments", "cause"),
    [
        ("地下2階へ降りた", "", "asks nothing"),
        ("直下コンマ<br>01-50 失敗<br>50-00 成功", "", "line 3"),
        ("名前は？ ↓1", "--ask 2", "--ask runs from 1 to 1"),
    ],
)
def test_a_post_that_cannot_be_run(anchor, asks, arguments, cause):
    result = anchor(["5"], *arguments.split(), asks=asks)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_under_a_fixed_trip_a_roll_is_the_reply(anchor):
    found = json.loads(anchor(["55", "GM"], "--json", asks="成功率70％ ↓1").stdout)
    assert found["outcome"]["success"] is True


def test_the_records_line_is_not_a_second_ask(anchor):
    asks = "武器は？<br>↓1～2でコンマが一番高いものを採用<br>※安価【武器は？】↓1～2でコンマが最大のレス　自由"
    result = anchor(["剣"], asks=asks)
    assert (result.exit_code, result.stderr) == (0, "")
