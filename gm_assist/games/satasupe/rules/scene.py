"""One scene, as a scenario or the GM sets it up."""

import re
from typing import Literal, Self, TypeAlias

from pydantic import Field, model_validator

from gm_assist.games.satasupe.rules.diorama import LARGEST, Cell, Diorama
from gm_assist.games.satasupe.rules.model import Frozen, Name, Prose, blaming, fault
from gm_assist.games.satasupe.rules.notation import STATS, Effects, plain
from gm_assist.games.satasupe.rules.tables import ENCOUNTERS
from gm_assist.messages import UserError

Kind: TypeAlias = Literal["血戦", "ケチャップ", "ロマンス", "交渉", "イベント"]
TRACK = ("0レンジ", "近距離", "中距離", "遠距離", "バイバイ")
CLEARED, GAME_OVER = "クリア", "ゲームオーバー"


class Layout(Frozen):
    width: int = Field(default=11, ge=1, le=LARGEST)
    height: int = Field(default=8, ge=1, le=LARGEST)
    indoors: bool = False
    enemy_owned: bool = False
    objects: dict[str, str] = Field(default_factory=dict)
    """By place. `B2-B5` and `A4-C4東` are every place between two corners."""

    def build(self) -> Diorama:
        diorama = Diorama(self.width, self.height, self.indoors, self.enemy_owned)
        for places, text in self.objects.items():
            with blaming(f"objects.{places}"):
                for cell, side in _between(diorama, places):
                    diorama.lay(f"{cell}{side}", "、".join([*map(str, diorama.at(cell, side)), text]))
        return diorama

    @model_validator(mode="after")
    def _builds(self) -> Self:
        self.build()
        return self


def _between(diorama: Diorama, places: str) -> list[tuple[Cell, str]]:
    first, _, last = re.sub("[~〜ー]", "-", plain(places)).partition("-")
    (one, first_side), (other, side) = diorama.locate(first), diorama.locate(last or first)
    rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(one, other, strict=True))
    return [(Cell(row, column), side or first_side) for row in rows for column in columns]


class Crew(Frozen):
    vehicle: Name
    riders: tuple[Name, ...] = ()
    """The driver first."""
    at: str = ""
    """The cell of a vehicle that nobody rides."""


class Choice(Frozen):
    label: Name
    who: Name | Literal[""] = ""
    """By default, the player character who is best at the first check."""
    effects: Effects = ()
    passed: Prose = ""
    failed: Prose = ""
    convincing: bool = True
    """In a 交渉: what the GM is advised to think of the offer."""
    next: Name | Literal[""] = ""
    otherwise: Name | Literal[""] = ""


class Scene(Frozen):
    name: Name
    kind: Kind
    text: Prose = ""
    cast: tuple[Name, ...] = Field(min_length=1, max_length=30)
    """In a ロマンス the first one acts; in a 交渉 the last one is the other party."""
    new_turn: bool = False
    """The scene opens in the next turn of the 計画フェイズ."""
    next: Name | Literal[""] = ""
    otherwise: Name | Literal[""] = ""
    """What follows if the players fail, where that differs."""

    at: dict[Name, str] = Field(default_factory=dict)
    """Starting cells, on the map or the track."""
    crews: tuple[Crew, ...] = ()
    latecomers: tuple[Name, ...] = ()
    """Who may roll on the 登場表."""
    rounds: int = Field(default=10, ge=0, le=99)
    """After this many rounds the GM is advised to end the scene. 0 is never."""

    map: Layout = Layout()
    entrance: str = "A1"
    foes: tuple[Name, ...] = ()
    """Who fights against the players' side, whatever their sheets say."""

    runners: tuple[Name, ...] = ()
    stat: str = "精神"
    medium: Literal["", "水中", "空中"] = ""
    admitted: tuple[Name, ...] = ()
    """Vehicles that may take part without the medium's 特殊機能."""

    encounters: Name = ENCOUNTERS
    choices: tuple[Choice, ...] = Field(default=(), max_length=9)

    @property
    def exits(self) -> list[str]:
        """The scenes that it may lead to."""
        ways: tuple[Scene | Choice, ...] = (self, *self.choices)
        return [name for each in ways for name in (each.next, each.otherwise) if name]

    @model_validator(mode="after")
    def _is_playable(self) -> Self:
        riders = [name for crew in self.crews for name in crew.riders]
        for name in (*self.at, *riders, *self.foes, *self.runners, *(each.who for each in self.choices)):
            if name and name not in self.cast:
                raise fault("satasupe.not_in_cast", name=name)
        vehicles, labels = [crew.vehicle for crew in self.crews], [each.label for each in self.choices]
        for names in ([*self.cast, *self.latecomers], riders, vehicles, labels):
            once_each(names)
        _check_among("stat", self.stat, tuple(STATS))
        if self.choices and self.kind not in ("交渉", "イベント"):
            raise fault("satasupe.no_choices_here")
        if self.kind == "ケチャップ":
            self._check_track()
        elif self.kind == "血戦":
            self._check_cells()
        elif self.kind != "イベント" and len(self.cast) < 2:
            raise fault("satasupe.two_parties")
        return self

    def _check_track(self) -> None:
        if not 0 < len(self.runners) < len(self.cast):
            raise fault("satasupe.two_parties")
        for name, place in self.at.items():
            _check_among(f"at.{name}", plain(place), TRACK[:-1])
        for crew in self.crews:
            if len({name in self.runners for name in crew.riders}) > 1:
                raise fault("satasupe.mixed_crew", name=crew.vehicle)

    def _check_cells(self) -> None:
        diorama = Diorama(self.map.width, self.map.height)
        places = {"entrance": self.entrance} | {f"at.{name}": place for name, place in self.at.items()}
        places |= {f"crews.{crew.vehicle}.at": crew.at for crew in self.crews if crew.at}
        for where, place in places.items():
            with blaming(where):
                if diorama.locate(place)[1]:
                    raise UserError("satasupe.not_a_cell")


def _check_among(where: str, text: str, options: tuple[str, ...]) -> None:
    with blaming(where):
        if text not in options:
            raise UserError("satasupe.not_one_of", text=text, options="、".join(options))


def repeated(names: list[str]) -> str:
    """The first name that is there twice, in any width or case."""
    seen = set()
    for name in names:
        if plain(name).upper() in seen:
            return name
        seen.add(plain(name).upper())
    return ""


def once_each(names: list[str]) -> None:
    if name := repeated(names):
        raise fault("satasupe.twice", name=name)
