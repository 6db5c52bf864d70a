"""What players are shown: the opening, the status, the story so far, and the scene as it stands."""

from collections.abc import Iterator

from gm_assist.games.satasupe.cards import SIDES
from gm_assist.games.satasupe.phrases import HOUSE_RULES, VERDICTS
from gm_assist.games.satasupe.picture import draw, marks
from gm_assist.games.satasupe.rules.auction import racing
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import CLEARED, GAME_OVER, TRACK
from gm_assist.games.satasupe.rules.session import upcoming
from gm_assist.games.satasupe.rules.sheets import Sheet, Weapon
from gm_assist.games.satasupe.rules.staging import leader
from gm_assist.games.satasupe.rules.state import Character, Played, State
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.games.satasupe.voice import Voice

RECAPPED = 8  # scenes


def introduce(scenario: Scenario, say: Voice) -> list[str]:
    party = [line for each in scenario.characters if each.side == "player" for line in _profile(each, say)]
    unusual = [
        say.phrase("ハウスルール・項目", 名前=name, 設定=words[getattr(scenario.rules, key)])
        for key, (name, words) in HOUSE_RULES.items()
        if getattr(scenario.rules, key) != HouseRules.model_fields[key].default
    ]
    rules = say("答え方") + (say("ハウスルール", ルール="、".join(unusual)) if unusual else [])
    return _paragraphs(say("導入", 導入=scenario.premise), party, rules)


def _paragraphs(*parts: list[str]) -> list[str]:
    return [line for part in parts if part for line in ("", *part)][1:]


def _profile(sheet: Sheet, say: Voice) -> list[str]:
    gear = [_weapon(weapon, say) for weapon in sheet.weapons if weapon.carried]
    gear += [each.name for each in (*sheet.vehicles, *sheet.items, *sheet.talents) if each.carried]
    stats = {name: getattr(sheet, key) for name, key in STATS.items()}
    return say("亜侠", 名前=sheet.name, 装備="、".join(gear), トリップ=sheet.trip, **stats)


def _weapon(weapon: Weapon, say: Voice) -> str:
    damage = f"破壊力{weapon.damage:+}" if weapon.adds_destroy else weapon.damage
    return say.phrase("武器", 名前=weapon.name, 射程=weapon.reach, 命中=weapon.aim, ダメージ=damage)


def sheet(state: State, say: Voice) -> list[str]:
    now = say("現在", 日=state.day, ターン=state.turn, 場面=state.scene.name if state.scene else "")
    return _paragraphs([*now, *_party(state, say)], _scene(state, say))


def _party(state: State, say: Voice) -> Iterator[str]:
    for who in state.party:
        orders = who.sheet.stance.model_dump(exclude_defaults=True)
        yield from say(
            "状態",
            名前=who.name,
            肉体点=who.body_points,
            精神点=who.mind_points,
            状態=_condition(state, who, say),
            準備="、".join(who.ready),
            所持="、".join(item.name for item in who.sheet.items),
            トリコ="、".join(who.captives),
            方針="、".join(standing_order(*each) for each in orders.items()),
        )


def recap(state: State, scenario: Scenario, say: Voice) -> list[str]:
    story = say("あらすじ", 導入=scenario.premise)
    for each in state.past[-RECAPPED:]:
        story += say("あらすじ・場面", 場面=each.name, 結果=_verdict(each), 顛末=_gist(scenario, each))
    if beaten := [
        each.name for each in state.characters.values() if each.sheet.side == "enemy" and not each.able
    ]:
        story += say("あらすじ・倒した敵", 名前="、".join(beaten))
    at_first = {(each.name, item.name) for each in scenario.characters for item in each.items}
    for who in (each for each in state.party if any(each.name == one.name for one in scenario.characters)):
        if found := [item.name for item in who.sheet.items if (who.name, item.name) not in at_first]:
            story += say("あらすじ・入手", 名前=who.name, 品="、".join(found))
    if state.scene:
        story += say("あらすじ・途中", 場面=state.scene.name, ラウンド=state.round or "")
    elif not state.outcome and (following := state.cut or upcoming(state)) not in (CLEARED, GAME_OVER):
        story += say("あらすじ・次", 場面=following)
    return _paragraphs([line for line in story if line], list(_party(state, say)))


def _gist(scenario: Scenario, played: Played) -> str:
    """A scene in a line of the scenario's own prose: how its choice came out, or else how it opened."""
    for scene in scenario.scenes:
        if scene.name == played.name:
            chosen = [each for each in scene.choices if each.label == played.choice]
            told = "".join(each.passed if played.won else each.failed for each in chosen)
            return (told or scene.text).strip().partition("\n")[0]
    return ""


def _verdict(played: Played) -> str:
    return "" if played.won is None else VERDICTS.get(played.kind, ("失敗", "成功"))[played.won]


def prompt(state: State, actor: Character, say: Voice) -> list[str]:
    """How to answer is said once, at a scene's first ask."""
    first = state.round == 1 and not any(each.acted for each in state.cast() if state.played(each))
    advice = say(f"{state.kind}の答え方") if first else []
    if trip := state.controller(actor).sheet.trip:
        advice += say("担当", 名前=actor.name, トリップ=trip)
    return [*_scene(state, say), *advice]


def _scene(state: State, say: Voice) -> list[str]:
    if state.kind == "血戦":
        return [
            *draw(state, say),
            *_roster(state, say),
            *(say("暗闇の中") if state.diorama.dark_rounds else []),
        ]
    if state.kind == "ケチャップ":
        return say("コース", コース="＞".join(_stretch(state, at, say) for at in range(len(TRACK))))
    return []


def _roster(state: State, say: Voice) -> Iterator[str]:
    drawn = marks(state)
    for side, word in SIDES.items():
        pieces = [
            say.phrase(
                "駒" if each.able else "倒れた駒",
                印="" if drawn[each.name] in each.name else drawn[each.name],
                名前=each.name,
                位置=each.cell,
                足もと="・".join(thing.kind for thing in state.diorama.at(each.cell)),
                肉体点=each.body_points,
                精神点=each.mind_points,
                状態=_condition(state, each, say),
            )
            for each in state.cast()
            if each.footing.side == side
        ]
        if pieces:
            yield from say("陣営", 陣営=word, 面々="　".join(pieces))


def _condition(state: State, who: Character, say: Voice) -> str:
    ride, footing = state.ride(who), who.footing
    down = "死亡" if who.dead else "瀕死" if who.dying else "" if who.able else "行動不能"
    tags = [down] if down else [footing.morale, "転倒" * footing.prone, "全力移動" * footing.sprinted]
    tags += [ride.vehicle.name if ride else "", who.master and say.phrase("言いなり", 主人=who.master)]
    return "・".join(filter(None, tags))


def _stretch(state: State, position: int, say: Voice) -> str:
    pieces = [
        say.phrase("コース・コマ", 名前=leader(state, each).name, 側="逃" if each.runs else "追")
        for each in racing(state)
        if each.position == position
    ]
    return say.phrase("コース・マス", マス=TRACK[position], コマ="、".join(pieces))
