import pytest

from tests.audit.threads import Record1, Record2
from tests.harness import table_at


def played(folder, protocol, pace):
    settings = {"play.pace": pace, "areas[0].length": "7", "rules.check_rate": "55"}
    with table_at(folder, protocol, seed=3, settings=settings) as table:
        table.approve()
        table.reply("ksk", "おお", "21")
        table.finish()
        return Record2.of(table)


@pytest.fixture(scope="session")
def quick(tmp_path_factory):
    return played(tmp_path_factory.mktemp("quick"), "dat", "quick")


@pytest.fixture(scope="session")
def classic(tmp_path_factory):
    return played(tmp_path_factory.mktemp("classic"), "shitaraba", "classic")


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    return Record1.frozen("dungeon-half", tmp_path_factory.mktemp("old"))


@pytest.fixture(scope="session")
def old_satasupe(tmp_path_factory):
    return Record1.frozen("satasupe-finished", tmp_path_factory.mktemp("old"))


@pytest.fixture(params=["old", "quick", "classic"])
def honest(request):
    return request.getfixturevalue(request.param)
