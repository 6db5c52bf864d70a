"""A new campaign: the form, and what the GM should hear before it is made."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from flask import Blueprint, render_template, request, url_for

from gm_assist.boards.address import Address, parse_address
from gm_assist.boards.errors import BoardError
from gm_assist.campaign.creating import Plan, Survey, create, survey
from gm_assist.campaign.profiles import read_profile
from gm_assist.console.choosing import asked_first, chosen_scenario, scenario_field, titles
from gm_assist.console.editor import unwinnable
from gm_assist.console.rule_fields import house_fields, play_fields
from gm_assist.console.web import Answer, FieldError, beside, home, shown, t, typed
from gm_assist.messages import Message, UserError, message
from gm_assist.rules.play import PlayRules
from gm_assist.scenarios import build_game, with_settings
from gm_assist.thread.asking import anchor_for
from gm_assist.thread.game import Game
from gm_assist.thread.hashing import fingerprint
from gm_assist.thread.record.house import announce
from gm_assist.thread.trips import FAMILIES, LONG_KEY_BYTES, trip
from gm_assist.wording import shipped_words

pages = Blueprint("setup", __name__)
_SHORT = [family for family in FAMILIES if len(trip("k" * LONG_KEY_BYTES, family)) == 10]
# The commands' advice names settings by their keys. Here it names the field, and stands beside it.
_ABOUT_A_CHOICE = {
    "no_trips": "play.record",
    **dict.fromkeys(("trip_needs_record", "no_comma", "no_seconds", "no_dice"), "play.chance"),
}


class Form:
    """The rules and the state belong to one scenario, `basis`. What was typed for another is ignored."""

    def __init__(self, scenario: Mapping[str, Any], source: str) -> None:
        self.scenario, self.source, self.basis = scenario, source, fingerprint(scenario)
        self.url, self.family = request.values.get("url", "").strip(), typed("family")
        with beside(scenario_field()):
            plain = build_game(scenario, source)
        self.play_fields, self.house_fields = play_fields(_play(plain)), house_fields(plain)
        self.settings = {
            field.path: text
            for field in (*self.play_fields, *self.house_fields)
            if (text := self._typed(field.path)) not in ("", field.value)
        }
        if self.has_short_trips and "hidden" not in _play(plain).model_fields_set:
            self.settings.setdefault("play.hidden", "digest")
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
                is_anchor, is_choice = path.startswith("play.anchors."), path.endswith("choice")
                if is_anchor and anchor_for(text, _play(game), "choice" if is_choice else "roll").absolute:
                    raise UserError("campaign.absolute_anchor", anchor=text)
                game = build_game(with_settings(self.scenario, so_far), self.source)
        return game

    @property
    def plan(self) -> Plan:
        family = self.family if self.family in FAMILIES else None
        offline = bool(typed("offline"))
        return Plan(self.url, self.scenario, self.source, self.settings, self.state, family, offline)

    @property
    def introduction(self) -> str:
        lines = self.game.introduce(shipped_words(_play(self.game).templates))
        return "\n".join([*lines, announce(_play(self.game))]).strip("\n") if lines else ""

    @property
    def _address(self) -> Address | None:
        with suppress(UserError):
            return parse_address(self.url)
        return None

    @property
    def is_untried(self) -> bool:
        return self._address is not None and not read_profile(home(), self._address)

    @property
    def has_short_trips(self) -> bool:
        """Short enough for a reader to work a key's first digits out."""
        if not (address := self._address):
            return self.family in _SHORT
        profile = None if self.family else read_profile(home(), address)
        return profile.trip_length == 10 if profile else (self.family or address.family) in _SHORT

    @property
    def shows_hidden_number(self) -> bool:
        return self.has_short_trips and _play(self.game).needs_long_trips


def _play(game: Game[Any]) -> PlayRules:
    return home().config.play.model_copy(update=game.play.model_dump(exclude_unset=True))


@pages.get("/new")
def new() -> str:
    choices = asked_first({"free": ""} | titles() | {"free": t("setup.free")})
    form = Form(*chosen_scenario("free"))
    return render_template("setup.html", form=form, titles=choices, families=FAMILIES, gm=home().config.gm)


@pages.post("/new/preview")
def preview() -> Answer:
    return shown("setup_rules.html", form=Form(*chosen_scenario()))


@pages.post("/new")
def start() -> Answer:
    """A warning is shown first. The form then sends back which warnings the GM has read."""
    if typed("name"):
        with beside("name"):
            home().require_free(typed("name"))
    form = Form(*chosen_scenario())
    with _in_the_forms_words():
        found = survey(home(), form.plan)
    warnings = _warnings(form, found)
    stamp = fingerprint({"url": found.address.url, "said": [warning.key for warning in warnings]})
    if warnings and typed("despite") != stamp:
        return shown("setup_rules.html", form=form, warnings=warnings, stamp=stamp)
    with beside("url", exists="name"):
        campaign = create(home(), typed("name") or _name_for(found), form.plan, found)
    return {"go": url_for("play.page", name=campaign.name)}


@contextmanager
def _in_the_forms_words() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        entry = error.message.key.partition(".")[2]
        if entry in _ABOUT_A_CHOICE:
            raise FieldError(_ABOUT_A_CHOICE[entry], message(f"setup.refused_{entry}")) from error
        if not typed("url"):
            raise FieldError("url", message("setup.url_needed")) from error
        if entry != "archived" and (isinstance(error, BoardError) or entry.endswith("_url")):
            raise FieldError("url", message("setup.or_by_paste", why=error.message)) from error
        raise FieldError("url", error.message) from error


def _warnings(form: Form, found: Survey) -> list[Message]:
    """Those that a GM may want to stop for. The rest are told on the play page."""
    taken = [w for w in found.warnings if w.key in ("campaign.second_campaign", "campaign.same_thread")]
    why = unwinnable(with_settings(form.scenario, form.settings))
    return taken + ([message("setup.unwinnable", why=why)] if why else [])


def _name_for(found: Survey) -> str:
    title = re.sub(r"【[^】]*】", " ", found.update.title if found.update else "")
    return free_name(title if re.search(r"\w", title) else found.game.title)


def free_name(title: str) -> str:
    """As near to `title` as a campaign's name can be."""
    stem = " ".join(re.findall(r"\w[\w\-・]*", title))[:30].strip() or "安価スレ"
    for number in count(1):
        with suppress(UserError):
            home().require_free(name := f"{stem} {number}" if number > 1 else stem)
            break
    return name
