"""The poller and the console, until Ctrl+C or the console's own button."""

import secrets
import socket
import threading
import time
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

from flask import Flask

from gm_assist.campaign.config import Console
from gm_assist.campaign.home import Home
from gm_assist.campaign.poller import polling
from gm_assist.cli.output import say
from gm_assist.cli.rehearsal import staged, usual_board
from gm_assist.console import create_app
from gm_assist.console.lobby import Host
from gm_assist.console.server import serve_until
from gm_assist.messages import UserError

HOST = "127.0.0.1"
_PATIENCE = 10  # seconds for another copy to finish starting or stopping


def serve(home: Home, port: int | None, browser: bool, campaign: str | None = None) -> None:
    """Opens the browser at `campaign`, if one is named. A second start on a home opens its console."""
    page, note = f"c/{quote(campaign)}" if campaign else "", home.folder() / "serve.port"
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if running := _claim(home, note, stack):
            url = f"http://{HOST}:{running}/{page}"
            say("serving.already_running", url=url)
            if browser:
                webbrowser.open(url)
            return
        _forget(note)
        listener = stack.enter_context(_listening(port, home.config.console.port))
        port, stop = listener.getsockname()[1], threading.Event()
        rehearsals = Rehearsals(f"http://{HOST}:{port}", home.config.console)
        stack.callback(rehearsals.end)
        app = create_app(home, Host(quit=stop.set, rehearse=rehearsals.start))
        stack.callback(_forget, note)
        with suppress(OSError):  # without it, a second start is only refused
            note.write_text(str(port), encoding="ascii")
        url = f"http://{HOST}:{port}/{page}"
        say("console.serving", url=url)
        if browser:  # some browsers' commands return only when the browser closes
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        serve_until(stop, app, listener)


class Rehearsals:
    """One at a time, each with a home, a poller and a console of its own."""

    def __init__(self, real_console: str, settings: Console) -> None:
        self._real_console, self._settings = real_console, settings
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._worker = ThreadPoolExecutor(1)

    def start(self, scenario: str) -> str:
        """Gives the address of its play page."""
        with self._lock, ExitStack() as stack:
            self._stop.set()
            self._stop = stop = threading.Event()
            seed = secrets.randbelow(10**6)
            stage = stack.enter_context(staged(scenario, usual_board(scenario), seed, {}, in_real_time=True))
            stage.home.config = stage.home.config.model_copy(update={"console": self._settings})
            stack.enter_context(polling(stage.home))
            stack.enter_context(stage.bots_playing())
            listener = stack.enter_context(_listening(0, 0))
            app = create_app(stage.home, Host(quit=stop.set, real_console=self._real_console))
            address = f"http://{HOST}:{listener.getsockname()[1]}/c/{stage.campaign.name}"
            self._worker.submit(self._hold, stack.pop_all(), app, listener, stop)
            return address

    @staticmethod
    def _hold(stack: ExitStack, app: Flask, listener: socket.socket, stop: threading.Event) -> None:
        with stack:
            serve_until(stop, app, listener)

    def end(self) -> None:
        with self._lock:
            self._stop.set()
            self._worker.shutdown()


def _claim(home: Home, note: Path, stack: ExitStack) -> int | None:
    """Starts polling, or else gives the port of the copy that already is."""
    deadline = time.monotonic() + _PATIENCE
    while True:
        try:
            stack.enter_context(polling(home))
            return None
        except UserError as error:
            if error.message.key != "campaign.already_serving" or time.monotonic() > deadline:
                raise
        with suppress(OSError, ValueError, OverflowError):
            port = int(note.read_bytes())
            socket.create_connection((HOST, port), timeout=1).close()
            return port
        time.sleep(0.1)


def _forget(note: Path) -> None:
    with suppress(OSError):
        note.unlink()


def _listening(asked: int | None, usual: int) -> socket.socket:
    """Our own socket: waitress sets SO_REUSEADDR, with which Windows shares a taken port without a word."""
    for port in (usual, 0) if asked is None else (asked,):  # a double click cannot pass --port
        with suppress(OSError):
            return socket.create_server((HOST, port))
    raise UserError("console.port_taken", port=port)
