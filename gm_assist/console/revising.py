"""A scenario revised in mid-campaign: as a whole, once the GM has seen what changes, or by one new entry."""

from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from flask import Blueprint, abort, render_template, request, url_for

from gm_assist.campaign.campaign import Campaign
from gm_assist.campaign.doing.decisions import decide
from gm_assist.campaign.doing.revising import current_scenario, proposal, revise
from gm_assist.campaign.view import View, view
from gm_assist.console.choosing import UPLOAD, chosen_scenario, one_upload, saved_titles, scenario_field
from gm_assist.console.editor import with_entry, words, working_copy
from gm_assist.console.web import Answer, beside, home, regardless, shown, t, typed
from gm_assist.messages import UserError, message
from gm_assist.scenarios.differences import differences, touch_rules
from gm_assist.thread.hashing import fingerprint
from gm_assist.thread.text import one_line

pages = Blueprint("revising", __name__, url_prefix="/c/<name>/revise")
SECTIONS = ("enemies", "npcs", "items", "events", "party")
# By the question that the GM is asked: where its answer is written, and what the new entry starts with.
_ASKED_FOR: dict[str, tuple[str, dict[str, str]]] = {
    "any_battle": ("enemies", {}),
    "any_npc": ("npcs", {}),
    "any_item": ("items", {}),
    "any_good": ("events", {"kind": "good"}),
    "any_bad": ("events", {"kind": "bad"}),
}
_MOST_LISTED = 200


@pages.app_template_global()
def asked_for(seen: View) -> tuple[str, dict[str, str]]:
    is_asked = seen.question and seen.decision and seen.decision.kind == "rules"
    return _ASKED_FOR.get(seen.question.key if is_asked and seen.question else "", ("", {}))


@pages.get("")
def page(name: str) -> str:
    seen = view(home().open(name))
    choices = saved_titles(seen.game.name)
    chosen = request.args.get("scenario", "")
    return render_template(
        "revise.html",
        seen=seen,
        choices=choices,
        chosen=chosen if chosen in choices else "",
        sections=SECTIONS,
    )


@pages.post("/edit")
def edit(name: str) -> Answer:
    seen = view(home().open(name))
    at = f"dungeon.areas.{seen.state.area}" if seen.game.name == "dungeon" else abort(404)
    return {"go": url_for("editor.page", name=working_copy.checked_out(name), at=at)}


def _offered() -> tuple[list[dict[str, Any]], str]:
    """The last is the revision. Any before it came in the same bundle."""
    if typed("scenario") == UPLOAD:
        upload = one_upload("scenario_file")
        return upload.scenarios, upload.name
    data, source = chosen_scenario()
    return [data], source


@pages.post("")
def take_up(name: str) -> Answer:
    """The form sends back the fingerprint of what was shown, so nothing unseen is taken up."""
    from gm_assist.simulate.outlook import outlook

    campaign = home().open(name)
    if "show" in request.args and typed("scenario") == UPLOAD and not request.files.get("scenario_file"):
        return {}
    with beside(scenario_field(), too_long="reason"):
        (*earlier, data), source = _offered()
        if typed("shown") == fingerprint(data) and "show" not in request.args:
            return _revise(campaign, data, source, earlier)
        if not (change := proposal(campaign, data, source)):
            return shown("revise_changes.html", stamp=fingerprint(data), supplies=True)
    found = list(differences(*change.as_data))
    is_dungeon = change.new.name == "dungeon"
    said = [
        words.of_difference(d) if is_dungeon else d.said(" › ".join(d.place)) for d in found[:_MOST_LISTED]
    ]
    return shown(
        "revise_changes.html",
        stamp=fingerprint(data),
        supplies=False,
        changes=list(zip(found, said, strict=False)),
        more=len(found) - len(said),
        chances=outlook((change.old, change.state), (change.new, change.carried))
        if touch_rules(found)
        else None,
    )


def _revise(
    campaign: Campaign, data: Mapping[str, Any], source: str, earlier: list[dict[str, Any]]
) -> Answer:
    def act(serial: int) -> None:
        how = revise(campaign, serial, data, source, one_line(typed("reason")), earlier)
        with campaign.transaction() as tx:
            tx.tell(message(f"cli.revised_{how}"))

    regardless(campaign, act)
    return {"go": url_for("play.page", name=campaign.name)}


@pages.get(f"/<any({', '.join(SECTIONS)}):section>")
def entry_form(name: str, section: str) -> str:
    seen = view(home().open(name))
    if seen.game.name != "dungeon":
        abort(404)
    wanted, start = asked_for(seen)
    is_wanted = wanted == section
    return render_template(
        "revise_entry.html", seen=seen, section=section, start=start if is_wanted else {}, is_wanted=is_wanted
    )


@pages.post(f"/<any({', '.join(SECTIONS)}):section>")
def write_one(name: str, section: str) -> Answer:
    campaign = home().open(name)
    with campaign.transaction() as tx:
        scenario = current_scenario(tx)
    data, called = with_entry(scenario, section, request.form)
    entry = data[section][-1]

    def place_it(dungeon: dict[str, Any]) -> None:
        for area in dungeon["areas"]:
            if area["name"] == typed("area") and typed("role") == "boss":
                area["boss"] = called
            elif area["name"] == typed("area"):
                area["monsters"] = [*area.get("monsters", []), called]

    def add_it(dungeon: dict[str, Any]) -> None:
        dungeon.setdefault(section, []).append(deepcopy(entry))
        place_it(dungeon)

    place_it(data)
    answer = _revise(campaign, data, t("revise.title"), [])
    working_copy.keep_in_step(name, add_it)
    if (
        typed("answer")
        and asked_for(seen := view(campaign))[0] == section
        and called in _entries(seen, section)
    ):
        with suppress(UserError):  # it is written, and the question is still there to be answered
            decide(campaign, seen.serial, called)
    return answer


def _entries(seen: View, section: str) -> list[str]:
    """Those in force, which a revision that waits is not."""
    return [entry.name for entry in getattr(seen.game.scenario, section)]
