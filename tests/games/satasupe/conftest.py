import pytest

from gm_assist.rules.engine import Choose
from gm_assist.scenarios import build_game, read_scenario
from gm_assist.thread.run import Run


@pytest.fixture(scope="session")
def game():
    return build_game(read_scenario("satasupe"), "satasupe")


@pytest.fixture
def opened(game):
    """The bundled scenario at a scene's first question to the players."""

    def at(scene):
        run = Run(game)
        run.amend("場面", scene)
        while not isinstance(run.question, Choose):
            run.answer(run.question.key, game.menu(run.state, run.question).suggestion)
        return run

    return at
