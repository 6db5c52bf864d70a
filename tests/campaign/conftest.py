from contextlib import ExitStack
from itertools import count
from types import SimpleNamespace

import pytest

from gm_assist.campaign.sending import outbox
from tests.harness import table_at


@pytest.fixture
def sit(tmp_path, monkeypatch):
    """Sets up a campaign whose opening is drafted."""
    monkeypatch.setattr(outbox, "_READ_BACKS", (0,))
    homes = (tmp_path / f"卓{number}" for number in count())
    with ExitStack() as stack:
        yield lambda *arguments, **named: stack.enter_context(table_at(next(homes), *arguments, **named))


@pytest.fixture
def table(sit):
    """A campaign that waits for the reply to its first roll."""
    table = sit()
    table.approve()
    return table


@pytest.fixture(params=["dat", "shitaraba"])
def protocol(request):
    return request.param


@pytest.fixture
def hurry(monkeypatch):
    """Puts a table on the board's clock, which then moves on where the outbox would sleep."""

    def put(table):
        def sleep(seconds):
            table.evening.time += seconds

        monkeypatch.setattr(outbox, "time", SimpleNamespace(sleep=sleep))
        table.campaign.clock = table.evening
        return table

    return put
