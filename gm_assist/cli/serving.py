"""The poller and the console, until Ctrl+C or the console's own button."""

import logging
import socket
import threading
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from flask import Flask
from waitress import wasyncore
from waitress.server import TcpWSGIServer, create_server

from gm_assist.campaign.home import Home
from gm_assist.campaign.poller import polling
from gm_assist.cli.output import say
from gm_assist.console import create_app
from gm_assist.messages import UserError

HOST = "127.0.0.1"
_THREADS = 12  # each open play page holds one, and a browser makes six requests at a time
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
        port, app = listener.getsockname()[1], create_app(home)
        stack.callback(_forget, note)
        with suppress(OSError):  # without it, a second start is only refused
            note.write_text(str(port), encoding="ascii")
        url = f"http://{HOST}:{port}/{page}"
        say("console.serving", url=url)
        if browser:  # some browsers' commands return only when the browser closes
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        _run(app, listener)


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


def _run(app: Flask, listener: socket.socket) -> None:
    """waitress's own loop ends only on Ctrl+C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server = create_server(app, channels, sockets=[listener], threads=_THREADS)
    assert isinstance(server, TcpWSGIServer)
    asked_to_quit = threading.Event()
    app.extensions["quit"] = asked_to_quit.set
    try:
        while not asked_to_quit.is_set():
            wasyncore.loop(timeout=1, map=channels, count=1)
    finally:
        # Requests in hand, the button's among them, get their answers. A play page's long wait is dropped.
        logging.getLogger("waitress").setLevel(logging.CRITICAL)
        server.task_dispatcher.shutdown(timeout=2)
        wasyncore.loop(timeout=0, map=channels, count=1)
        wasyncore.close_all(channels)
