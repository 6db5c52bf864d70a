"""`serve`, in a thread of the test's own process."""

import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import Queue
from urllib.parse import urlsplit

import click
import httpx
import pytest

from gm_assist.campaign.config import Config
from gm_assist.campaign.home import Home
from gm_assist.campaign.poller import polling
from gm_assist.cli import serving
from gm_assist.messages import UserError


def serve(root, usual_port=0):
    config = Config.model_validate({"console": {"port": usual_port}})
    with click.Context(click.Command("serve")), Home(root, config) as home:
        serving.serve(home, None, browser=True)


def post(url, **form):
    return httpx.post(url, data=form, trust_env=False, timeout=60).json()


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


@pytest.fixture
def opened(monkeypatch):
    """The addresses that a browser was asked to open."""
    addresses = Queue()
    monkeypatch.setattr(serving.webbrowser, "open", addresses.put)
    return addresses


@pytest.fixture
def running(tmp_path, opened):
    @contextmanager
    def run(usual_port=0):
        with ThreadPoolExecutor(1) as pool:
            done, url = pool.submit(serve, tmp_path, usual_port), opened.get(timeout=60)
            try:
                yield url
            finally:
                assert "has quit" in post(f"{url}quit")["html"]
                done.result(timeout=60)

    return run


def test_quitting_answers_first_and_frees_the_port_and_the_home(running, tmp_path):
    with running() as url:
        pass
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(url).port))
    with polling(Home(tmp_path)):
        assert not (tmp_path / "serve.port").exists()


def test_a_second_start_opens_the_running_console(running, opened, tmp_path):
    with running() as url:
        serve(tmp_path)
        assert opened.get_nowait() == url
        assert httpx.get(url, trust_env=False).status_code == 200


def test_a_rehearsal_leaves_the_home_empty_and_ends_with_the_next_or_with_the_console(running, tmp_path):
    with running() as url:
        first, second = (post(f"{url}rehearse", scenario=each)["go"] for each in ("free", "tutorial"))
        assert "パン屋の地下室" in httpx.get(second, trust_env=False, timeout=60).text
        assert not is_listening(first)
        assert "error" in post(f"{url}rehearse", scenario=str(tmp_path / "any.toml"))
    assert not is_listening(second) and Home(tmp_path).names() == []


def test_neither_a_crashs_note_nor_another_program_on_the_usual_port_is_in_the_way(running, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        (tmp_path / "serve.port").write_text(str(taken), encoding="ascii")
        with running(taken) as url:
            assert urlsplit(url).port != taken


def test_a_copy_that_holds_the_home_with_no_console_is_named(monkeypatch, tmp_path, opened):
    monkeypatch.setattr(serving, "_PATIENCE", 0.3)
    with polling(Home(tmp_path)), pytest.raises(UserError, match="already_serving"):
        serve(tmp_path)
    assert opened.empty()
