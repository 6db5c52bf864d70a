"""No parser crashes. That none slows down faster than its input grows is in the benchmark."""

import pytest

from tests.harness.parsers import PARSERS, pumps


@pytest.mark.parametrize("name", PARSERS)
def test_a_sound_input_is_read_and_a_damaged_one_read_or_refused(name):
    parse, sample = PARSERS[name]
    assert parse(sample)
    for pumped in pumps(name, 60):
        for times in (0, 2, 1200):
            pumped(times)
