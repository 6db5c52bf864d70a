import os
import signal
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from flask import Flask
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from gm_assist.campaign.storing.keys import Keys
from gm_assist.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A run in the background ignores Ctrl+C, and so would the programs that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, default=12, help="How often the crash test kills the program.")
    parser.addoption("--steps", type=int, default=240, help="How many steps the state machine takes.")


@pytest.fixture(scope="session", autouse=True)
def work_done_once(tmp_path_factory):
    """Else each test compiles the console's pages again, and hashes the same seeded chain of keys."""
    chains, down_from = {}, Keys._down_from

    def remembered(keys, key, count):
        if (wanted := (keys.public, key, count)) not in chains:
            if len(chains) == 40:
                del chains[next(iter(chains))]
            chains[wanted] = down_from(keys, key, count)
        return chains[wanted]

    pages = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("pages")))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Keys, "_down_from", remembered)
        patch.setattr(Flask, "jinja_environment", partial(Flask.jinja_environment, bytecode_cache=pages))
        yield


@pytest.fixture(scope="session")
def outside():
    """Other people's captures and test vectors, which the project does not carry."""
    folder = os.environ.get("GM_ASSIST_OUTSIDE_DATA")
    if not folder:
        pytest.skip("GM_ASSIST_OUTSIDE_DATA does not name the folder of outside data")
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path):
    """Runs a command in English, with a home of its own. A traceback fails the test."""

    def run(*arguments, stdin=None):
        environment = {"GM_ASSIST_HOME": str(tmp_path / "home"), "GM_ASSIST_LANG": "en"}
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(main, words, input=stdin, env=environment, catch_exceptions=False)

    return run


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """A worker is sent this folder's path in UTF-8, and dies reading a Japanese one as cp932."""
    os.environ["PYTHONIOENCODING"] = "utf-8"


def pytest_sessionstart(session):
    if hasattr(session.config, "workerinput"):  # programs that a test starts keep the system's encoding
        del os.environ["PYTHONIOENCODING"]
