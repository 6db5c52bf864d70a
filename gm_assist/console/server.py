"""The HTTP server in front of the console."""

import logging
import socket
import threading
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.server import TcpWSGIServer, create_server

_THREADS = 12  # each open play page holds one, and a browser makes six requests at a time


def serve_until(stop: threading.Event, app: Flask, listener: socket.socket) -> None:
    """waitress's own loop ends only on Ctrl+C."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server = create_server(app, channels, sockets=[listener], threads=_THREADS)
    assert isinstance(server, TcpWSGIServer)
    try:
        while not stop.is_set():
            wasyncore.loop(timeout=1, map=channels, count=1)
    finally:
        # Requests in hand, the button's among them, get their answers. A play page's long wait is dropped.
        logging.getLogger("waitress").setLevel(logging.CRITICAL)
        server.task_dispatcher.shutdown(timeout=2)
        wasyncore.loop(timeout=0, map=channels, count=1)
        wasyncore.close_all(channels)
