"""The points on which the rulebook is silent or torn: a scenario's `[rules]` table."""

from typing import Literal

from pydantic import Field

from gm_assist.rules.written import Written


class HouseRules(Written):
    turn_limit: int = Field(default=20, ge=1, le=200)
    """The game is over when this turn ends without a clear."""
    check_rate: int = Field(default=50, ge=0, le=100)
    """The rate of every check, before skills and modifiers."""
    roll_sure_checks: bool = True
    """A check at 0% or 100% is still rolled, since 01 succeeds and 00 fails."""
    event_overflow: Literal["clamp", "wrap"] = "clamp"
    """A modified event roll outside 0–9 stops at the end of the table, or wraps around."""
    excess_progress: Literal["lost", "carried"] = "lost"
    """Progress beyond an area's length is lost, or carried into the next area."""
    fixed_event: Literal["same_turn", "next_turn"] = "same_turn"
    """The boss and the fixed event follow in the turn that fills the progress, or take the next turn."""
    rounding: Literal["up", "down"] = "up"
    """How half of the subs' total is rounded."""
    weapons: Literal["main", "all", "none"] = "main"
    """Whose weapons count. The main's is added whole; with `all`, the subs' are halved with their stats."""
    stages: Literal["never", "bosses", "always"] = "never"
    """Which battles go stage by stage, each skill chosen in its window. At the classic pace, all do."""
    auto_skills: Literal["danger", "always", "never"] = "danger"
    """Outside stages, when unnamed limited skills are used. danger: a boss, a rematch, or a last stand."""
    skills_return: Literal["never", "area"] = "never"
    """Whether clearing an area gives back the uses of limited skills."""
    sanity: int = Field(default=4, ge=1, le=20)
    """Each character's sanity, unless the character has a figure of its own."""
    panic_at: int = Field(default=1, ge=1, le=21)
    """Points lost that bring 恐慌: event rolls -1."""
    madness_at: int = Field(default=2, ge=1, le=21)
    """Points lost that bring 狂気: event rolls -2."""
    frenzy_at: int = Field(default=3, ge=1, le=21)
    """Points lost that bring 暴走: event rolls -3, and the final battle rate +10."""
    states: Literal["add", "worst"] = "add"
    """Different states in the party add up, or only the worst counts."""
    payer: Literal["players", "auto", "random"] = "players"
    """Who pays for a retry or a flight: the players' choice, whoever it hurts least, or one at random."""
    retry_bonus: int = Field(default=10, ge=0, le=100)
    """What each retry adds to checks and battles."""
    retry_lasts: Literal["campaign", "area"] = "campaign"
    """How long that bonus lasts."""
    sanity_gone: Literal["party", "anyone"] = "party"
    """A defeat ends the game when the whole party has no sanity left, or when anyone has none."""
