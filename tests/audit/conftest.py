import pytest

from tests.audit.played import busy, classic, free, old, old_satasupe, quick, satasupe  # noqa: F401


@pytest.fixture(params=["old", "quick", "classic"])
def honest(request):
    return request.getfixturevalue(request.param)
