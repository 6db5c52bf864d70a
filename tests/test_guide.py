"""The Japanese README and guide name real buttons, and their examples are real."""

import re
import tomllib
from pathlib import Path
from textwrap import dedent

import pytest

from gm_assist.thread.open_table import find_asks

ROOT = Path(__file__).parents[1]
README, GUIDE = ((ROOT / name).read_text(encoding="utf-8") for name in ("README.ja.md", "docs/guide.ja.md"))


def test_each_name_in_brackets_is_the_consoles():
    labels = {
        label.partition(":")[0]  # 有効: {value}
        for path in ROOT.glob("gm_assist/**/locale/ja/*.toml")
        for label in tomllib.loads(path.read_text(encoding="utf-8")).values()
    }
    named = set(re.findall("［(.*?)］", README + GUIDE))
    assert named and named - labels == set()


@pytest.mark.parametrize("text", re.findall(r"^\|.*\| `(.*)` \|$", GUIDE, re.MULTILINE))
def test_an_example_is_one_ask_with_nothing_to_confirm(text):
    found = find_asks(text, 100)
    assert len(found.asks) == 1 and not found.problems and not found.doubts


def test_the_excerpt_is_the_demos(cli):
    words, excerpt = re.search(r"`(demo .*?)`.*?\n\n(.*?)\n\n(?! )", README, re.DOTALL).groups()
    assert dedent(excerpt) in cli(*words.split()).stdout
