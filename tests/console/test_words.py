"""The keys that templates put together as they run, which no search of the source finds."""

from typing import get_args, get_type_hints

import pytest

from gm_assist.campaign.doing.decisions import _WORDS, Decision
from gm_assist.campaign.exports import FORMATS
from gm_assist.campaign.storing.models import Intent
from gm_assist.campaign.view import Phase
from gm_assist.games.dungeon.rules.effects import ORDER
from gm_assist.i18n import LANGUAGES, catalogue
from gm_assist.rules.play import PlayRules

PLAY = {
    name: get_args(field.annotation) for name, field in PlayRules.model_fields.items() if name != "anchors"
}
UNNAMED_PARTS = ("base", "table", "lead", "retries", "once", "curse", "blessing", "frenzy")
NEEDED = {
    "console": [
        *(f"ask_{kind}" for kind in get_args(get_type_hints(Decision)["kind"]) if kind != "doubt"),
        *(f"phase_{phase}" for phase in get_args(Phase) if phase != "finished"),
        *(f"{place}_{outcome}" for place in ("phase", "now") for outcome in ("cleared", "game_over")),
        *(f"as_{kind}" for kind in FORMATS),
    ],
    "decision": [*_WORDS, *get_args(get_type_hints(Decision)["kind"])],
    "work": [f"is_{kind}" for kind in get_args(Intent.model_fields["kind"].annotation)],
    "tracker": [*(f"effect_{effect}" for effect in ORDER), *(f"part_{source}" for source in UNNAMED_PARTS)],
    "setup": [*PLAY, *(f"{name}_{choice}" for name, choices in PLAY.items() for choice in choices)],
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("area", NEEDED)
def test_every_case_has_its_words(language, area):
    assert set(NEEDED[area]) - set(catalogue(language, area)) == set()
