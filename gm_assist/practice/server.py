"""The practice board's socket, and the ways in which it misbehaves on demand."""

import socket
import struct
import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from gm_assist.practice.pages import page
from gm_assist.practice.site import Request, Response, Site

_EITHER = {"timeout", "reset", "500", "502", "503", "504", "429", "trickle", "cut", "error_page", "challenge"}
FAULTS = {
    "read": _EITHER | {"ignore_range", "stale", "redirect_loop", "cut_at_line"},
    "write": _EITHER | {"unanswered"},
}
_LARGEST_FORM = 2**20
_LOOP = "?loop"


class Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, site: Site) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.site = site
        self.lock = threading.RLock()
        self.faults: dict[str, deque[str]] = {"read": deque(), "write": deque()}
        self.closing = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        while not self.closing.is_set():
            self.handle_request()

    def stop(self) -> None:
        """A last connection wakes the listener, which `shutdown` would leave to notice in its own time."""
        self.closing.set()
        socket.create_connection(("127.0.0.1", self.server_address[1])).close()
        self._listener.join()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):  # the client hung up
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass

    def do_GET(self) -> None:
        self._serve("read", None)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > _LARGEST_FORM:
            self.send_error(413)
        else:
            self._serve("write", self.rfile.read(int(length)))

    def _serve(self, direction: str, form: bytes | None) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        with self.server.lock:
            waiting = self.server.faults[direction]
            fault = "redirect_loop" if self.path.endswith(_LOOP) else waiting.popleft() if waiting else ""
            response = self._response(Request(self.path.partition("?")[0], headers, form), fault)
        self.close_connection |= bool(fault)
        if fault == "timeout":
            self.connection.recv(1)  # until the client gives up
        elif fault == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif fault != "unanswered":
            self._send(response, fault)

    def _response(self, request: Request, fault: str) -> Response:
        site = self.server.site
        match fault:
            case "timeout" | "reset":
                return Response()
            case "500" | "502" | "503" | "504":
                return Response(b"<h1>Server error</h1>", int(fault))
            case "429":
                return Response(b"Too many requests", 429, {"Retry-After": "1"})
            case "redirect_loop":
                return Response(b"", 302, {"Location": request.path + _LOOP})
            case "error_page":
                return site.text(page(site.forum.protocol, "メンテナンス中", "ただいまメンテナンス中です。"))
            case "challenge":
                return Response(b"<title>Just a moment...</title>", 403, {"cf-mitigated": "challenge"})
            case "cut_at_line":
                whole = site.answer(replace(request, ranges=False))
                return replace(whole, body=whole.body[: whole.body.rfind(b"\n", 0, -1) + 1])
        return site.answer(replace(request, stale=fault == "stale", ranges=fault != "ignore_range"))

    def _send(self, response: Response, fault: str) -> None:
        body = response.body
        promised = len(body) + (fault in ("trickle", "cut"))  # so that even an empty body is unfinished
        self.send_response_only(response.status)
        self.send_header("Date", formatdate(self.server.site.forum.clock(), usegmt=True))
        self.send_header("Content-Length", str(promised))
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if fault == "trickle":
            for byte in body:
                if not self.server.closing.wait(0.1):
                    self.wfile.write(bytes([byte]))
            self.connection.recv(1)
        else:
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)
