import re
from random import Random
from statistics import median

import pytest

from gm_assist.games.dungeon.game import Dungeon
from gm_assist.games.dungeon.phrases import Phrases
from gm_assist.games.dungeon.rules.facts import SanityChanged, Told
from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.scenarios import read_scenario, with_settings
from gm_assist.thread.words import PLACEHOLDER, Template, Words
from gm_assist.wording import SETS, shipped, shipped_words
from tests.games.dungeon.rules.script import PASS, WORDS, Play, fighter, scenario, table
from tests.games.dungeon.table import DUNGEONS, other_values, posts, questions


class Strict(Words):
    """Fails unless the game fills just the placeholders that a template's heading offers the GM."""

    def __call__(self, name, /, **values):
        assert values.keys() == self.templates[name].samples.keys(), name
        return super().__call__(name, **values)


def texts(data):
    if isinstance(data, dict):
        yield from (line for key in ("text", "aa") for line in data.get(key, "").splitlines())
        data = list(data.values())
    if isinstance(data, list):
        for each in data:
            yield from texts(each)


@pytest.mark.parametrize("wording", SETS)
@pytest.mark.parametrize("name", DUNGEONS)
def test_whole_campaigns_keep_to_what_a_board_and_the_record_need(name, wording):
    words = Strict(shipped(wording), odds=wording == "full")
    for seed in range(6):
        play = Play(read_scenario(name) | ({"play": {"pace": "classic"}} if seed % 2 else {}))
        game, lines = play.game, play.game.introduce(words)
        for question in questions(play, Random(seed)):
            lines += [*game.prompt(play.state, question, words), game.subject(question)]
            lines += [*game.sheet(play.state, words), *game.recap(play.state, words)]
        lines += [line for fact in play.facts for line in game.tell(fact, words)]
        text = "\n".join(lines + game.recap(play.state, words))
        assert text.encode("cp932") and text.encode("euc_jp")
        assert not re.search(r">>|[《》{}↓]|\[\[|^[※▼]", text, re.M)


@pytest.mark.parametrize("wording", SETS)
def test_a_template_uses_only_the_placeholders_that_it_offers(wording):
    for name, template in shipped(wording).items():
        if name.startswith(("ダンジョン/", "フリー/")):
            assert set(PLACEHOLDER.findall(template.text)) <= template.samples.keys(), name
            assert template.samples.keys() == shipped()[name].samples.keys(), name


def test_a_post_takes_few_bytes_besides_the_prose():
    data = read_scenario("castle")
    prose, game = set(texts(data)), Dungeon(data)
    sizes = [
        len("\n".join(line for line in lines if line not in prose).encode("cp932"))
        for seed in range(10)
        for lines, _, _ in posts(game, WORDS, seed)
    ]
    assert median(sizes) <= 140  # of 260 a post, which leaves 120 for the result and the ask


def test_a_plain_turn_is_its_story_its_progress_and_one_line_of_status():
    play = (
        Play(success=table(progress=2, text="先へ進む。"))
        .amend("ベンの正気度", "3")
        .amend("ベンの状態", "正常")
    )
    play.search().turn()
    lines = [line for fact in play.facts for line in play.game.tell(fact, WORDS)]
    assert lines + play.game.prompt(play.state, play.question, WORDS) == [
        "先へ進む。",
        "進行度+2",
        "",
        "第2ターン　門 ■■□□□　アン○○○○ ベン○○○● カイ○○○○",
    ]


def test_an_authors_text_goes_out_as_written():
    play = Play(success=table(text="▼前置き\n{増分}[[進行度]]")).search()
    assert play.game.tell(play.last(Told), WORDS) == ["▼前置き", "{増分}[[進行度]]"]


@pytest.mark.parametrize("boss", [False, True])
def test_the_best_line_up_is_the_gms_unless_it_is_made_public(boss):
    play = Play(read_scenario("castle"))
    play.search(PASS, 8) if boss else play.battle(enemy="鏡の影")
    hidden, public = (
        play.game.prompt(play.state, play.question, shipped_words(odds=o)) for o in (False, True)
    )
    assert public[:-1] == hidden and re.fullmatch("おすすめは.*（勝率.*％）", public[-1])
    assert all(option.odds and "勝率" not in option.note for option in play.menu.options)


@pytest.mark.parametrize("key", HouseRules.model_fields)
def test_the_opening_gives_a_house_rule_only_if_it_is_unusual(key):
    def opening(rules):
        return "\n".join(Dungeon(scenario(rules=rules)).introduce(WORDS))

    openings = [opening({key: value}) for value in other_values(HouseRules.model_fields[key])]
    assert "卓ルール" not in opening({})
    assert len({opening({}), *openings}) == len(openings) + 1


def test_the_recap_tells_the_story_so_far():
    play = Play(read_scenario("castle")).amend("エリア", "沈んだ書庫").amend("ターン", "9")
    play.amend("登場済み", "門番ゴルム、しゃべる黒猫").amend("所持品", "逆さ砂時計").amend(
        "ジンの正気度", "2"
    )
    assert play.game.recap(play.state, WORDS)[1:-1] == [
        "門番ゴルムを倒し、外郭を抜けた。",
        "鏡の回廊を抜けた。",
        "道中では、しゃべる黒猫に出会った。",
        "手に入れたのは、逆さ砂時計。",
        "ジンは正気をすり減らしている。",
        "いまは沈んだ書庫を進んでいる。残された時間は、あと12ターン。",
    ]


def test_no_word_of_a_post_is_outside_the_templates():
    data, blank = read_scenario("castle"), Words(dict.fromkeys(shipped(), Template("")), odds=True)
    game = Dungeon(data)
    lines = game.introduce(blank) + [line for post, _, _ in posts(game, blank, 0) for line in post]
    assert set(lines) <= {"", *texts(data)}


def test_those_who_lose_the_same_share_a_line():
    play = Play(success=table(sanity=-1, who="all")).amend("ベンの正気度", "3").search()
    assert play.game.tell(play.last(SanityChanged), WORDS) == [
        "アン、カイの正気度-1、恐慌状態！",
        "ベンの正気度-1、狂気状態！",
    ]


def test_the_status_names_each_state_once_as_the_rules_count_it():
    play = Play().amend("アンの正気度", "2").amend("ベンの正気度", "3").amend("カイの正気度", "3")
    assert play.game.sheet(play.state, WORDS)[0].endswith("アン○○●● ベン○○○● カイ○○○●　恐慌・狂気")


def test_an_enemys_skill_says_whose_figure_it_changes():
    say = Phrases(Dungeon(read_scenario("castle")).scenario, WORDS)
    assert [say.skill("看破"), say.skill("捨て身")] == [
        "看破（敵の知-15・残り1回）",
        "捨て身（勝率+20％・残り1回）",
    ]
    assert [say.skill(name, ours=False) for name in ("宵の鐘", "岩の拳", "王の執念")] == [
        "宵の鐘（こちらの全能力-4・残り2回）",
        "岩の拳（敵の筋+10・残り1回）",
        "王の執念（劣勢時に敵の勝率+10％）",
    ]


@pytest.mark.parametrize(("reserves", "who"), [(0, "全員"), (1, "アン、ベン、カイ")])
def test_a_loss_that_falls_on_the_whole_cast_needs_no_roll_call(reserves, who):
    party = [fighter(name, 20) for name in ("アン", "ベン", "カイ")]
    party += [fighter("ダン", 20, reserve=True)] * reserves
    play = Play(party=party, success=table(sanity=-1, who="all")).search()
    assert play.game.tell(play.last(SanityChanged), WORDS) == [f"{who}の正気度-1、恐慌状態！"]


@pytest.mark.parametrize("stages", ["never", "always"])
def test_a_rematch_does_not_explain_again_how_to_answer(stages):
    game = Dungeon(with_settings(read_scenario("castle"), {"rules.stages": stages}))
    hinted = {
        (question.about.battle.rematch, "のようにも書けます" in lines[-1])
        for seed in range(20)
        for lines, question, _ in posts(game, WORDS, seed)
        if question and question.key == ("pick" if stages == "never" else "lineup")
    }
    assert hinted == {(False, True), (True, False)}
