"""What players are shown: the opening, the status sheet, and the scene as it stands."""

from gm_assist.games.satasupe.picture import draw, marks
from gm_assist.games.satasupe.rules.auction import racing
from gm_assist.games.satasupe.rules.house import HouseRules
from gm_assist.games.satasupe.rules.notation import STATS
from gm_assist.games.satasupe.rules.scenario import Scenario
from gm_assist.games.satasupe.rules.scene import TRACK
from gm_assist.games.satasupe.rules.sheets import Sheet, Weapon
from gm_assist.games.satasupe.rules.staging import leader
from gm_assist.games.satasupe.rules.state import Character, State
from gm_assist.games.satasupe.spelling import standing_order
from gm_assist.games.satasupe.telling import fixed, story

SIDES = {"player": "味方", "enemy": "敵", "neutral": "中立"}
_YES_NO: dict[object, str] = {True: "あり", False: "なし"}
HOUSE_RULES: dict[str, tuple[str, dict[object, str]]] = {
    "morale_pool": ("モラル判定", {"body": "肉体点", "mind": "精神点"}),
    "cover_stacks": ("遮蔽の重複", _YES_NO),
    "counters": ("反応攻撃", {"free": "何度でも", "once": "ラウンド1回", "action": "手番を消費"}),
    "charge_from_melee": ("格闘中の突撃", _YES_NO),
    "passengers_ram": ("同乗者の体当たり", _YES_NO),
    "modosu_moves_allies": ("モドスの味方巻き込み", _YES_NO),
    "opposite_sexes_only": ("ロマンスの異性限定", _YES_NO),
    "shared_language_needed": ("ロマンスの言語制限", _YES_NO),
    "pinning": ("押し倒す", _YES_NO),
    "control_of_players": ("PCへのお願い", _YES_NO),
    "lover_penalty_stacks": ("恋人とトリコの修正の重複", _YES_NO),
    "breakup_difficulty": ("別れの難易度", {"love": "相手の恋愛+5", "nine": "9"}),
}
_IN_BRIEF = """\
判定は2D6を能力値の回数まで振り、難易度以上の数が成功度。1のゾロ目はファンブル（★）です。
行動は番号でも「C4へ移動して○○を撃つ」でもどうぞ。採用したレスでダイスも決まります。
マスは行の英字と列の番号で呼びます（C行の四列目がC4）。
「気合2」「成功度3で止める」「5点以上で跳ぶ」「反撃しない」「逆転する」などを書き添えられます。
指定がなければ、攻撃は振り切り、4点以上のダメージには跳び、突撃には反撃します。
敵の行動はGMが先に宣言します。できなくなったら「おまかせ」（最善の攻撃か接近）に変わります。"""
_CHASE_IN_BRIEF = """\
難易度を競り、落札した1人だけがムーブ判定をします。失敗するとアクシデントです。
ススム＝自分が前進　モドス＝ほかの全員が後退（追う側のみ）
ケチラス＝相手にアクシデント2回　トビウツル＝同じマスの相手と血戦
「9まで競ってススム」は1ずつ競り上げ、「9でススム」はいきなり9を付けます。
逃げる側は、バイバイに着けば逃げ切り、0レンジで追う側と並ぶと捕まります。"""


def introduce(scenario: Scenario) -> list[str]:
    party = [line for sheet in scenario.characters if sheet.side == "player" for line in _profile(sheet)]
    return [*story(scenario.premise), *party, *story(_IN_BRIEF), *_house_rules(scenario.rules)]


def _house_rules(rules: HouseRules) -> list[str]:
    settings = (f"{name}【{words[getattr(rules, key)]}】" for key, (name, words) in HOUSE_RULES.items())
    return fixed(["ハウスルール", *settings], " ")


def _profile(sheet: Sheet) -> list[str]:
    stats = "".join(f"{name}{getattr(sheet, field)} " for name, field in STATS.items()).strip()
    weapons = [_weapon(weapon) for weapon in sheet.weapons if weapon.carried]
    others = [f"【{each.name}】" for each in (*sheet.vehicles, *sheet.items, *sheet.talents) if each.carried]
    trip = f"担当【{sheet.trip}】" * bool(sheet.trip)
    return [*fixed([f"【{sheet.name}】{stats}", trip]), *fixed([*weapons, *others])]


def _weapon(weapon: Weapon) -> str:
    damage = f"は破壊力{weapon.damage:+}" if weapon.adds_destroy else weapon.damage
    return f"【{weapon.name}・{weapon.reach}】命中{weapon.aim}・ダメージ{damage}"


def sheet(state: State) -> list[str]:
    where = state.scene.name if state.scene else "計画フェイズ"
    party = [each for each in state.characters.values() if each.sheet.side == "player"]
    lines = fixed([f"{state.day}日目・第{state.turn}ターン", f"【{where}】"])
    return [*lines, *(line for each in party for line in _status(state, each)), *scene_view(state)]


def _status(state: State, who: Character) -> list[str]:
    orders = who.sheet.stance.model_dump(exclude_defaults=True)
    lists = {
        "準備": who.ready,
        "所持": [item.name for item in who.sheet.items],
        "トリコ": who.captives,
        "方針": [standing_order(*each) for each in orders.items()],
    }
    parts = [f"【{who.name}】肉体点{who.body_points} 精神点{who.mind_points}{_condition(state, who)}"]
    for label, names in lists.items():
        parts += [f"【{label}：{name}】" for name in names]
    return fixed(parts, " ")


def scene_view(state: State) -> list[str]:
    if state.kind == "血戦":
        return [*draw(state), *_roster(state), *fixed(["【暗闇】" * bool(state.diorama.dark_rounds)])]
    if state.kind == "ケチャップ":
        track = fixed((part for at in range(len(TRACK)) for part in _stretch(state, at)), " ＞ ")
        return [*story(_CHASE_IN_BRIEF * (state.round == 1)), *track]
    return []


def _roster(state: State) -> list[str]:
    drawn, lines = marks(state), []
    for side, word in SIDES.items():
        entries = [
            drawn[each.name] + _standing(state, each) for each in state.cast() if each.footing.side == side
        ]
        lines += fixed([f"【{word}】", *entries] if entries else [])
    return lines


def _standing(state: State, character: Character) -> str:
    under = "".join(f"・{thing.kind}" for thing in state.diorama.at(character.cell))
    points = f"肉{character.body_points}精{character.mind_points}"
    return f"【{character.name}・{character.cell}{under}】{points}{_condition(state, character)}"


def _condition(state: State, character: Character) -> str:
    ride, footing = state.ride(character), character.footing
    down = "死亡" if character.dead else "瀕死" if character.dying else "" if character.able else "行動不能"
    tags = [down] if down else [footing.morale, "転倒" * footing.prone, "全力移動" * footing.sprinted]
    tags += [ride.vehicle.name if ride else "", character.master and f"{character.master}の言いなり"]
    return "".join(f"【{tag}】" for tag in tags if tag)


def _stretch(state: State, position: int) -> list[str]:
    """The cell's name stands inside the term, so that the position is signed."""
    there = [piece for piece in racing(state) if piece.position == position]
    names = [f"{leader(state, each).name}({'逃' if each.runs else '追'})" for each in there]
    terms = [f"【{TRACK[position]}：{'、'.join(names[at : at + 3])}】" for at in range(0, len(names), 3)]
    return terms or [TRACK[position]]
