"""A new campaign: the form, and the opening post as the form would have it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from flask import Blueprint, render_template, url_for

from gm_assist.boards.address import parse_address
from gm_assist.campaign.creating import Plan, create
from gm_assist.campaign.profiles import read_profile
from gm_assist.console.choosing import chosen_scenario, scenario_field, titles
from gm_assist.console.rule_fields import house_fields, play_fields
from gm_assist.console.web import Answer, beside, home, shown, typed
from gm_assist.messages import UserError
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios import build_game, read_scenario, with_settings
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.game import Game
from gm_assist.thread.hashing import fingerprint
from gm_assist.thread.record.house import announce
from gm_assist.thread.trips import FAMILIES
from gm_assist.wording import shipped_words

pages = Blueprint("setup", __name__)


class Form:
    """The rules and the state belong to one scenario, `basis`. What was typed for another is ignored."""

    def __init__(self, scenario: Mapping[str, Any], source: str) -> None:
        self.scenario, self.source, self.basis = scenario, source, fingerprint(scenario)
        with beside(scenario_field()):
            plain = build_game(scenario, source)
        self.play_fields, self.house_fields = play_fields(_play(plain)), house_fields(plain)
        self.settings = {
            field.path: text
            for field in (*self.play_fields, *self.house_fields)
            if (text := self._typed(field.path)) not in ("", field.value)
        }
        self.game = self._with_settings()
        self.state_fields = self.game.fields(state := self.game.start())
        self.state = {f.name: text for f in self.state_fields if (text := self._typed(f"state.{f.name}"))}
        for name, text in self.state.items():
            with beside(f"state.{name}"):
                self.game.amend(state, name, text)

    def _typed(self, name: str) -> str:
        return typed(name) if typed("basis") == self.basis else ""

    def _with_settings(self) -> Game[Any]:
        """Settings are added one by one, to find the field at fault."""
        game, so_far = build_game(self.scenario, self.source), {}
        for path, text in self.settings.items():
            so_far[path] = text
            with beside(path):
                if path.startswith("play.anchors."):
                    if anchor_for(
                        text, _play(game), "choice" if path.endswith("choice") else "roll"
                    ).absolute:
                        raise UserError("campaign.absolute_anchor", anchor=text)
                game = build_game(with_settings(self.scenario, so_far), self.source)
        return game

    @property
    def opening(self) -> str:
        return "\n".join([self.game.title, *self.game.introduce(shipped_words()), announce(_play(self.game))])

    @property
    def shows_hidden_number(self) -> bool:
        """Whether the board's trips are short enough for a reader to work the number out."""
        play = _play(self.game)
        with suppress(UserError):
            profile = read_profile(home(), address := parse_address(typed("url")))
            short = (
                profile.trip_length == 10 if profile else (typed("family") or address.family) == "shitaraba"
            )
            return short and play.hidden == "digits" and play.chance.startswith("trip")
        return False


def _play(game: Game[Any]) -> PlayRules:
    return home().config.play.model_copy(update=game.play.model_dump(exclude_unset=True))


@pages.get("/new")
def new() -> str:
    form = Form(read_scenario("castle"), "castle")
    return render_template("setup.html", form=form, titles=titles(), families=FAMILIES, gm=home().config.gm)


@pages.post("/new/preview")
def preview() -> Answer:
    return shown("setup_rules.html", form=Form(*chosen_scenario()))


@pages.post("/new")
def start() -> Answer:
    with beside("name"):
        home().require_free(typed("name"))
    form, family = Form(*chosen_scenario()), typed("family") if typed("family") in FAMILIES else None
    plan = Plan(
        typed("url"), form.scenario, form.source, form.settings, form.state, family, bool(typed("offline"))
    )
    with beside("url", exists="name", **dict.fromkeys(("no_comma", "no_seconds", "no_dice"), "play.chance")):
        campaign = create(home(), typed("name"), plan)
    return {"go": url_for("play.page", name=campaign.name)}
