"""The poller and the console, until Ctrl+C."""

import logging
import socket
import threading
import webbrowser
from contextlib import closing, suppress
from urllib.parse import quote

from waitress.server import create_server

from gm_assist.campaign.home import Home
from gm_assist.campaign.poller import polling
from gm_assist.cli.output import say
from gm_assist.console import create_app
from gm_assist.messages import UserError

HOST = "127.0.0.1"
_THREADS = 12  # each open play page holds one, and a browser makes six requests at a time


def serve(home: Home, port: int | None, browser: bool, campaign: str | None = None) -> None:
    """Opens the browser at `campaign`, if one is named."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    port = home.config.console.port if port is None else port
    with suppress(KeyboardInterrupt), polling(home), _listening(port) as listener:
        url = f"http://{HOST}:{listener.getsockname()[1]}/" + (f"c/{quote(campaign)}" if campaign else "")
        with closing(create_server(create_app(home), sockets=[listener], threads=_THREADS)) as server:
            say("console.serving", url=url)
            if browser:  # some browsers' commands return only when the browser closes
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
            server.run()


def _listening(port: int) -> socket.socket:
    """Our own socket: waitress sets SO_REUSEADDR, with which Windows shares a taken port without a word."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise UserError("console.port_taken", port=port) from error
