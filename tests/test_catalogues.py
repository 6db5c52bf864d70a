import re
from string import Formatter

import pytest

from gm_assist.i18n import CATALOGUES, PACKAGE, catalogue, translate
from gm_assist.messages import message

AREAS = sorted({path.stem for folder in CATALOGUES for path in folder.glob("*/*.toml")})
USE = re.compile(r"""\b(?:message|Message|say|t|[A-Z]\w*Error)\(\s*["']([a-z_]+)\.([a-z0-9_]+)["']\s*[,)]""")


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("area", AREAS)
def test_both_languages_have_the_same_entries_and_placeholders(area):
    english, japanese = (
        {key: placeholders(text) for key, text in catalogue(language, area).items()}
        for language in ("en", "ja")
    )
    if area == "campaign":  # a stored note comes in both languages, and each catalogue picks its own
        assert (english.pop("noted"), japanese.pop("noted")) == ({"en"}, {"ja"})
    assert english == japanese


def test_every_key_in_the_source_has_an_entry():
    sources = [path for suffix in ("py", "html") for path in PACKAGE.rglob(f"*.{suffix}")]
    used = {found for path in sources for found in USE.findall(path.read_text(encoding="utf-8"))}
    assert used
    assert {
        (area, key) for area, key in used if area not in AREAS or key not in catalogue("en", area)
    } == set()


def test_braces_in_a_value_stay_text():
    assert "{name}" in translate(message("campaign.missing", name="{name}"), "en")
