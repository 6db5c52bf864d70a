"""The examples in docs/open-table.md are understood."""

import re
from pathlib import Path

import pytest

from gm_assist.thread.open_table import find_asks, pending_dice

PAGE = (Path(__file__).parents[3] / "docs/open-table.md").read_text(encoding="utf-8")
ASKS = PAGE[PAGE.index("| ask |") : PAGE.index("A check or a table")]
EXAMPLES = [
    *(
        ask
        for cell in re.findall(r"^\|.*?\|(.*?)\|", ASKS, re.MULTILINE)
        for ask in re.findall("`(.*?)`", cell)
    ),
    *re.findall("```post\n(.*?)```", PAGE, re.DOTALL),
]


@pytest.mark.parametrize("text", EXAMPLES)
def test_an_example_asks_or_rolls(text):
    found, dice = find_asks(text, 100), pending_dice(text)
    assert found.asks or dice.dice
    assert not (found.problems or dice.problems)
    assert bool(found.doubts) == ("どちら" in text)
