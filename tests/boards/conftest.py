import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from gm_assist.boards.address import parse_address
from gm_assist.boards.client import Client
from gm_assist.practice.board import PracticeBoard


@pytest.fixture(params=["dat", "shitaraba"])
def protocol(request):
    return request.param


@pytest.fixture
def board(protocol):
    with PracticeBoard(protocol) as board:
        yield board


@pytest.fixture
def url(board):
    return board.create_thread("【安価】城①", "はじめます", "GM#istrip")


@pytest.fixture
def address(url):
    return parse_address(url)


@pytest.fixture
def client():
    with Client(deadline=10) as client:
        yield client


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = SimpleNamespace(path=self.path, headers=self.headers, form=form, out=self.wfile)
        self.server.requests.append(request)
        if answer := self.server.answer(request):
            status, headers, body = answer
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host():
    """A server unlike the practice board. `answer` gives a status, headers and a body, ended by closing."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        root = f"http://127.0.0.1:{server.server_port}"
        server.requests = []
        server.dat = parse_address(f"{root}/test/read.cgi/anka/1700000000/")
        server.shitaraba = parse_address(f"{root}/bbs/read.cgi/otaku/1/1700000000/")
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        yield server
        server.shutdown()
