"""The scenario that a form names: a bundled one, a saved one, a campaign's own copy, or an upload."""

import unicodedata
from functools import cache
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from flask import request

from gm_assist.campaign.doing.revising import current_scenario
from gm_assist.console.web import beside, home, t, typed, uploads
from gm_assist.messages import UserError
from gm_assist.scenarios import bundled, parse_scenarios, read_saved, read_scenario, saved_scenarios

UPLOAD = "upload:"
OF_CAMPAIGN = "campaign:"
SAVED_ONE = "saved:"
_ROSTERS = (".csv", ".tsv", ".txt")


class Upload(NamedTuple):
    name: str
    content: bytes
    scenarios: list[dict[str, Any]]  # with the rows of its rosters in it; several, if it is a bundle


@cache
def bundled_titles(*games: str) -> dict[str, str]:
    """The default first."""
    found = {name: read_scenario(name) for name in sorted(bundled(), key=lambda name: name != "castle")}
    return {
        name: data["title"]
        for name, data in found.items()
        if not games or data.get("game", "dungeon") in games
    }


def saved_titles(*games: str) -> dict[str, str]:
    return {
        SAVED_ONE + each.name: t("editor.saved_one", title=each.title, name=each.name)
        for each in saved_scenarios(home().root)
        if not each.unreadable and (not games or each.game in games)
    }


def asked_first(choices: dict[str, str]) -> dict[str, str]:
    """The one that the page's address names comes first."""
    return dict(sorted(choices.items(), key=lambda pair: pair[0] != request.args.get("scenario")))


def titles(*games: str) -> dict[str, str]:
    return asked_first(bundled_titles(*games) | saved_titles(*games))


def campaign_scenario(name: str) -> dict[str, Any]:
    """As it is now played, with the campaign's settings in it."""
    with home().open(name).transaction() as tx:
        return tx.campaign.library.as_played(current_scenario(tx))


def scenario_field() -> str:
    return "scenario_file" if typed("scenario") == UPLOAD else "scenario"


def chosen_scenario(default: str = "") -> tuple[dict[str, Any], str]:
    """Its data, and what messages call it. A form never names a path."""
    choice = request.values.get("scenario", default)
    name = choice.partition(":")[2]
    with beside(scenario_field()):
        if choice in bundled():
            return read_scenario(choice), choice
        if choice.startswith(SAVED_ONE):
            return read_saved(home().root, name), f"{name}.toml"
        if choice.startswith(OF_CAMPAIGN):
            return campaign_scenario(name), name
        upload = one_upload("scenario_file")
        return upload.scenarios[-1], upload.name


def one_upload(field: str) -> Upload:
    first, *others = every_upload(field)
    if others:
        raise UserError("editor.one_toml")
    return first


def every_upload(field: str) -> list[Upload]:
    """The scenarios among a field's files, each with the CSV rosters that it names."""
    if not (files := list(uploads(field))):
        raise UserError("setup.file_needed")
    rosters = {_file_name(name): data for name, data in files if _is_roster(name)}
    unused = set(rosters)

    def read(name: str, content: bytes) -> Upload:
        def roster(path: str) -> bytes:
            if _file_name(path) not in rosters:
                raise UserError("editor.csv_missing", name=name, csv=path)
            unused.discard(_file_name(path))
            return rosters[_file_name(path)]

        return Upload(name, content, parse_scenarios(content, name, roster))

    if not (found := [read(name, content) for name, content in files if not _is_roster(name)]):
        raise UserError("editor.one_toml")
    if unused:
        raise UserError("editor.csv_unused", name=found[0].name, csv=min(unused))
    return found


def _is_roster(name: str) -> bool:
    """Notepad adds .txt to a scenario's name."""
    return name.lower().endswith(_ROSTERS) and not name.lower().endswith(".toml.txt")


def _file_name(path: str) -> str:
    """A browser sends no folder, and a Mac spells kana in its own way."""
    return unicodedata.normalize("NFC", PureWindowsPath(path).name).casefold()
