"""The house rules: a scenario's `[rules]`."""

from typing import Literal

from gm_assist.games.satasupe.rules.model import Frozen


class HouseRules(Frozen):
    morale_pool: Literal["body", "mind"] = "body"
    """The points whose fall to half calls for モラル判定."""
    cover_stacks: bool = False
    """A wall's corner and darkness each add their 遮蔽."""
    counters: Literal["free", "once", "action"] = "free"
    """反応攻撃 is unlimited, once a round, or needs and spends the round's action."""
    charge_from_melee: bool = False
    passengers_ram: bool = True
    modosu_moves_allies: bool = True
    opposite_sexes_only: bool = True
    shared_language_needed: bool = True
    pinning: bool = True
    """無言で押し倒す is allowed."""
    control_of_players: bool = True
    """お願い may be made of a player character."""
    lover_penalty_stacks: bool = True
    """A target with a 恋人 is +3, being a トリコ too, and not +2."""
    breakup_difficulty: Literal["love", "nine"] = "love"
    """別れ is at the トリコ's 恋愛 + 5, or at 9."""
