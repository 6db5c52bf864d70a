"""Character sheets, as a scenario or an importer gives them."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field

from gm_assist.games.satasupe.rules.model import Frozen, Name, Prose
from gm_assist.games.satasupe.rules.notation import Effects, parse_effect

FULL_POINTS = 10
ADULT_AGE = 18
SHELVES = ("weapons", "vehicles", "items", "talents")

Score: TypeAlias = Annotated[int, Field(ge=0, le=20)]
Points: TypeAlias = Annotated[int, Field(ge=0, le=FULL_POINTS)]
Trip: TypeAlias = Annotated[
    str, Field(pattern=r"^◆?[!-~]{0,16}$"), AfterValidator(lambda trip: trip.removeprefix("◆"))
]
Side: TypeAlias = Literal["player", "enemy", "neutral"]


class Gear(Frozen):
    name: Name
    carried: bool = True
    """In 通常装備, and not left in a vehicle or the アジト."""
    price: Score = 0
    treasure: bool = False
    """おたから."""
    features: tuple[Name, ...] = ()
    """特殊機能, one to an entry: 必殺11, 両手, 水中, 暗視."""


class Weapon(Gear):
    aim: Score
    """命中."""
    damage: int = Field(ge=-20, le=40)
    adds_destroy: bool = False
    """The damage is 破壊力 plus `damage`."""
    reach: Literal["射撃", "格闘"]
    blade: bool = False
    """白兵武器."""


class Vehicle(Gear):
    # A sprint searches the paths of 4 + speed cells, whose number triples with each cell.
    speed: int = Field(ge=0, le=8)
    frame: Score = 0
    """車体."""
    burden: int = Field(default=0, ge=0, le=999)


class Item(Gear):
    """An item, an 異能 or a 代償."""

    timing: str = Field(default="", max_length=20)
    """使用. Only 支援 can be used as an action."""
    text: Prose = ""
    effects: Effects | None = None
    """Without them, the GM rules on each use."""
    used_up: bool = False

    @property
    def aimed(self) -> bool:
        """It works on whoever it is used on, and not only on its user."""
        return any(parse_effect(text).other for text in self.effects or ())

    @property
    def heals(self) -> bool:
        changes = [parse_effect(text) for text in self.effects or ()]
        return any(each.verb == "肉体点" and each.sign > 0 and each.other == self.aimed for each in changes)


class Stance(Frozen):
    """Standing orders, which answer whatever would interrupt another character's action."""

    stop_at: Score = 0
    """An attack stops rolling at this 成功度. 0 rolls on."""
    jump_from: Score = 4
    """跳ぶ at this much damage or more. 0 is never."""
    saves: bool = True
    counters: bool = True
    reverses: bool = False
    """ファンブルからの逆転."""
    pushes: bool = True
    """Move a target that jumped into a ダメージ源, or else out of cover."""
    fort: Literal["攻撃力", "反応力"] = "攻撃力"
    resists: bool = True
    """反抗."""
    dates: bool = True
    kiss: Name | Literal[""] = ""
    """Whom to kiss at the first chance."""


class Sheet(Frozen):
    name: Name
    aliases: tuple[Name, ...] = ()
    side: Side = "player"
    trip: Trip = ""
    """Only posts under it may act for the character."""
    groups: tuple[Name, ...] = ()
    """Team and 盟約, whose members share one 交渉 for each NPC. Without any, the whole side shares it."""

    crime: Score = 1
    life: Score = 1
    love: Score = 1
    culture: Score = 1
    combat: Score = 1
    body: Score = 1
    mind: Score = 1
    initiative: Score = 1
    attack: Score = 1
    destroy: Score = 1
    temper: Score = 7
    """性業値."""
    body_points: Points = FULL_POINTS
    mind_points: Points = FULL_POINTS
    trauma: Points = 0
    experience: int = Field(default=0, ge=0, le=999)

    sex: str = Field(default="", max_length=8)
    age: int | None = Field(default=None, ge=0, le=9999)
    """Romance needs a stated age of 18 or more."""
    languages: tuple[Name, ...] = ("日本語",)
    hobbies: tuple[Name, ...] = ()
    looks: Name | Literal[""] = ""
    """The character's own type, which another's `likes_looks` may match."""
    likes_looks: Name | Literal[""] = ""
    likes_age: Literal["", "年下", "同い年", "年上"] = ""
    captives: tuple[Name, ...] = ()
    """トリコ kept from earlier sessions (常備化)."""

    weapons: tuple[Weapon, ...] = ()
    ready: tuple[Name, ...] | None = Field(default=None, max_length=2)
    """The weapons that start 準備. By default, the first two carried."""
    vehicles: tuple[Vehicle, ...] = ()
    items: tuple[Item, ...] = ()
    talents: tuple[Item, ...] = ()
    loot: Name | Literal[""] = ""
    """The 宝物表 rolled when the character is beaten."""
    stance: Stance = Stance()

    def doubled_weapon(self) -> str:
        """The name of two carried weapons with different figures, which no action could tell apart."""
        carried = {weapon.name: weapon for weapon in self.weapons if weapon.carried}
        return next((each.name for each in self.weapons if each.carried and each != carried[each.name]), "")

    def without(self, shelf: str, gear: Gear) -> Self:
        """Less one piece, however many are alike."""
        left = list(getattr(self, shelf))
        left.remove(gear)
        return self.but(**{shelf: tuple(left)})
