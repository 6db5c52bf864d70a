"""The opening post: the premise, the party, how to play, and the house rules that are not the usual."""

from gm_assist.games.dungeon.phrases import Phrases, joined, signed, story
from gm_assist.games.dungeon.rules.house import HouseRules
from gm_assist.games.dungeon.rules.rating import BASE_RATES
from gm_assist.games.dungeon.rules.scenario import Character

# Each rule's template: one for a number, or one for each value. The turn limit is always given.
HOUSE_RULES: dict[str, str | dict[object, str]] = {
    "check_rate": "成功率",
    "roll_sure_checks": {True: "必ず振る", False: "確定なら振らない"},
    "event_overflow": {"clamp": "出目は端まで", "wrap": "出目は一周"},
    "excess_progress": {"lost": "進行度は切り捨て", "carried": "進行度は持ち越し"},
    "fixed_event": {"same_turn": "ボスは同じターン", "next_turn": "ボスは次のターン"},
    "rounding": {"up": "切り上げ", "down": "切り捨て"},
    "weapons": {"main": "武器はメイン", "all": "武器は全員", "none": "武器は無効"},
    "stages": {"never": "段階戦闘なし", "bosses": "段階戦闘はボス", "always": "段階戦闘は毎回"},
    "auto_skills": {"danger": "スキルは危機に", "always": "スキルは毎回", "never": "スキルは指定時"},
    "skills_return": {"never": "スキルは使い切り", "area": "スキルは回復"},
    "sanity": "正気度",
    "panic_at": "恐慌",
    "madness_at": "狂気",
    "frenzy_at": "暴走",
    "states": {"add": "状態は重なる", "worst": "状態は最悪のみ"},
    "payer": {"players": "支払いは安価", "auto": "支払いは自動", "random": "支払いはダイス"},
    "retry_bonus": "リトライ補正",
    "retry_lasts": {"campaign": "補正は最後まで", "area": "補正はエリア内"},
    "sanity_gone": {"party": "全員で終了", "anyone": "一人で終了"},
}


def introduce(say: Phrases) -> list[str]:
    scenario = say.scenario
    party = [line for each in scenario.party if not each.reserve for line in _character(say, each)]
    own: list[str] = []
    usual: list[str] = []
    for key, template in HOUSE_RULES.items():
        value = getattr(scenario.rules, key)
        if isinstance(template, str):
            phrase = say(f"ルール・{template}", 値=value)
        else:
            phrase = say(f"ルール・{template[value]}")
        (usual if value == HouseRules.model_fields[key].default else own).append(phrase)
    if scenario.base_rates != BASE_RATES:
        own.append(say("ルール・判定表", 値="・".join(map(str, scenario.base_rates))))
    rules = say.lines(
        "遊び方",
        制限=scenario.rules.turn_limit,
        エリア数=len(scenario.areas),
        卓ルール=joined(own, "／"),
        標準ルール=joined(usual, "／"),
    )
    return [*story(scenario), *say.lines("パーティ"), *party, *rules]


def _character(say: Phrases, character: Character) -> list[str]:
    scenario, gear = say.scenario, list(map(say.skill, character.skills))
    if (weapon := character.weapon) and scenario.rules.weapons != "none":
        bonuses = (stat + signed(n) for stat, n in zip(scenario.stats, weapon.bonus, strict=True) if n)
        gear.insert(0, say("武器", 名前=weapon.name, 補正=joined(bonuses, "・")))
    return say.lines(
        "仲間の紹介",
        名前=character.name,
        能力=say.stats(character.stats),
        正気度=say.sanity(character.name, scenario.full_sanity(character.name)),
        装備=joined(gear),
        紹介="\n".join(story(character)),
    )
